"""`add` takes the messages of Pydantic AI, Gemini and the Vercel AI SDK."""

import json

import pytest
from pydantic_ai import Agent, BinaryContent, ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from graphmem.writing.chat import turns

CALL, RESULT = ("assistant", 'weather({"city": "Graz"})'), ("tool", '{"type": "rain", "degrees": 7}')
CITY, RAIN = {"city": "Graz"}, {"type": "rain", "degrees": 7}


def kept(messages):
    return [(each.role, each.text) for each in turns(messages, "user", None)]


def test_pydantic_ai_as_objects_as_json_and_as_a_file(scripted, tmp_path):
    steps = iter([[ThinkingPart("Hm."), ToolCallPart("weather", CITY)], [TextPart("Wet.")]])
    agent = Agent(FunctionModel(lambda *_: ModelResponse(next(steps))), system_prompt="Be brief.")

    @agent.tool_plain
    def weather(city: str) -> dict:
        return RAIN

    result = agent.run_sync(["I live in Graz.", BinaryContent(b"\xff", media_type="image/png")])
    expected = [("system", "Be brief."), ("user", "I live in Graz."), CALL, RESULT, ("assistant", "Wet.")]
    for messages in (
        result.all_messages()[:1],
        result.all_messages(),
        json.loads(result.all_messages_json()),
    ):
        scripted.add(messages, id="chat")
    episodes = scripted.episodes()
    assert [(each.role, each.text) for each in episodes] == expected
    assert episodes[1].at == result.all_messages()[0].parts[1].timestamp

    (path := tmp_path / "chat.json").write_bytes(result.all_messages_json())
    imported = scripted.for_namespace(f"{scripted.namespace}-file")
    imported.import_file(path)
    assert [(each.role, each.text) for each in imported.episodes()] == expected


@pytest.mark.parametrize(
    ("call", "response"), [("functionCall", "functionResponse"), ("function_call", "function_response")]
)
def test_gemini(call, response):
    code = [{"executableCode": {"code": "print(7)"}}, {"codeExecutionResult": {"output": "7"}}]
    messages = [
        {"role": "model", "parts": [{"text": None, response: None, call: {"name": "weather", "args": CITY}}]},
        {"role": "user", "parts": [{response: {"name": "weather", "response": RAIN}}]},
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, *code]},
    ]
    assert kept(messages) == [CALL, RESULT, ("tool", "7"), ("assistant", "code_execution(print(7))")]


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ({"type": "json", "value": RAIN}, RESULT[1]),
        ({"type": "error-text", "value": "No such city"}, "No such city"),
        (
            {"type": "content", "value": [{"type": "text", "text": "Wet"}, {"type": "media", "data": "AA"}]},
            "Wet",
        ),
    ],
)
def test_the_vercel_ai_sdk_s_model_messages(output, text):
    named = {"toolCallId": "c1", "toolName": "weather"}
    messages = [
        {"role": "assistant", "content": [{"type": "tool-call", **named, "input": CITY}]},
        {"role": "tool", "content": [{"type": "tool-result", **named, "output": output}]},
    ]
    assert kept(messages) == [CALL, ("tool", text)]


@pytest.mark.parametrize("named", [{"type": "tool-weather"}, {"type": "dynamic-tool", "toolName": "weather"}])
def test_the_vercel_ai_sdk_s_ui_messages(named):
    part = {**named, "toolCallId": "c1", "state": "output-available", "input": CITY, "output": RAIN}
    parts = [{"type": "step-start"}, {"type": "reasoning", "text": "Hm."}, part]
    assert kept([{"id": "m1", "role": "assistant", "parts": parts}]) == [RESULT, CALL]


@pytest.mark.parametrize("keys", [["parts"], ["toolInvocations"], ["parts", "toolInvocations"]])
def test_version_4_of_the_vercel_ai_sdk(keys, scripted, cheap_vectors, tmp_path):
    used = {"state": "result", "toolCallId": "c1", "toolName": "weather", "args": CITY, "result": RAIN}
    parts = [{"type": "text", "text": "Wait."}, {"type": "tool-invocation", "toolInvocation": used}]
    beside = {"parts": parts, "toolInvocations": [used]}
    messages = [{"id": "m1", "role": "assistant", "content": "Wait."} | {key: beside[key] for key in keys}]
    assert kept(messages) == [RESULT, ("assistant", f"Wait.\n{CALL[1]}")]

    (path := tmp_path / "chat.json").write_text(json.dumps(messages))
    scripted.import_file(path)
    assert [(each.role, each.text) for each in scripted.episodes()] == kept(messages)
