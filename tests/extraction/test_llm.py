"""The LLM extractor, against a stand-in for an OpenAI-compatible server on this machine."""

import json
import threading
import traceback
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graphmem import ExtractionError, Memory
from graphmem.core.protocol import Context, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.llm import LLMError, LLMExtractor

KEY = "sk-not-a-real-key"
SILENCE = object()


def reply(**fields):
    nulls = dict.fromkeys(("scope", "replaces", "valid_from", "period_end", "valid_to"))
    claim = {"kind": "assert", "subject": "user", "predicate": "lives_in", "object": "Graz", "past": False}
    claim |= nulls | {"confidence": 0.9, "quote": "live in Graz"} | fields
    return json.dumps({"claims": [claim], "mentions": ["Graz", "Atlantis"], "importance": 0.8})


class Endpoint(BaseHTTPRequestHandler):
    """Plays its server's `script`: a status, a completion's content, or silence."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers.get("Authorization"), body))
        step = self.server.script.pop(0)
        if step is SILENCE:
            self.server.finished.wait()
            return
        failed = isinstance(step, int)
        answer = {"error": f"Bad key {KEY}"} if failed else {"choices": [{"message": {"content": step}}]}
        self.send_response(step if failed else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.script, server.requests, server.finished = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def extract(endpoint, *texts, role="user", **options):
    at = datetime(2025, 6, 18, tzinfo=UTC)
    messages = [
        Message(id=f"m{n}", text=text, at=at, role=role)
        for n, text in enumerate(texts or ["I live in Graz."])
    ]
    return LLMExtractor("small", base_url=endpoint.url, api_key=KEY, **options).extract(
        messages, Context(Vocabulary())
    )


def test_a_reply_becomes_claims(endpoint):
    endpoint.script = [reply(valid_from="2025-03-01")]
    (found,) = extract(endpoint)
    (claim,) = found.claims
    assert (claim.object, claim.span, claim.valid_from) == ("Graz", (2, 14), datetime(2025, 3, 1, tzinfo=UTC))
    assert (found.mentions, found.importance) == (("Graz",), 0.8)
    ((path, authorization, body),) = endpoint.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "small")
    schema = body["response_format"]["json_schema"]["schema"]["$defs"]["RepliedClaim"]
    assert set(schema["required"]) == set(schema["properties"])


def test_earlier_messages_are_context_and_a_borrowed_name_is_traced(endpoint):
    endpoint.script = [reply(subject="Ana"), reply(subject="Ana", object="Lima", quote="not in the text")]
    (claim,) = extract(endpoint, "Ana lives in Graz.", "She moved to Lima.")[1].claims
    assert (claim.resolved_through, claim.span) == (("m0",), None)
    question = json.loads(endpoint.requests[1][2]["messages"][1]["content"])
    assert question["known_facts"] == [["Ana", "lives_in", "Graz", None]]
    assert question["earlier"] == [{"speaker": "user", "text": "Ana lives in Graz."}]


def test_a_machines_message_is_not_sent(endpoint):
    assert extract(endpoint, role="assistant")[0].claims == ()
    assert endpoint.requests == []


@pytest.mark.parametrize(
    "failure",
    [
        429,
        503,
        "not JSON",
        None,
        reply(confidence=7),
        reply(object=None),
        reply(valid_from="2025-01-01", valid_to="2020-01-01"),
    ],
    ids=[
        "rate limit",
        "server error",
        "prose",
        "refusal",
        "out of range",
        "no object",
        "ends before it starts",
    ],
)
def test_a_passing_failure_is_retried(endpoint, failure):
    endpoint.script = [failure, reply()]
    assert extract(endpoint)[0].claims[0].object == "Graz"
    assert len(endpoint.requests) == 2


def test_silence_times_out_on_every_attempt(endpoint):
    endpoint.script = [SILENCE, SILENCE]
    with pytest.raises(LLMError, match="did not answer"):
        extract(endpoint, timeout=0.5, attempts=2)
    assert len(endpoint.requests) == 2


def test_a_refused_key_is_not_retried_and_is_shown_nowhere(endpoint):
    endpoint.script = [401]
    with pytest.raises(LLMError, match=r"HTTP 401\. Check api_key") as raised:
        extract(endpoint)
    extractor = LLMExtractor("small", base_url=endpoint.url.replace("//", f"//me:{KEY}@"), api_key=KEY)
    assert len(endpoint.requests) == 1
    assert KEY not in "".join(traceback.format_exception(raised.value)) + repr(extractor)


@pytest.mark.parametrize(
    "bad", [{"base_url": "no-scheme/v1"}, {"timeout": 0}, {"attempts": 0}, {"api_key": "a\nb"}]
)
def test_bad_settings_are_refused_at_once(endpoint, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        LLMExtractor("small", **{"base_url": endpoint.url} | bad)


def test_a_failed_extraction_is_reported_and_loses_nothing(endpoint, server, namespace):
    endpoint.script = [500, reply()]
    with Memory(namespace, extractor=LLMExtractor("small", base_url=endpoint.url, attempts=1)) as memory:
        with pytest.raises(ExtractionError, match="HTTP 500"):
            memory.add("I live in Graz.", id="note", at="2025-01-01")
        assert [episode.text for episode in memory.episodes()] == ["I live in Graz."]
        memory.add("I live in Graz.", id="note", at="2025-01-01")
        assert [fact.object for fact in memory.facts()] == ["Graz"]
