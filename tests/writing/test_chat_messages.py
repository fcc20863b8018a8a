"""`add` takes messages as OpenAI's and Anthropic's APIs write them."""

import json
import re
from pathlib import Path

import pytest
from agents.models.chatcmpl_converter import Converter
from agents.models.fake_id import FAKE_RESPONSES_ID
from langchain_core import messages as langchain
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from openai.types.chat import ChatCompletionMessage

from graphmem import InvalidInputError
from graphmem.writing.chat import turns

SDK_ITEMS = Path(__file__).parents[1] / "transfer" / "peers" / "sdk-items.jsonl"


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
        {"type": "yet_to_come", "text": "I live in Graz."},
        {"role": "user", "content": 7},
        {"role": "user", "content": [{"type": "text", "text": 7}]},
        {"role": "assistant", "tool_calls": 7},
    ],
)
def test_a_bad_message_is_named_and_nothing_is_kept(memory, bad):
    with pytest.raises(InvalidInputError, match="In message 1"):
        memory.add([{"role": "user", "content": "Hi"}, bad])
    assert memory.episodes() == []


def said(*messages):
    return [(turn.role, turn.text) for turn in turns(messages, "user", None)]


def test_every_item_and_block_that_the_sdks_define():
    """Each string of a sample spells its own place, such as <output.stdout>."""
    words, others = set(), set()
    for sample in map(json.loads, SDK_ITEMS.read_text("utf-8").splitlines()):
        kind = sample["value"].get("type")
        message = (
            sample["value"] if sample["is"] == "item" else {"role": "user", "content": [sample["value"]]}
        )
        for role, text in said(message):
            places = {f"{kind}:{place}" for place in re.findall(r"<([\w.]+)>", text)}
            (words if role == "user" else others).update(places)
    spoken = {each for each in words if "tool_use" not in each}
    assert spoken <= {
        "message:content",
        "message:content.text",
        "message:content.refusal",
        "text:text",
        "input_text:text",
    }
    assert others >= {
        "shell_call:action.commands",
        "shell_call_output:output.stdout",
        "shell_call_output:output.stderr",
        "local_shell_call_output:output",
        "apply_patch_call_output:output",
        "mcp_call:output",
        "mcp_call:error.message",
        "file_search_call:results.text",
        "code_interpreter_call:outputs.logs",
        "program_output:result",
        "web_search_tool_result:content.title",
        "web_fetch_tool_result:content.content.source.data",
        "code_execution_tool_result:content.stdout",
        "bash_code_execution_tool_result:content.stdout",
        "text_editor_code_execution_tool_result:content.content",
        "mcp_tool_result:content.text",
        "document:source.data",
        "search_result:content.text",
    }
    assert [
        each for each in others if re.search("encrypted|signature|image_generation_call:result", each)
    ] == []


@pytest.mark.parametrize("written", [lambda each: each, dumpd, langchain.message_to_dict])
def test_every_message_that_langchain_defines(written):
    roles = {
        "Human": "user",
        "AI": "assistant",
        "System": "system",
        "Tool": "tool",
        "Function": "tool",
        "Chat": "user",
    }
    needs = {"Tool": {"tool_call_id": "c"}, "Function": {"name": "f"}, "Chat": {"role": "user"}}
    for name, role in roles.items():
        for ending in ("Message", "MessageChunk"):
            message = getattr(langchain, name + ending)(content="Hi", **needs.get(name, {}))
            assert said(written(message)) == [(role, "Hi")]
    assert said(written(langchain.RemoveMessage(id="m"))) == []


def test_an_attachment_is_kept_and_is_not_the_users_word(memory):
    memory.add_fact("user", "lives_in", "Graz")
    letter = {"type": "text-plain", "mime_type": "text/plain", "text": "I live in Lagos."}
    message = HumanMessage([{"type": "text", "text": "Summarise this."}, letter])
    assert kept(memory, [message], id="chat")[0] == [
        ("tool", "I live in Lagos."),
        ("user", "Summarise this."),
    ]
    assert [fact.object for fact in memory.facts("user", "lives_in")] == ["Graz"]


def test_items_with_no_text_are_skipped_and_counted(scripted):
    history = [{"type": "compaction", "encrypted_content": "x"}, {"type": "yet_to_come"}, HumanMessage("Hi")]
    for result in (scripted.add(history), scripted.add_many([{"content": history}])):
        assert (len(result.episodes), result.skipped) == (1, 2)


def test_the_speakers_offset_is_kept(scripted, script):
    seen, extract = [], script.extract
    script.extract = lambda messages, context: seen.extend(messages) or extract(messages, context)
    at = "2026-03-03T06:30:00+09:00"
    scripted.add("Hi", at=at)
    scripted.add([{"role": "user", "content": "Hi again", "at": at}])
    assert [message.at.isoformat() for message in seen] == [at, at]
    assert [(each.at.isoformat(), each.local(each.at).isoformat()) for each in scripted.episodes()] == [
        ("2026-03-02T21:30:00+00:00", at)
    ] * 2


def test_the_agents_sdks_placeholder_is_no_id(scripted):
    def reply(text, **more):
        message = ChatCompletionMessage(role="assistant", content=text, **more)
        return Converter.message_to_output_items(message)

    call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
    history = [*reply("Hello.", tool_calls=[call]), *reply("It is sunny.")]
    assert {item.id for item in history} == {FAKE_RESPONSES_ID}
    for length in (2, 3):
        scripted.add(history[:length], id="chat")
    scripted.add(reply("Goodbye."))
    assert [each.text for each in scripted.episodes()] == [
        "Hello.",
        "weather({})",
        "It is sunny.",
        "Goodbye.",
    ]


def test_a_langchain_history_is_stored_once_whether_it_is_rebuilt_or_kept(scripted):
    def rebuilt():
        return [HumanMessage("Hi"), AIMessage("Hello.", id="msg_1"), HumanMessage("Hi")]

    kept_objects = [HumanMessage("Bye")]
    for _ in range(2):
        scripted.add(rebuilt(), id="chat")
        scripted.add(kept_objects)
    assert [each.id for each in scripted.episodes()] == ["chat:0", "msg_1", "chat:2", kept_objects[0].id]


def test_a_call_that_langchain_holds_in_two_forms_is_one_call():
    use = {"type": "tool_use", "id": "t1", "name": "lookup", "input": {"who": "Bo"}}
    calls = [{"name": "lookup", "args": {"who": who}, "id": id} for who, id in (("Bo", "t1"), ("Al", "t2"))]
    standard = [{"type": "tool_call", **call} for call in calls]
    for message in (AIMessage([use], tool_calls=calls), AIMessage(content_blocks=standard)):
        assert said(message) == [("assistant", 'lookup({"who": "Bo"})\nlookup({"who": "Al"})')]


def test_add_many_takes_a_category(scripted):
    result = scripted.add_many([{"content": "Call Borel", "category": "task"}, {"content": "Hello"}])
    assert [(fact.object, fact.category) for fact in result.added] == [("Call Borel", "task")]
    with pytest.raises(InvalidInputError, match="In item 0: category"):
        scripted.add_many([{"content": "Hello", "category": "chore"}])
