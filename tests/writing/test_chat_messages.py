"""`add` takes messages as OpenAI's and Anthropic's APIs write them."""

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from graphmem import InvalidInputError


def kept(memory, messages, **arguments):
    result = memory.add(messages, **arguments)
    return [(each.role, each.text) for each in result.episodes], [fact.text for fact in result.added]


def test_openai_chat_completions(memory):
    call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Graz"}'}}
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        {"role": "developer", "content": "I work at Acme."},
        {"role": "user", "content": [{"type": "text", "text": "I live in Graz."}, image]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "Bo lives in Riga."},
        {"role": "user", "content": [image]},
        {"role": "assistant", "content": None, "refusal": "I cannot help with that."},
    ]
    assert kept(memory, messages) == (
        [
            ("system", "I work at Acme."),
            ("user", "I live in Graz."),
            ("assistant", 'weather({"city": "Graz"})'),
            ("tool", "Bo lives in Riga."),
            ("assistant", "I cannot help with that."),
        ],
        ["user lives in Graz"],
    )


def test_openai_responses(memory):
    items = [
        {"role": "user", "content": [{"type": "input_text", "text": "I live in Graz."}]},
        {"type": "reasoning", "id": "rs_1", "summary": []},
        {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": "Sunny"},
        {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "It is sunny."}],
        },
    ]
    assert kept(memory, items)[0] == [
        ("user", "I live in Graz."),
        ("assistant", "weather({})"),
        ("tool", "Sunny"),
        ("assistant", "It is sunny."),
    ]


def test_anthropic_and_sending_the_history_again(memory):
    thinking = {"type": "thinking", "thinking": "Hmm.", "signature": "x"}
    use = {"type": "tool_use", "id": "t1", "name": "lookup", "input": {"who": "Bo"}}
    result = {
        "type": "tool_result",
        "tool_use_id": "t1",
        "content": [{"type": "text", "text": "I live in Riga."}],
    }
    messages = [
        {"role": "assistant", "content": [thinking, {"type": "text", "text": "Looking."}, use]},
        {"role": "user", "content": [result, {"type": "text", "text": "I like figs."}]},
    ]
    assert kept(memory, messages, id="chat") == (
        [
            ("assistant", 'Looking.\nlookup({"who": "Bo"})'),
            ("tool", "I live in Riga."),
            ("user", "I like figs."),
        ],
        ["user likes figs"],
    )
    memory.add([*messages, {"role": "assistant", "content": "Noted."}], id="chat")
    assert len(memory.episodes()) == 4


def test_langchain_message_objects(memory):
    messages = [
        HumanMessage("I live in Graz.", name="Ana"),
        AIMessage("", tool_calls=[{"name": "weather", "args": {"city": "Graz"}, "id": "c1"}]),
        ToolMessage("Sunny", tool_call_id="c1"),
    ]
    assert kept(memory, messages) == (
        [("user", "I live in Graz."), ("assistant", 'weather({"city": "Graz"})'), ("tool", "Sunny")],
        ["Ana lives in Graz"],
    )


@pytest.mark.parametrize(
    "bad",
    [
        "text",
        {"content": "Hi"},
        {"role": "user"},
        {"role": "user", "content": 7},
        {"role": "user", "content": [{"type": "text", "text": 7}]},
        {"role": "assistant", "tool_calls": 7},
    ],
)
def test_a_bad_message_is_named_and_nothing_is_kept(memory, bad):
    with pytest.raises(InvalidInputError, match="In message 1"):
        memory.add([{"role": "user", "content": "Hi"}, bad])
    assert memory.episodes() == []
