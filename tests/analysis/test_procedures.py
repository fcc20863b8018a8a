"""The procedures give what the SDK gives."""

from datetime import UTC, date, datetime, timedelta, timezone

import neo4j
import pytest

from graphmem import Memory, Policy
from graphmem.analysis.examples import examples_from
from graphmem.analysis.library import library

COLUMNS = ["subject", "predicate", "object", "valid_from", "valid_to", "strength", "fact", "scope", "status"]
NONE_SPARED = {"too_young": 0, "pinned": 0, "archived_on_hold": 0}


def assert_same(rows, facts):
    """In order. The server reads its clock a moment apart from the SDK."""

    def native(time):
        return time and time.to_native()

    assert all(list(row) == COLUMNS for row in rows)
    assert [
        (
            r["fact"]["id"],
            r["subject"],
            r["predicate"],
            r["object"],
            native(r["valid_from"]),
            native(r["valid_to"]),
        )
        for r in rows
    ] == [(f.id, f.subject, f.predicate, f.object, f.valid_from, f.valid_to) for f in facts]
    assert [row["scope"] for row in rows] == [fact.scope for fact in facts]
    assert [row["strength"] for row in rows] == pytest.approx([fact.strength for fact in facts], abs=1e-4)


@pytest.fixture
def call(cypher, story):
    def call(procedure, *arguments, namespace=story.namespace):
        values = {f"p{index}": value for index, value in enumerate((namespace, *arguments))}
        return cypher(f"CALL graphmem.{procedure}({', '.join(f'${name}' for name in values)})", **values)

    return call


def test_facts_are_the_current_active_ones(call, story):
    rows = call("facts")
    assert_same(rows, story.memory.facts())
    objects = {row["object"] for row in rows}
    assert "Graz" in objects
    assert not objects & {"Porto", "kayak", "jazz", "Helix", "Coimbra"}
    assert_same(call("facts", None), story.memory.facts())


def test_as_of_takes_any_kind_of_time_and_sees_the_archive(call, story):
    moved, east = story.ago(3), timezone(timedelta(hours=2))
    before = moved - timedelta(seconds=1)
    for time in (moved, before):
        plain = time.replace(tzinfo=None)
        for as_of in (time, plain, time.astimezone(east), time.astimezone(east).isoformat(), f" {plain} "):
            rows = call("facts", as_of)
            assert_same(rows, story.memory.facts(as_of=as_of))
            assert {"kayak", "Graz" if time == moved else "Porto"} <= {row["object"] for row in rows}
    for as_of in (story.ago(200).date(), str(story.ago(200).date()), story.ago(-40), date(2014, 1, 1)):
        assert_same(call("facts", as_of), story.memory.facts(as_of=as_of))


def test_facts_known_at_is_what_was_believed_then(call, story):
    for times in ((story.ago(2.5),), (story.ago(1).date(), str(story.ago(30)))):
        believed = story.memory.facts(**dict(zip(("known_at", "as_of"), times, strict=False)))
        assert (
            sorted(row["id"] for row in call("facts_known_at", *times))
            == [fact.id for fact in believed]
            != []
        )


def test_a_bad_as_of_is_an_error_and_an_unknown_namespace_is_empty(call):
    with pytest.raises(neo4j.exceptions.ClientError, match="yesterday"):
        call("facts", "yesterday")
    for namespace in ("nobody's", None):
        assert call("facts", namespace=namespace) == []
        assert call("history", "user", "lives_in", namespace=namespace) == []
        assert call("neighbourhood", "user", namespace=namespace) == []


def test_the_edge_is_the_stored_one_and_is_sent_without_its_vector(call, cypher, story):
    assert all("embedding" not in row["fact"] and row["fact"].type == "FACT" for row in call("facts"))
    assert cypher(
        "CALL graphmem.facts($n) YIELD fact, object WHERE object = 'Graz' "
        "MATCH (s)-[fact]->(o) RETURN s.name AS s, endNode(fact).name AS o, fact.embedding IS NULL AS lost",
        n=story.namespace,
    ) == [{"s": "user", "o": "Graz", "lost": False}]


def test_history_is_the_slots_timeline(call, story):
    rows = call("history", "user", "lives_in")
    assert [row["object"] for row in rows] == ["Coimbra", "Porto", "Graz"]
    assert [row["status"] for row in rows] == ["ended", "ended", "current"]
    assert_same(rows, story.memory.history(story.ids["Graz"]))


@pytest.mark.parametrize(
    ("subject", "predicate", "count"),
    [
        ("user", "likes", 2),
        ("the USER", "Works at", 1),
        ("zoe", "lives-in", 1),
        ("DR  WEISS", "married_to", 1),
        ("Bo", "married_to", 1),
        ("user", "resides_in", 3),
        ("Borel", "employs", 1),
        ("Borel", "works_at", 0),
        ("Paris", "lives_in", 1),
        ("Zoë", None, 3),
        ("nobody", "likes", 0),
        ("user", "no such thing", 0),
    ],
)
def test_history_reads_names_and_predicates_as_the_sdk_does(call, story, subject, predicate, count):
    rows = sorted(call("history", subject, predicate), key=lambda row: row["fact"]["id"])
    assert len(rows) == count
    assert_same(rows, story.memory.facts(subject, predicate, include_history=True, include_archived=True))


def test_a_neighbourhood_is_an_entitys_own_facts_and_those_that_point_at_it(call, story):
    for name, entity, count in (("dr weiß", "Zoë", 4), ("paris", "Paris", 2), ("user", "user", 6)):
        facts = {fact.id: fact for fact in story.memory.facts() if fact.object == entity}
        facts |= {fact.id: fact for fact in story.memory.facts(name)}
        rows = call("neighbourhood", name)
        assert len(rows) == count
        assert [row["strength"] for row in rows] == sorted((row["strength"] for row in rows), reverse=True)
        assert {row["fact"]["id"] for row in rows} == facts.keys()
        assert_same(rows, [facts[row["fact"]["id"]] for row in rows])


def test_cypher_folds_names_as_python_does(call, memory):
    names = ["Diyarbakır", "İzmir", "ΟΔΟΣ", "ᾳδω", "ﬁn™", "O’Neil", "A", "The Who", "a\u00a0b\tc", "C++", "C"]  # noqa: RUF001
    names += ["東京", "किताब", "😀 x", "Ёж", 'it\'s "$x" \\ `y`', "long " * 150]
    memory.add_facts({"subject": name, "predicate": "is_a", "object": "name"} for name in names)
    for name in names:
        assert len(memory.facts(name)) == 1
        for spelling in {name, name.upper(), f" an {name.lower()} "}:
            expected = [fact.id for fact in memory.facts(spelling)]
            for procedure, *rest in (("neighbourhood",), ("history", "is_a")):
                rows = call(procedure, spelling, *rest, namespace=memory.namespace)
                assert [row["fact"]["id"] for row in rows] == expected, spelling


def test_strength_is_todays_under_every_curve_without_a_tick(call, memory, clock):
    for days, thing in ((300, "sled"), (40, "kayak"), (1, "bicycle")):
        clock.set(datetime.now(UTC) - timedelta(days=days))
        memory.add_fact("Ana", "owns", thing)
    policies = [Policy(curve=curve) for curve in ("exponential", "linear", "stretched", "fsrs")]
    for policy in (*policies, Policy(curve="custom", curve_points=((0.5, 0.9), (2, 0.2)))):
        memory.configure(policy=policy)
        clock.set(datetime.now(UTC))
        facts = sorted(memory.facts(), key=lambda fact: fact.id)
        assert len({round(fact.strength, 2) for fact in facts}) == 3
        for arguments in (("facts",), ("history", "Ana", "owns"), ("neighbourhood", "Ana")):
            rows = call(*arguments, namespace=memory.namespace)
            assert_same(sorted(rows, key=lambda row: row["fact"]["id"]), facts)


def age(memory, clock):
    """Leaves stored strengths that are out of date, of which two facts' and an episode's have faded."""
    clock.set(datetime.now(UTC) - timedelta(days=2000))
    memory.add("I live in Porto.", facts=[{"subject": "user", "predicate": "lives_in", "object": "Porto"}])
    memory.add_fact("Ana", "owns", "kayak")
    clock.set(datetime.now(UTC) - timedelta(days=45))
    memory.add_fact("Ana", "owns", "bicycle")
    clock.set(datetime.now(UTC))


def stored(cypher, namespace):
    rows = cypher(
        "MATCH ()-[m:FACT {namespace: $n}]->() RETURN m.text AS text, m.strength AS s, m.archived AS a "
        "UNION ALL MATCH (m:Episode|Entity {namespace: $n}) "
        "RETURN coalesce(m.text, m.name) AS text, m.strength AS s, m.archived AS a",
        n=namespace,
    )
    return {row["text"]: (round(row["s"], 3), row["a"]) for row in rows}


def test_decay_and_archive_are_a_tick_of_one_namespace(call, cypher, memory, clock):
    twin = memory.for_namespace(f"{memory.namespace}-twin")
    age(memory, clock)
    age(twin, clock)
    before = stored(cypher, twin.namespace)
    counts = [call(name, namespace=memory.namespace) for name in ("decay", "archive")]
    assert stored(cypher, twin.namespace) == before
    report = twin.decay_tick()
    assert counts == [[dict(report.decayed)], [dict(report.archived) | NONE_SPARED]]
    assert dict(report.archived) == {"facts": 2, "episodes": 1}
    assert stored(cypher, memory.namespace) == stored(cypher, twin.namespace) != before


@pytest.mark.parametrize("policy", [Policy(), Policy(archive_below=0, max_active=2)])
def test_archive_counts_what_it_left_alone(call, memory, clock, policy):
    def weak(thing, days):
        clock.set(datetime.now(UTC) - timedelta(days=days))
        id = memory.add_fact("Ana", "owns", thing).added[0].id
        for _ in range(4):
            memory.weaken(id, "unhelpful")
        return id

    memory.configure(policy=policy)
    memory.pin(weak("sled", 30))
    memory.hold(weak("kayak", 30), "audit")
    weak("tent", 1)
    weak("stove", 1)
    memory.add_facts({"subject": "Ana", "predicate": "owns", "object": thing} for thing in ("map", "rope"))
    call("decay", namespace=memory.namespace)
    assert call("archive", namespace=memory.namespace) == [
        {"facts": 1, "episodes": 0, "too_young": 2, "pinned": 1, "archived_on_hold": 1}
    ]
    assert {fact.object for fact in memory.facts()} == {"sled", "tent", "stove", "map", "rope"}


def test_a_null_namespace_ticks_them_all(own_server, namespace, clock):
    address = own_server.start()
    auth = (address.username, address.password)
    with (
        Memory(namespace, uri=address.uri, auth=auth, clock=clock) as memory,
        neo4j.GraphDatabase.driver(address.uri, auth=auth, telemetry_disabled=True) as driver,
    ):

        def cypher(text, **parameters):
            return [dict(row) for row in driver.execute_query(text, parameters).records]

        one, other, twin = (memory.for_namespace(f"{namespace}-{n}") for n in range(3))
        for each in (one, other, twin):
            age(each, clock)
        twin.decay_tick()
        due = [memory.for_namespace(name).decay_tick(dry_run=True) for name in memory.namespaces()]
        for procedure, field in (("decay", "decayed"), ("archive", "archived")):
            counts = [dict(getattr(report, field)) for report in due]
            total = {kind: sum(each[kind] for each in counts) for kind in ("facts", "episodes")}
            assert cypher(f"CALL graphmem.{procedure}(null) YIELD facts, episodes") == [total]
        assert (
            stored(cypher, one.namespace) == stored(cypher, other.namespace) == stored(cypher, twin.namespace)
        )
        assert [fact.object for fact in other.facts()] == ["bicycle"]


def test_the_files_run_on_the_oldest_neo4j(oldest_server, namespace, clock):
    auth = (oldest_server.username, oldest_server.password)
    with Memory(namespace, uri=oldest_server.uri, auth=auth, clock=clock) as memory:
        age(memory, clock)
        assert dict(memory.decay_tick().archived) == {"facts": 2, "episodes": 1}
        values = examples_from(memory) | {"below": 1}
        memory.access(values["id"])
        empty = {name for name, query in library().items() if not memory.cypher(query.text, values).rows}
    assert empty <= {"unconfirmed"}
