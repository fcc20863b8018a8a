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
    assert [each["name"] for each in functions] == [
        "remember",
        "recall",
        "history",
        "feedback",
        "forget",
        "profile",
    ]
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


def test_recall_gives_scores_and_nothing_for_a_question_with_no_answer(call, memory):
    memory.add_fact("Ana", "lives_in", "Graz")

    assert call("recall", query="Where does Ana live?")["memories"][0]["score"] > 1
    assert call("recall", query="What is the boiling point of mercury?")["memories"] == []
    assert call("recall", query="What is the boiling point of mercury?", min_score=0)["memories"]


def test_recall_quotes_the_part_of_a_long_text_that_matched(call, memory):
    clauses = " ".join(f"Clause {number} sets out the duties of the tenant." for number in range(90))
    memory.add(f"{clauses} A parrot named Quibble may live on the balcony. {clauses[:500]}", facts=[])

    for query in ("Quibble", "Are birds permitted?"):
        (found,) = call("recall", query=query, min_score=0)["memories"]
        assert "parrot named Quibble" in found["text"]
        assert len(found["text"]) < 2000


def test_recall_says_which_part_of_a_message_has_ended(call, memory):
    stated = [("lives_in", "Porto"), ("allergic_to", "peanuts")]
    facts = [{"subject": "Ana", "predicate": predicate, "object": value} for predicate, value in stated]
    memory.add("Porto is home, and peanuts put me in hospital.", facts=facts, at="2025-01-01")
    memory.add_fact("Ana", "lives_in", "Graz")

    (message,) = (each for each in call("recall", query="peanuts")["memories"] if each["kind"] == "episode")

    assert message["no_longer_true"] == ["Ana lives in Porto"]


def test_a_year_or_a_month_is_a_time(call):
    for city, at in (("Oslo", "2019"), ("Porto", "2021-03"), ("Graz", "2025-03-03T06:30+09:00")):
        call("remember", text=f"Settled in {city}, at last.", predicate="lives_in", object=city, at=at)

    def found(kind, **options):
        memories = call("recall", query="Where does Ana live?", **options)["memories"]
        return [each for each in memories if each["kind"] == kind]

    assert [each["text"] for each in found("fact", as_of="2019")] == ["Ana lives in Oslo"]
    assert [each["text"] for each in found("fact", as_of="2021")] == ["Ana lives in Porto"]
    assert [each["text"] for each in found("fact", as_of="2021-02")] == ["Ana lives in Oslo"]
    assert [each["at"][:7] for each in found("episode", since="2020", until="2021-03")] == ["2021-03"]
    assert found("fact")[0]["valid_from"] == "2025-03-03T06:30:00+09:00"


def test_the_profile_is_a_tool(call, memory):
    memory.add_fact("Ana", "allergic_to", "peanuts")

    assert call("profile") == {"profile": memory.context()}
    assert "peanuts" in memory.context()


def test_a_read_only_namespace_is_read_and_never_changed(memory):
    base = memory.for_namespace(f"{memory.namespace}-base")
    fact = base.add_fact("the warranty", "length_is", "two years").added[0]
    tools = MemoryTools(memory, read_only=[base.namespace])
    there = {"id": fact.id, "namespace": base.namespace}

    assert tools.run("recall", {"query": "warranty"})["memories"][0].items() >= there.items()
    assert tools.run("history", there)["facts"][0]["id"] == fact.id
    assert "must be one of" in tools.call("forget", there)
    assert "must be one of" in tools.call("remember", {"text": "Hi", "namespace": base.namespace})
    assert "must be one of" in tools.call("history", there | {"namespace": "another"})
    assert [each.id for each in base.facts()] == [fact.id]
