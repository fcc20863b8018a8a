import json

import jsonschema
import pytest

from graphmem import InvalidInputError, MemoryTools


@pytest.fixture
def call(memory):
    tools = MemoryTools(memory, speaker="Ana")
    return lambda name, **arguments: json.loads(tools.call(name, json.dumps(arguments)))


def test_the_schemas_are_valid_and_fully_described(memory):
    tools = MemoryTools(memory)
    functions = [tool["function"] for tool in tools.schemas()]
    assert [each["name"] for each in functions] == ["remember", "recall", "history", "feedback", "forget"]
    for function, anthropic, responses in zip(
        functions, tools.schemas("anthropic"), tools.schemas("responses"), strict=True
    ):
        schema = function["parameters"]
        jsonschema.Draft202012Validator.check_schema(schema)
        assert anthropic["input_schema"] == responses["parameters"] == schema
        assert all(each["description"] and each["type"] for each in schema["properties"].values())
        assert not {"namespace", "speaker"} & schema["properties"].keys()


def test_an_exact_fact_replaces_and_has_its_text_as_source(call, memory, stored_text):
    call("remember", text="Vim all day", predicate="uses", object="Vim", at="2025-01-01", scope=None)
    changed = call(
        "remember", text="I live in Zed now", subject="I", predicate="uses", object="Zed", replaces="Vim"
    )
    assert [[f["text"] for f in changed[key]] for key in ("added", "ended")] == [
        ["Ana uses Zed"],
        ["Ana uses Vim"],
    ]
    assert [fact.episode_ids for fact in memory.facts()] == [[changed["id"]]]

    erased = call("forget", id=changed["id"])
    assert [fact["text"] for fact in erased["true_again"]] == ["Ana uses Vim"]
    assert "zed" not in stored_text(memory.namespace)


def test_recall_and_feedback(call, memory):
    id = call("remember", text="I live in Porto.", at="2025-01-10")["added"][0]["id"]
    assert call("recall", query="Where does Ana live?")["memories"][0]["id"] == id
    assert call("feedback", id=id, signal="useful")["strength"] == 1
    assert call("feedback", id=id, signal="outdated")["valid_to"] == "2026-01-01T00:00:00+00:00"
    assert call("recall", query="Where does Ana live?", as_of="2025-06-01")["memories"][0]["id"] == id
    assert memory.facts() == []


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("remember", '{"text": "Hi", "namespace": "other"}', "namespace"),
        ("remember", '{"text": "Hi", "object": "Graz"}', "both predicate and object"),
        ("remember", '{"text": "Hi", "at": "yesterday"}', "ISO 8601"),
        ("remember", '{"text": ', "not JSON"),
        ("recall", "[]", "Bad arguments"),
        ("forget", {"id": "nothing"}, "no fact or episode"),
        ("erase_all", {}, "must be one of"),
    ],
)
def test_a_bad_call_is_an_answer_that_the_model_can_act_on(memory, name, arguments, cause):
    assert cause in json.loads(MemoryTools(memory).call(name, arguments))["error"]
    assert memory.episodes() == []


def test_a_speaker_whose_words_state_nothing_is_refused(memory):
    with pytest.raises(InvalidInputError, match="states no fact"):
        MemoryTools(memory, speaker="assistant")
