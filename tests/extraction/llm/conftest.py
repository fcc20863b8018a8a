"""A stand-in for an OpenAI-compatible server on this machine, for the replies that a test must choose."""

import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import tenacity.nap

from graphmem import Context, LLMExtractor, Memory, Message, Vocabulary

NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)


class StandIn(ThreadingHTTPServer):
    """Answers from `script` while it lasts, and then by the message's text from `failures` and `readings`.

    An answer is a dict with a `status`, `headers` and a `body`, or a function from the question to one.
    """

    key = "sk-not-a-real-key"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.readings, self.failures, self.requests = [], {}, {}, []
        self.finished = threading.Event()

    def answer(self, question):
        texts = [each["text"] for each in question["messages"]]
        answer = (
            self.script.pop(0) if self.script else next(filter(None, map(self.failures.get, texts)), None)
        )
        if answer:
            return answer(question) if callable(answer) else answer
        ids = {each.get("note") or each["fact"][2]: each["id"] for each in question["memories"]}
        statements = []
        for number, text in enumerate(texts, 1):
            for said in self.readings.get(text, ()):
                links = [{"to": ids.get(old, old), "verdict": how} for old, how in said["links"].items()]
                own = {"id": f"s{len(statements) + 1}", "message": number, "quote": text} | said
                statements.append(own | {"links": links})
                ids[own["fact"]["value"] if own["fact"] else own["quote"]] = own["id"]
        return self.reply(statements=statements)

    @property
    def questions(self):
        return [json.loads(body["messages"][-1]["content"]) for _, _, body in self.requests]

    def reads(self, text, *statements):
        """A statement is one of `said`, or `subject | predicate | value`."""
        self.readings[text] = [self.said(each) if isinstance(each, str) else each for each in statements]
        return text

    @staticmethod
    def said(triple=None, links=None, start=None, **fields):
        """`links` has a verdict for each value of an earlier fact or note."""
        fact = triple and dict(zip(("subject", "predicate", "value"), triple.split(" | "), strict=True))
        return {"fact": fact, "links": links or {}, "from": start} | fields

    def reply(self, **fields):
        return self.completion(content=json.dumps(fields))

    @staticmethod
    def completion(finish_reason="stop", **message):
        choices = [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}]
        usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": "small"}
        return {"body": head | {"choices": choices, "usage": usage}}

    @staticmethod
    def error(status, message="Oh dear.", headers=None, **fields):
        return {"status": status, "headers": headers or {}, "body": {"error": {"message": message, **fields}}}

    def extractor(self, **options):
        return LLMExtractor("small", base_url=self.url, api_key=self.key, **options)

    def extract(self, *texts, facts=(), role="user", at=NOW, **options):
        """They are said a minute apart, and their ids are m0, m1..."""
        messages = [
            Message(id=f"m{number}", text=text, at=at + timedelta(minutes=number), role=role)
            for number, text in enumerate(texts)
        ]
        self.last = self.extractor(**options)
        return self.last.extract(messages, Context(Vocabulary(), facts=facts))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["Authorization"] or self.headers["x-api-key"] or self.headers["x-goog-api-key"]
        self.server.requests.append((self.path, key, body))
        if "/chat/completions" in self.path:
            answer = self.server.answer(json.loads(body["messages"][-1]["content"]))
        else:
            answer = self.server.script.pop(0)
        if not isinstance(answer, dict):
            return
        self.send_response(answer.get("status", 200))
        for header in answer.get("headers", {}).items():
            self.send_header(*header)
        self.send_header("Content-Type", "text/event-stream" if "events" in answer else "application/json")
        self.end_headers()
        self.wfile.write((answer.get("events") or json.dumps(answer["body"])).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(tenacity.nap, "time", type("Clock", (), {"sleep": taken.append}))
    return taken


@pytest.fixture
def llm():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def llm_memory(llm, server, namespace):
    with Memory(namespace, extractor=llm.extractor(attempts=1)) as memory:
        yield memory


@pytest.fixture
def llm_variables(llm, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_LLM_MODEL", "small")
    monkeypatch.setenv("GRAPHMEM_LLM_URL", llm.url)
