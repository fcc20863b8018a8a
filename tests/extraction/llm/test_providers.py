"""Each provider's wire format, against a stand-in on this machine. No provider is called."""

import json
from datetime import UTC, datetime

import pytest

from graphmem import Context, InvalidInputError, LLMError, LLMExtractor, Message, Vocabulary

GRAZ = "I live in Graz."
FACT = {"subject": "I", "predicate": "lives_in", "value": "Graz"}
REPLY = json.dumps({"statements": [{"message": 1, "quote": GRAZ, "fact": FACT}]})
MODELS = {
    "anthropic": "claude-sonnet-5-5",
    "google": "gemini-3.5-flash-lite",
    "bedrock": "amazon.nova-pro-v1:0",
    "deepseek": "deepseek-flash",
    "openai": "small",
}


def anthropic(reason="end_turn"):
    """A request that may be long is streamed."""
    message = {"id": "m", "type": "message", "role": "assistant", "model": MODELS["anthropic"], "content": []}
    events = {
        "message_start": {"message": message | {"usage": {"input_tokens": 100, "output_tokens": 1}}},
        "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
        "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": REPLY}},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": reason}, "usage": {"output_tokens": 7}},
        "message_stop": {},
    }
    lines = (f"event: {name}\ndata: {json.dumps({'type': name} | data)}\n\n" for name, data in events.items())
    return {"events": "".join(lines)}


def google(reason="STOP"):
    candidate = {"content": {"role": "model", "parts": [{"text": REPLY}]}, "finishReason": reason}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 7, "totalTokenCount": 107}
    return {"body": {"candidates": [candidate], "usageMetadata": usage}}


def bedrock(reason="end_turn"):
    message = {"role": "assistant", "content": [{"text": REPLY}]}
    usage = {"inputTokens": 100, "outputTokens": 7, "totalTokens": 107}
    return {"body": {"output": {"message": message}, "stopReason": reason, "usage": usage}}


@pytest.fixture
def ask(llm, monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-west-1")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", llm.key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-a-real-secret")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")

    def ask(provider, *answers, text=GRAZ, **options):
        llm.script = list(answers)
        # Bedrock sends a bearer key only over HTTPS, so there the request is signed.
        url, key = llm.url.removesuffix("/v1"), None if provider == "bedrock" else llm.key
        llm.last = LLMExtractor(MODELS[provider], provider=provider, base_url=url, api_key=key, **options)
        message = Message(id="m", text=text, at=datetime(2025, 6, 18, tzinfo=UTC))
        return llm.last.extract([message], Context(Vocabulary()))[0]

    return ask


@pytest.mark.parametrize(
    ("provider", "answer", "path"),
    [
        ("anthropic", anthropic, "/v1/messages"),
        ("google", google, "/v1beta/models/gemini-3.5-flash-lite:generateContent"),
        ("bedrock", bedrock, "/model/amazon.nova-pro-v1%3A0/converse"),
    ],
)
def test_a_providers_own_api(llm, ask, provider, answer, path):
    assert ask(provider, answer(), attempts=1).claims[0].object == "Graz"
    ((asked, key, body),) = llm.requests
    assert (asked.partition("?")[0], llm.key in key, llm.last.usage.tokens) == (path, True, 107)
    assert all(words in json.dumps(body) for words in (GRAZ, "long-term memory", "required"))


def test_deepseek_gets_the_schema_in_its_prompt(llm, ask):
    assert ask("deepseek", llm.completion(content=REPLY)).claims[0].object == "Graz"
    body = llm.requests[0][2]
    assert (body["response_format"], "required" in str(body["messages"])) == ({"type": "json_object"}, True)


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("anthropic", anthropic("refusal")),
        ("google", google("SAFETY")),
        ("google", {"body": {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}}),
        ("bedrock", bedrock("content_filtered")),
    ],
)
def test_a_providers_filter_is_a_refusal(llm, ask, provider, answer):
    assert (ask(provider, answer).refused, len(llm.requests)) == (True, 1)


def test_geminis_retry_delay_is_waited_out(ask, pauses):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "17s"}]
    error = {"code": 429, "message": "Slow down.", "status": "RESOURCE_EXHAUSTED", "details": details}
    assert ask("google", {"status": 429, "body": {"error": error}}, google()).claims
    assert pauses == [17]


def test_a_prompt_that_the_server_cut_short_is_noticed(llm, ask):
    answer = llm.completion(content=REPLY)
    answer["body"]["usage"]["prompt_tokens"] = 4096
    with pytest.raises(LLMError, match=r"read only 4,096.*OLLAMA_CONTEXT_LENGTH"):
        ask("openai", answer, text=GRAZ * 2000)


def test_no_key_is_taken_from_the_environment(llm, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-for-another-server")
    with pytest.raises(InvalidInputError, match="needs an api_key"):
        LLMExtractor("small", provider="anthropic", base_url=llm.url)
