"""The library's queries, run as `graphmem query NAME`. test_agreement.py holds each against the SDK."""

import re
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest

from graphmem.analysis.examples import general_examples
from graphmem.analysis.library import library

RELEASED_COLUMNS = {
    "archived_since": "kind text archived_at strength fused_into id",
    "changes": "at change subject predicate object id",
    "current_facts": "subject predicate object scope valid_from strength id",
    "facts_as_of": "subject predicate object scope valid_from valid_to id",
    "fading": "kind text strength half_life_days last_accessed id",
    "graph": "subject fact object",
    "most_used": "kind text access_count last_accessed strength id",
    "neighbourhood": "steps subject fact object",
    "said_about": "text speaker said_at recorded_at id",
    "source": "fact claim text speaker said_at recorded_at episode",
    "strength_by_predicate": "predicate facts mean weakest strongest",
    "timeline": "object scope valid_from valid_to retracted archived id",
    "totals": "namespace facts current_facts archived_facts episodes archived_episodes entities",
    "unconfirmed": "subject predicate object confirmed_at strength access_count id",
}


@pytest.fixture
def ask(run, story):
    def ask(query, memory=story.memory, /, **parameters):
        options = (f"--param={key}={value}" for key, value in parameters.items())
        return run("query", query, *options, "-n", memory.namespace, "--json")

    return ask


def columns(rows, *names):
    return [tuple(row[name] for name in names) if len(names) > 1 else row[names[0]] for row in rows]


def test_every_query_declares_its_parameters_and_is_held_against_the_sdk():
    agreement, defaults = Path(__file__).with_name("test_agreement.py").read_text("utf-8"), {}
    for name, query in library().items():
        assert f'"{name}"' in agreement
        used = set(re.findall(r"\$(\w+)", query.text.partition("\nCYPHER 25\n")[2])) - {"namespace"}
        assert used == {each.name for each in query.parameters}
        # In Browser, all favourites share one set of parameters.
        assert all(defaults.setdefault(each.name, each.default) == each.default for each in query.parameters)


@pytest.mark.parametrize(("name", "released"), RELEASED_COLUMNS.items())
def test_a_query_begins_with_the_columns_that_it_was_released_with(story, name, released):
    values = general_examples(story.today.date())
    assert " ".join(story.memory.cypher(library()[name].text, values).columns).startswith(released)


@pytest.mark.parametrize(
    ("name", "parameter"),
    [
        ("facts_as_of", "as_of"),
        ("facts_known_at", "known_at"),
        ("said_about", "by"),
        ("archived_since", "since"),
    ],
)
def test_every_query_reads_every_form_of_a_time(story, name, parameter):
    def rows(time):
        values = general_examples(story.today.date()) | {"name": "Graz", "as_of": None, parameter: time}
        return columns(story.memory.cypher(library()[name].text, values).rows, "id")

    moment = story.ago(0 if parameter == "since" else 3)
    other = moment + timedelta(seconds=1 if parameter == "since" else -1)
    assert rows(moment) != rows(other)
    for time in (moment, other):
        zoned = (time.astimezone(timezone(timedelta(hours=hours))).isoformat() for hours in (-5, 2))
        for form in (f"{time:%Y-%m-%d %H:%M:%S}", f" {time:%Y-%m-%dT%H:%M:%SZ} ", *zoned):
            assert rows(form) == rows(time), form


def test_current_facts(ask, story):
    rows = ask("current_facts")
    assert sorted(columns(rows, "id")) == [fact.id for fact in story.memory.facts()]
    assert columns(rows, "subject", "predicate", "object")[0] == ("Bo", "married_to", "Zoë")


def test_facts_as_of(ask, story):
    rows = ask("facts_as_of", as_of=story.ago(200).date())
    assert columns(rows, "object") == ["green tea", "Porto", "kayak"]
    assert [end and datetime.fromisoformat(end) for end in columns(rows, "valid_to")] == [
        None,
        story.ago(3),
        None,
    ]


def test_timeline(ask):
    assert columns(ask("timeline", subject="USER", predicate="lives_in"), "object") == [
        "Coimbra",
        "Porto",
        "Graz",
    ]
    assert columns(ask("timeline", subject="dr weiß", predicate="married_to"), "object") == ["Bo"]


def test_changes(ask):
    recent = [("retracted", "jazz"), ("began", "Graz"), ("ended", "Porto")]
    assert columns(ask("changes"), "change", "object") == [
        ("learned", "Helix"),
        *recent,
        ("learned", "bicycle"),
    ]
    assert ask("changes", days=1) == []


def test_changes_has_an_end_that_was_learned_late(ask, scripted, script, clock):
    today = datetime.now(UTC).replace(microsecond=0)
    job = {"subject": "user", "predicate": "works_at", "object": "Borel"}
    clock.set(today - timedelta(days=300))
    scripted.add_fact(**job)
    clock.set(today)
    left = today - timedelta(days=30)
    scripted.add(script.say("I quit Borel last month.", job | {"kind": "stop", "valid_from": left}))
    (row,) = ask("changes", scripted)
    assert (row["change"], row["object"], row["status"]) == ("ended", "Borel", "ended")
    times = [datetime.fromisoformat(row[name]) for name in ("effective_at", "learned_at", "at")]
    assert times == [left, today, left]


def test_facts_known_at_shows_a_belief_that_was_later_retracted(ask, story):
    rows = ask("facts_known_at", known_at=story.ago(2.5))
    assert ("jazz", None, "retracted") in columns(rows, "object", "valid_to", "status")
    assert "bicycle" not in columns(rows, "object")
    assert "bicycle" in columns(ask("facts_as_of", as_of=story.ago(2.5)), "object")


def test_why(ask, story):
    assert columns(ask("why", id=story.ids["Graz"]), "role", "fact", "words", "status") == [
        ("states", "user lives in Graz", "I live in Graz.", "current"),
        ("replaced", "user lives in Porto", None, "ended"),
    ]
    assert columns(ask("why", id=story.ids["Porto"]), "role", "episode") == [
        ("states", "porto"),
        ("ended", "graz"),
    ]


def test_a_retraction_has_a_row_with_the_time_it_was_said(ask, story, scripted, script, clock):
    _, by_call = ask("why", id=story.ids["jazz"])
    assert (by_call["role"], datetime.fromisoformat(by_call["said_at"])) == ("retracted", story.ago(2))

    clock.set(story.today)
    job = {"subject": "user", "predicate": "works_at", "object": "Borel"}
    (fact,) = scripted.add(script.say("I work at Borel.", job), at=story.ago(90)).added
    scripted.add(script.say("Maybe Borel will close.", job | {"kind": "follow"}), at=story.ago(85))
    scripted.add(script.say("That was a lie.", job | {"kind": "retract"}), at=story.ago(80))
    assert columns(ask("why", scripted, id=fact.id), "role", "words") == [
        ("states", "I work at Borel."),
        ("retracted", "That was a lie."),
        ("followed", "Maybe Borel will close."),
    ]
    (change,) = ask("changes", scripted)
    assert (change["change"], datetime.fromisoformat(change["at"])) == ("retracted", story.ago(80))


def test_search_finds_words_across_accents_and_punctuation(ask, scripted):
    texts = [
        "Zoë is here.",
        "Zoe\u0308 left.",
        "Renee and Inês.",
        "Borel pays.",
        "A Saab.",
        "Strauß on node.js",
    ]
    scripted.add_many({"content": text} for text in [*texts, "Zoëtrope", "Zoë joins Borel."])
    for words, found in {
        "zoe": [*texts[:2], "Zoë joins Borel."],
        "Renée": [texts[2]],
        "(INES).": [texts[2]],
        "Borel,Saab": [*texts[3:5], "Zoë joins Borel."],
        "strauss": [texts[5]],
        "node.js": [texts[5]],
    }.items():
        assert sorted(columns(ask("search", scripted, words=words), "text")) == sorted(found), words
    assert columns(ask("search", scripted, words="zoe/borel", limit=1), "text") == ["Zoë joins Borel."]


def test_search_takes_words_and_never_syntax(ask):
    best = {row["kind"]: row["text"] for row in reversed(ask("search", words="living GRAZ"))}
    assert best == {"episode": "I live in Graz.", "fact": "user lives in Graz"}
    for words in ('jazz) OR space:* "', "-jazz", "jazz\\", "NOT jazz~ AND [", "jazz" + " x" * 2000):
        assert columns(ask("search", words=words), "text", "status") == [("user likes jazz", "retracted")]
    for words in ("the", "*", '"', "space:*"):
        assert ask("search", words=words) == []


def test_source(ask, story):
    assert columns(ask("source", id=story.ids["Graz"]), "fact", "claim", "text", "speaker", "episode") == [
        ("user lives in Graz", "assert", "I live in Graz.", "user", "graz")
    ]
    assert columns(ask("source", id=story.ids["marriage"]), "claim", "text") == [("assert", None)]


def test_said_about(ask, story):
    (row,) = ask("said_about", name="porto")
    assert (row["text"], row["speaker"]) == ("I live in Porto.", "user")
    assert datetime.fromisoformat(row["recorded_at"]) == story.ago(400)
    assert ask("said_about", name="Graz", by=story.ago(4)) == []
    assert columns(ask("said_about", name="Zoe", by=story.ago(4)), "text") == [
        "assert: user has_sister Zoë",
        "assert: Zoë resides in Paris",
        "assert: Borel employs Zoë",
        "assert: Bo married_to Zoë",
        "alias: Zoë = Dr Weiß",
    ]


def test_said_about_finds_a_name_that_no_fact_was_read_from(ask, scripted, clock):
    found = ["Is Graz far?", "GRAZ's zoo", "line\n(gráz)", "Grazに住む", "in Bairisch  Grätz", "❤️Graz"]
    scripted.add_many({"content": text} for text in [*found, "Grazer", "agraz", "Bairisch", "Graz2"])
    assert columns(ask("said_about", scripted, name="graz"), "text") == [*found[:4], found[5]]
    clock.advance(days=30, hours=23)
    scripted.add("I moved.", facts=[{"subject": "user", "predicate": "lives_in", "object": "Graz"}])
    scripted.alias("Graz", "Bairisch Grätz")
    day = clock.now.date()
    for name in ("Graz", "bairisch gratz"):
        assert columns(ask("said_about", scripted, name=name, by=day), "text")[:-1] == [*found, "I moved."]
    assert columns(ask("said_about", scripted, name="Graz", by=day - timedelta(days=1)), "text") == found


def test_said_about_takes_any_name_as_text(ask, scripted):
    names = [
        "C++",
        "a.b",
        "\\E(",
        "😀 x",
        "Strauß",
        "ΟΔΟΣ",
        "O\u2019Neil",
        "東京",
        "u" + "\u0301" * 500,
        "long " * 1999,
    ]
    scripted.add_many({"content": f"Of {name}!"} for name in [*names, "aXb"])
    for name in names:
        assert columns(ask("said_about", scripted, name=name.upper()), "text") == [f"Of {name}!"]


def test_an_underscore_between_words_is_a_space(ask, scripted):
    scripted.add_fact("Harbour View Clinic", "located_in", "Cork")
    scripted.add_fact("__init__", "located_in", "app")
    scripted.add("Ring harbour_view_clinic.")
    for name in ("Harbour_View_Clinic", "harbour view clinic"):
        assert columns(ask("timeline", scripted, subject=name, predicate="located_in"), "object") == ["Cork"]
        assert len(ask("neighbourhood", scripted, name=name)) == 1
        assert len(ask("said_about", scripted, name=name)) == 2
    assert [len(ask("neighbourhood", scripted, name=name)) for name in ("__init__", "init")] == [1, 0]


def test_neighbourhood(ask):
    rows = ask("neighbourhood", name="Bo")
    assert [(row["steps"], row["fact"]["text"]) for row in rows] == [
        (1, "Bo married to Zoë"),
        (2, "user has sister Zoë"),
        (2, "Zoë lives in Paris"),
        (2, "Zoë works at Borel"),
    ]


def test_graph(ask, story):
    rows = ask("graph")
    drawn = {(row["subject"]["name"], row["fact"]["id"], row["object"]["name"]) for row in rows}
    assert drawn == {(fact.subject, fact.id, fact.object) for fact in story.memory.facts()}
    assert len(ask("graph", limit=2)) == 2


def test_fading(ask):
    rows = [row for row in ask("fading") if row["kind"] == "fact"]
    assert columns(rows, "text", "strength") == [("user plays chess", round(0.5 ** (100 / 45), 3))]
    assert "episode" in columns(ask("fading", below=1), "kind")


def test_fading_episodes_leave_room_for_facts(ask, scripted, clock):
    clock.set(datetime.now(UTC) - timedelta(days=900))
    scripted.add_many({"content": f"Small talk {n}."} for n in range(5))
    clock.advance(days=700)
    scripted.add_fact("user", "plays", "chess")
    assert columns(ask("fading", scripted, limit=3), "kind") == ["fact", "episode", "episode"]


def test_archived_since(ask, story):
    everything = (*story.memory.facts(include_history=True, include_archived=True), story.memory.get("porto"))
    rows = ask("archived_since", since=story.ago(1))
    assert sorted(columns(rows, "id")) == sorted(each.id for each in everything if each.archived)
    assert "user owns kayak" in columns(rows, "text")
    assert ask("archived_since", since=story.ago(-1)) == []


def test_most_used(ask):
    rows = ask("most_used")
    assert columns(rows, "text", "access_count") == [("user likes green tea", 2), ("user lives in Graz", 1)]


def test_unconfirmed(ask, story):
    rows = ask("unconfirmed")
    assert (
        columns(rows, "id")
        == [fact.id for fact in story.memory.stats().unconfirmed]
        == [story.ids["green tea"]]
    )


def test_strength_by_predicate(ask, story):
    rows = {row["predicate"]: row for row in ask("strength_by_predicate")}
    homes = [fact.strength for fact in story.memory.facts(predicate="lives_in")]
    figures = [rows["lives_in"][name] for name in ("facts", "mean", "weakest", "strongest")]
    assert figures == pytest.approx([3, sum(homes) / 3, min(homes), max(homes)], abs=2e-3)
    assert (next(iter(rows)), list(rows)[-1]) == ("speaks", "plays")
