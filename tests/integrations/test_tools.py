import json

import jsonschema
import pytest

from graphmem import InvalidInputError, MemoryTools


@pytest.fixture
def memory(scripted, script):
    script.say("I live in Porto.", {"subject": "Ana", "predicate": "lives_in", "object": "Porto"})
    return scripted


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
        "facts",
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
        ("remember", '{"text": "Hi", "kind": "chore"}', "instruction"),
        ("facts", {}, "subject or a kind"),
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


def test_recall_gives_scores_and_says_when_nothing_matched_well(call, memory):
    memory.add_fact("Ana", "lives_in", "Graz")

    assert call("recall", query="Where does Ana live?")["memories"][0]["score"] > 0.5
    weak = call("recall", query="What is the boiling point of mercury?")
    assert (weak["note"], weak["memories"][0]["weak_match"]) == ("Nothing matched well.", True)
    assert call("recall", query="What is the boiling point of mercury?", min_score=0.5)["memories"] == []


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
    memory.add("Porto is home, and peanuts put me in hospital.", facts=facts, at="2025-01-01", speaker="Ana")
    memory.add_fact("Ana", "lives_in", "Graz")

    message = call("recall", query="peanuts")["memories"][0]

    assert message["text"] == "Porto is home, and peanuts put me in hospital."
    assert message["no_longer_true"] == ["Ana lives in Porto"]
    assert [each["text"] for each in message["later"]] == ["Ana lives in Graz"]


def test_a_year_or_a_month_is_a_time(call):
    for city, at in (("Oslo", "2019"), ("Porto", "2021-03"), ("Graz", "2025-03-03T06:30+09:00")):
        call("remember", text=f"Settled in {city}, at last.", predicate="lives_in", object=city, at=at)

    def first(**options):
        return call("recall", query="Where does Ana live?", **options)["memories"][0]

    assert first(as_of="2019")["text"] == first(as_of="2021-02")["text"] == "Settled in Oslo, at last."
    assert first(as_of="2021")["text"] == "Settled in Porto, at last."
    assert first(since="2020", until="2021-03")["at"][:7] == "2021-03"
    assert first()["valid_from"] == "2025-03-03T06:30:00+09:00"


def test_a_convention_is_kept_in_its_words_and_found_by_its_kind(call):
    rule = "Don't commit directly to main"
    id = call("remember", text=rule, kind="instruction")["added"][0]["id"]
    call("remember", text="Ship on Monday", kind="task")

    found = call("recall", query="coding conventions")
    assert "note" not in found
    assert [(m["id"], m["text"]) for m in found["memories"] if "weak_match" not in m] == [(id, rule)]
    assert f'Instructions and conventions:\n- 2026-01-01 "Ana": "{rule}"' in call("profile")["profile"]

    call("remember", text="Commit anywhere", kind="instruction", replaces="directly to main")
    assert [each["text"] for each in call("facts", kind="instruction")["memories"]] == ["Commit anywhere"]
    assert [each["text"] for each in call("history", id=id)["facts"][0]["later"]] == ["Commit anywhere"]


@pytest.mark.parametrize(
    ("predicate", "options", "supersedes"),
    [
        ("test_framework", {}, True),
        ("package manager", {}, True),
        ("test_framework", {"only_value": False}, False),
        ("test_framework", {"scope": "the app"}, False),
        ("uses", {}, False),
        ("uses", {"only_value": True}, True),
        ("has_pet", {}, False),
        ("food_allergy", {}, False),
        ("medication", {}, False),
    ],
)
def test_a_setting_supersedes_and_other_values_are_pointed_out(call, memory, predicate, options, supersedes):
    call("remember", text="Jest", predicate=predicate, object="Jest", at="2025")
    answer = call("remember", text="Vitest", predicate=predicate, object="Vitest", **options)

    assert {fact.object for fact in memory.facts()} == {"Vitest"} | (set() if supersedes else {"Jest"})
    assert len(answer["ended"]) == supersedes
    assert ("still_holds" in answer) == (not supersedes and "scope" not in options)


def test_a_setting_that_is_told_late_does_not_win(call, memory):
    for value, at in (("Mocha", "2015"), ("Vitest", "2025"), ("Jest", "2020")):
        call("remember", text=value, predicate="test_framework", object=value, at=at)

    held = [[fact.object for fact in memory.facts(as_of=f"{year}-06-01")] for year in (2016, 2021, 2025)]
    assert held == [["Mocha"], ["Jest"], ["Vitest"]]


def test_a_model_can_pin(call, memory):
    stated = call("remember", text="I live in Porto.", pin=True)["added"][0]["id"]
    plain = call("remember", text="The blue pot", pin=True)["id"]
    assert [memory.get(id).pinned for id in (stated, plain)] == [True, True]

    assert "pinned" not in call("feedback", id=plain, signal="unpin")
    assert call("feedback", id=plain, signal="pin")["pinned"]


def test_facts_lists_what_is_known_of_one_subject(call, memory):
    call("remember", text="Lena is at Borel", subject="Lena", predicate="works_at", object="Borel", at="2021")
    call("remember", text="My sister is Lena", predicate="has_sister", object="Lena", at="2022")
    call("remember", text="Get Lena a present", kind="task", at="2023")
    call("remember", text="Call Helena", kind="task", at="2024")

    def texts(**arguments):
        return [each["text"] for each in call("facts", **arguments)["memories"]]

    assert texts(subject="lena") == ["Lena is at Borel", "My sister is Lena", "Get Lena a present"]
    assert texts(subject="Lena", kind="task") == ["Get Lena a present"]
    assert call("facts", subject="me", limit=1)["left_out"] == 2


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
