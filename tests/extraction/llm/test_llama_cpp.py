"""Against llama.cpp's server with SmolLM2-135M. It reads badly, so these are about the exchange."""

import runpy
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest

from graphmem import Context, LLMError, LLMExtractor, Message, Vocabulary
from graphmem_extraction.llm import prompts
from graphmem_extraction.llm.grounding import resembles

SCRIPTS = Path(__file__).parents[3] / "scripts"


@pytest.fixture(scope="module")
def url():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SCRIPTS)
        serving = runpy.run_path(str(SCRIPTS / "serve_llm.py"))["serving"]
    with serving() as base_url:
        yield base_url


def extract(url, text, **options):
    options = {"temperature": 0, "max_tokens": 600, "timeout": 500, "attempts": 1} | options
    extractor = LLMExtractor("SmolLM2", base_url=url, **options)
    message = Message(id="m", text=text, at=datetime(2025, 6, 18, tzinfo=UTC))
    return *extractor.extract([message], Context(Vocabulary())), extractor.usage


def bounded(schema):
    """So small a model repeats itself for ever in a text or a list that has no bound."""
    if isinstance(schema, list):
        return [bounded(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kinds = schema.get("type", ()) if "enum" not in schema else ()
    bounds = {"maxLength": 30} if "string" in kinds else {"maxItems": 1} if "array" in kinds else {}
    return {name: bounded(each) for name, each in schema.items()} | bounds


def test_the_converted_model_still_knows_things(url):
    question = {"role": "user", "content": "What is the capital of France?"}
    body = {"messages": [question], "temperature": 0, "max_tokens": 12}
    assert "Paris" in httpx.post(f"{url}/chat/completions", json=body, timeout=500).text


def test_it_answers_in_the_schema_and_nothing_invented_is_kept(url):
    text = "I've been a baker since 2015."
    form = {"type": "json_schema", "json_schema": {"name": "reply", "schema": bounded(prompts.REPLY)}}
    found, usage = extract(url, text, extra_body={"response_format": form})
    assert all(resembles(claim.object, text) for claim in found.claims)
    assert found.claims or usage.discarded, "The reply had no statement at all."
    assert usage.requests == 1
    assert usage.prompt_tokens > usage.completion_tokens > 0


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("I live in Graz.", {"max_tokens": 2}, "cut off"),
        ("I live in Graz. " * 2000, {}, "too long.*context size"),
        ("I live in Graz.", {"extra_body": {"tool_choice": "often"}}, "often"),
    ],
    ids=["length", "context", "bad field"],
)
def test_its_own_errors_are_understood(url, text, options, message):
    with pytest.raises(LLMError, match=message):
        extract(url, text, **options)
