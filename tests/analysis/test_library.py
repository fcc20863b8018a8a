"""Each query of cypher/analyst/, run as `graphmem query NAME` over one story."""

import re
from datetime import datetime

import pytest

from graphmem.analysis.library import library


@pytest.fixture
def ask(run, story):
    def ask(query, /, **parameters):
        options = (f"--param={key}={value}" for key, value in parameters.items())
        return run("query", query, *options, "-n", story.namespace, "--json")

    return ask


def columns(rows, *names):
    return [tuple(row[name] for name in names) if len(names) > 1 else row[names[0]] for row in rows]


def test_every_query_declares_its_parameters_and_has_a_test_here():
    defaults = {}
    for name, query in library().items():
        assert f"test_{name}" in globals()
        used = set(re.findall(r"\$(\w+)", query.text.partition("\nCYPHER 25\n")[2])) - {"namespace"}
        assert used == {each.name for each in query.parameters}
        # In Browser, all favourites share one set of parameters.
        assert all(defaults.setdefault(each.name, each.default) == each.default for each in query.parameters)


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
    recent = [("learned", "bicycle"), ("learned", "Helix"), ("retracted", "jazz")]
    assert columns(ask("changes"), "change", "object") == [*recent, ("began", "Graz"), ("ended", "Porto")]
    assert ask("changes", days=1) == []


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


def test_totals(ask, story):
    stats = story.memory.stats()
    assert {
        "namespace": story.namespace,
        "facts": stats.total.facts,
        "current_facts": stats.current_facts,
        "archived_facts": stats.archived.facts,
        "episodes": 2,
        "archived_episodes": stats.archived.episodes,
        "entities": stats.entities,
    } in ask("totals")
