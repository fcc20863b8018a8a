"""A stand-in for an OpenAI-compatible server on this machine, for the replies that a test must choose."""

import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graphmem import Context, LLMExtractor, Memory, Message, Vocabulary

NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)


class StandIn(ThreadingHTTPServer):
    """Answers from `script` while it lasts, and then by the message's text from `readings` and `links`.

    An answer is a dict with a `status`, `headers` and a `body`, or a function from the question to one.
    """

    key = "sk-not-a-real-key"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.readings, self.links, self.requests = [], {}, {}, []
        self.finished = threading.Event()

    def answer(self, question):
        if self.script:
            answer = self.script.pop(0)
        elif "facts" in question:
            answer = self.links.get(question["message"]["text"]) or self.reply(links=[])
        else:
            answer = self.readings.get(question["message"]["text"]) or self.reply(claims=[])
        return answer(question) if callable(answer) else answer

    def questions(self, stage):
        asked = [json.loads(body["messages"][-1]["content"]) for _, _, body in self.requests]
        return [each for each in asked if ("facts" in each) == (stage == "linker")]

    def reads(self, text, *claims, **fields):
        """A claim is a dict, or `subject | predicate | object`."""
        claims = [self.claim(each) if isinstance(each, str) else each for each in claims]
        self.readings[text] = self.reply(claims=claims, **fields)
        return text

    def links_by_value(self, text, verdict, *values, **fields):
        """The verdict on each fact that it is shown with one of these values."""

        def answer(question):
            facts = [each["id"] for each in question["facts"] if each["text"].endswith(values)]
            return self.reply(links=[{"fact": id, "verdict": verdict, **fields} for id in facts])

        self.links[text] = answer
        return text

    @staticmethod
    def claim(triple, **fields):
        return dict(zip(("subject", "predicate", "object"), triple.split(" | "), strict=True)) | fields

    def reply(self, **fields):
        return self.completion(content=json.dumps(fields))

    @staticmethod
    def completion(finish_reason="stop", **message):
        choices = [{"message": message, "finish_reason": finish_reason}]
        return {"body": {"choices": choices, "usage": {"prompt_tokens": 100, "completion_tokens": 7}}}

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
        self.server.requests.append((self.path, self.headers.get("Authorization"), body))
        answer = self.server.answer(json.loads(body["messages"][-1]["content"]))
        if not isinstance(answer, dict):
            return
        self.send_response(answer.get("status", 200))
        for header in answer.get("headers", {}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(answer["body"]).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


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
