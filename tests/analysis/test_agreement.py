"""On random histories, each query of the library says what the SDK says."""

import re
import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import get_args

import pytest

from graphmem import Fact, Memory
from graphmem.analysis.library import library
from graphmem.core.identity import name_key
from graphmem.core.lasting import LASTING_PREDICATES
from graphmem.core.vocabulary import Category
from graphmem.store.spelled_out import spell_out

from .histories import History

ALL = 10_000
EVERYTHING = {"include_history": True, "include_archived": True}


@pytest.fixture(scope="module", params=range(5))
def life(server, request):
    history = History(seed=request.param, steps=40)
    name = f"life-{uuid.uuid4().hex}"
    with Memory(name, clock=history.clock, extractor=history, **history.settings) as memory:
        history.live(memory)
        history.facts = {fact.id: fact for fact in memory.facts(**EVERYTHING)}
        history.memories = history.facts | {each.id: each for each in memory.episodes(include_archived=True)}
        yield history


def ask(life, name, /, **parameters):
    query = library()[name]
    defaults = {each.name: ALL if each.name == "limit" else each.default for each in query.parameters}
    return life.memory.cypher(query.text, defaults | parameters).rows


def status(life, memory):
    if isinstance(memory, Fact):
        now = life.clock()
        if memory.retracted:
            return "retracted"
        if memory.valid_to and memory.valid_to <= now:
            return "ended"
        if (memory.valid_from or memory.valid_to) > now:
            return "future"
    return "archived" if memory.archived else "current"


def assert_shows(life, row, memory):
    """Its scope, dates and status, and whatever else the row tells of it."""
    for name in ("scope", "valid_from", "valid_to"):
        assert row[name] == getattr(memory, name, None)
    assert row["status"] == status(life, memory)
    assert row.get("archived", memory.archived) == memory.archived
    if "category" in row:
        assert (row["category"], row.get("words", memory.words)) == (memory.category, memory.words)
    assert row.get("strength", memory.strength) == pytest.approx(memory.strength, abs=2e-3)


def assert_lists(life, rows, memories):
    ids = [row.get("id") or row["fact"]["id"] for row in rows]
    assert sorted(ids) == sorted(each.id for each in memories)
    for id, row in zip(ids, rows, strict=True):
        assert_shows(life, row, life.memories[id])


def test_what_holds_now(life):
    current = life.memory.facts()
    assert current
    for name in ("current_facts", "graph", "in_doubt"):
        assert_lists(life, ask(life, name), current)
    strongest = [
        each.strength for each in sorted(current, key=lambda f: (f.predicate == "noted", -f.strength))
    ][:3]
    assert [row["strength"] for row in ask(life, "graph", limit=3)] == pytest.approx(strongest, abs=2e-3)
    doubts = [(row["confidence"], life.facts[row["id"]].confidence) for row in ask(life, "in_doubt")]
    assert [ours for ours, _ in doubts] == pytest.approx(sorted(sdk for _, sdk in doubts), abs=2e-3)
    assert all(ours == pytest.approx(sdk, abs=2e-3) for ours, sdk in doubts)


def test_what_lasts_is_no_more_in_doubt_than_in_the_sdk(scripted, script, clock):
    today = datetime.now(UTC)
    clock.set(today - timedelta(days=900))
    claims = [{"predicate": predicate} for predicate in (*LASTING_PREDICATES, "likes")]
    claims += [{"predicate": "noted", "importance": importance} for importance in (0.89, 0.9)]
    claims += [{"predicate": "noted", "category": category} for category in get_args(Category)]
    said = (claim | {"subject": "user", "object": f"thing {n}"} for n, claim in enumerate(claims))
    for fact in scripted.add(script.say("All about me.", *said)).added[::2]:
        scripted.weaken(fact.id, "unhelpful")
    clock.set(today)
    rows = scripted.cypher(library()["in_doubt"].text, {"limit": ALL}).rows
    expected = {fact.id: fact.confidence for fact in scripted.facts()}
    assert len(expected) == len(claims)
    assert {row["id"]: row["confidence"] for row in rows} == pytest.approx(expected, abs=2e-3)


def test_what_held_then(life):
    for moment in life.times[::4]:
        assert_lists(life, ask(life, "facts_as_of", as_of=moment), life.memory.facts(as_of=moment))


def test_what_was_known_then(life):
    def told(subject, predicate, object, scope, valid_from, valid_to, **_):
        return name_key(subject), predicate, name_key(object), scope or "", valid_from, str(valid_to)

    questions = [(moment, None) for moment in life.times[1::3]]
    questions += [(life.random.choice(life.times), life.random.choice(life.times)) for _ in range(8)]
    for known_at, as_of in questions:
        rows = ask(life, "facts_known_at", known_at=known_at, as_of=as_of)
        believed = life.memory.facts(known_at=known_at, as_of=as_of)
        assert sorted(told(**row) for row in rows) == sorted(told(**dict(fact)) for fact in believed)
        assert {row["id"] for row in rows} >= {fact.id for fact in believed} & life.facts.keys()
        assert all(row["status"] == status(life, life.facts[row["id"]]) for row in rows if row["id"])


def test_timelines(life):
    for subject, predicate in {(fact.subject, fact.predicate) for fact in life.facts.values()}:
        rows = ask(life, "timeline", subject=subject.upper(), predicate=predicate)
        assert_lists(life, rows, life.memory.facts(subject, predicate, **EVERYTHING))


def test_changes(life):
    rows = ask(life, "changes", days=ALL)
    events = {(row["id"], row["change"].replace("will end", "ended")): row for row in rows}
    assert len(events) == len(rows)
    for fact in life.facts.values():
        start = "began" if fact.valid_from and fact.valid_from <= life.clock() else "learned"
        expected = {"retracted"} if fact.retracted else {start, "ended"} if fact.valid_to else {start}
        assert {change for id, change in events if id == fact.id} == expected
    for (id, change), row in events.items():
        fact = life.facts[id]
        assert_shows(life, row, fact)
        if change == "ended":
            assert row["effective_at"] == fact.valid_to
            assert row["learned_at"] >= fact.recorded_at
        elif change != "retracted":
            assert (row["effective_at"], row["learned_at"]) == (fact.valid_from, fact.recorded_at)

    since = life.clock() - timedelta(days=20)
    lately = {
        (id, change == "ended")
        for (id, change), row in events.items()
        if any(time and since <= time <= life.clock() for time in (row["effective_at"], row["learned_at"]))
    }
    assert {(row["id"], "end" in row["change"]) for row in ask(life, "changes", days=20)} == lately


def test_why_and_source(life):
    for id, fact in life.facts.items():
        grounds, rows = life.memory.why(id), defaultdict(dict)
        for row in ask(life, "why", id=id):
            rows[row["role"]][row["id"]] = row
            assert_shows(life, row, life.facts[row["id"]] if row["role"] == "replaced" else fact)
        assert bool(rows["retracted"]) == fact.retracted
        assert rows["replaced"].keys() == {each.id for each in grounds.replaced}
        for role, claims in {
            "states": grounds.claims,
            "ended": [claim for claim in grounds.ended_by if claim.kind != "retract"],
            "followed": grounds.followed_by,
        }.items():
            names = ("words", "extractor", "confidence", "said_at", "recorded_at")
            assert {id: [row["episode"], *map(row.get, names)] for id, row in rows[role].items()} == {
                claim.id: [claim.episode_id, *(getattr(claim, name) for name in names)] for claim in claims
            }
        sources = ask(life, "source", id=id)
        assert {row["episode"] for row in sources} >= set(fact.episode_ids)
        assert_shows(life, sources[0], fact)


def test_strength_is_as_of_now(life):
    memories, current = life.memories.values(), life.memory.facts()
    fading = [each for each in memories if each.strength < 0.6 and not (each.archived or each.pinned)]
    assert_lists(life, ask(life, "fading", below=0.6), fading)
    assert_lists(life, ask(life, "most_used"), [each for each in memories if each.access_count])
    assert_lists(life, ask(life, "archived_since", since=life.times[0]), [m for m in memories if m.archived])
    unsaid = [
        fact
        for fact in current
        if fact.strength >= 0.2
        and max(claim.said_at for claim in life.memory.why(fact.id).claims)
        < life.clock() - timedelta(days=10)
    ]
    assert_lists(life, ask(life, "unconfirmed", unsaid_days=10, above=0.2), unsaid)
    for row in ask(life, "strength_by_predicate"):
        alike = [fact for fact in current if fact.predicate == row["predicate"]]
        each = [
            fact.strength for fact in alike if fact.predicate != "noted" or fact.category == row["category"]
        ]
        figures = [row[name] for name in ("facts", "mean", "weakest", "strongest")]
        assert figures == pytest.approx([len(each), sum(each) / len(each), min(each), max(each)], abs=2e-3)


def test_what_is_around_a_name(life):
    def having(word):
        return [each for each in life.memories.values() if re.search(rf"\b{word}\b", each.text)]

    current = life.memory.facts()
    near = {"Ana"} | {
        side for f in current if "Ana" in (f.subject, f.object) for side in (f.subject, f.object)
    }
    within_two = [fact for fact in current if near & {fact.subject, fact.object}]
    assert_lists(life, ask(life, "neighbourhood", name="ana"), within_two)
    assert_lists(life, ask(life, "search", words="ANA"), having("Ana"))
    messages = [row for row in ask(life, "said_about", name="ana") if row["speaker"]]
    assert_lists(life, messages, [each for each in having("Ana") if not isinstance(each, Fact)])


def test_totals(life):
    stats = life.memory.stats()
    (row,) = (row for row in ask(life, "totals") if row["namespace"] == life.memory.namespace)
    assert list(row.values())[1:] == [
        *(stats.total.facts, stats.current_facts, stats.archived.facts),
        *(stats.total.episodes, stats.archived.episodes, stats.entities),
    ]


def test_an_upgrade_spells_out_what_a_write_does(life):
    memory = life.memory
    match = "MATCH (n:Namespace {namespace: $namespace}), ()-[f:FACT {namespace: $namespace}]->() "
    read = match + "RETURN n, f ORDER BY f.id"
    written = memory.cypher(read).rows
    for row in written:
        caption, state = row["f"].get("validity", ""), status(life, life.facts[row["f"]["id"]])
        assert caption or state in ("current", "archived")
        assert (caption == "retracted") == (state == "retracted")
    memory.cypher(
        match + "REMOVE f.validity, n.one_valued, n.opposites, n.confidence_half_life_days", write=True
    )
    spell_out(memory._space.runtime.connection, memory.namespace)
    assert memory.cypher(read).rows == written
