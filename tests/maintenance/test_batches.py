"""Jobs over a whole namespace give the same in small batches, and let others write between two of those."""

import json
from itertools import count

import pytest

from graphmem import Policy
from graphmem.maintenance import check, consolidation, tick
from graphmem.store import journal
from graphmem.store.connection import statement
from graphmem.store.space import View
from graphmem.transfer import exporting
from graphmem.writing import goals


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    for module in (check, consolidation, exporting, goals):
        monkeypatch.setattr(module, "BATCH", 3)
    monkeypatch.setattr(tick, "ARCHIVED_AT_ONCE", 2)


@pytest.fixture
def filled(memory):
    for number, town in enumerate(["Oslo", "Lima", "Graz"]):
        fact = {"subject": "Ana", "predicate": "lives_in", "object": town}
        memory.add(f"Ana lives in {town}.", at=f"202{number}-01-01", id=town, facts=[fact])
    memory.add_fact("Ana", "married_to", "Bo", valid_from="2020-01-01")
    memory.add_fact("Cy", "married_to", "Bo", valid_from="2023-01-01")
    memory.add_fact("Ana", "likes", "running marathons", valid_from="2020-01-01")
    memory.add_fact("Ana", "dislikes", "running marathons", valid_from="2024-01-01")
    memory.alias("Ana", "Anita")
    return memory


def moving(memory):
    """For `progress`: a write, which would wait for ever if the job held the lock."""
    numbers = count()

    def move(done, total):
        assert done <= total
        if (number := next(numbers)) < 4:
            fact = {"subject": "Anita", "predicate": "lives_in", "object": f"Town {number}"}
            memory.add(f"Anita moved to Town {number}.", at=f"2025-0{number + 1}-01", facts=[fact])

    return move


def records(path):
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()[1:-1]]
    return sorted(json.dumps(row | {"superseded_by": None}, sort_keys=True) for row in rows)


def test_a_check_finds_nothing_in_what_is_being_written(filled):
    assert filled.check(progress=moving(filled)).problems == []
    assert [fact.object for fact in filled.facts("Ana", "lives_in")] == ["Town 3"]


def test_a_repair_keeps_the_pin_of_a_fact_whose_claim_has_strayed(filled, cypher):
    pinned = filled.pin(filled.facts("Ana", "lives_in")[0].id)
    cypher(
        "MATCH (c:Claim {namespace: $name, fact: $id}) SET c.lane = 'zzz'",
        name=filled.namespace,
        id=pinned.id,
    )
    assert filled.check(repair=True).ok
    assert filled.get(pinned.id) == pinned


@pytest.mark.parametrize("erasures", [0, 1, 3])
def test_an_export_is_one_state_though_others_write(filled, erasures, tmp_path, monkeypatch, cypher):
    due, move, seen = ["Oslo", "Lima", "Graz"][:erasures], moving(filled), []

    def write(done, total):
        seen.append(done)
        if erasures < 3:
            move(done, total)
        if due:
            filled.forget(due.pop())

    filled.export_file(tmp_path / "busy.jsonl", progress=write)
    monkeypatch.setattr(exporting, "BATCH", 1000)
    filled.export_file(tmp_path / "quiet.jsonl")
    assert records(tmp_path / "busy.jsonl") == records(tmp_path / "quiet.jsonl")
    assert len(seen) > 5
    assert cypher(
        "MATCH (n:Namespace {namespace: $name}) RETURN n.touched AS left", name=filled.namespace
    ) == [{"left": None}]
    copy = filled.for_namespace(f"{filled.namespace}/copy")
    copy.import_file(tmp_path / "busy.jsonl")
    assert copy.check().problems == []


def test_the_journal_knows_its_statements():
    for name, (_, parameter, _) in journal.FOLLOWED.items():
        assert f"UNWIND ${parameter} " in statement(name)
    assert all(map(statement, journal.SWEEPING))


def test_the_tick_finishes_goals_that_were_cut_short(filled, cypher):
    def relevance():
        query = "MATCH ()-[f:FACT {namespace: $name}]->() RETURN f.id, f.goal_relevance ORDER BY f.id"
        return cypher(query, name=filled.namespace)

    def interrupt(done, total):
        raise KeyboardInterrupt

    filled.set_goals(["run a marathon"])
    whole = relevance()
    filled.set_goals([])
    with pytest.raises(KeyboardInterrupt):
        filled.set_goals(["run a marathon"], progress=interrupt)
    assert relevance() != whole
    due = filled._space.runtime.connection.read("store/list_tick_namespaces", all=False)
    assert {"name": filled.namespace} in due
    filled.decay_tick()
    assert relevance() == whole


@pytest.mark.parametrize("policy", [Policy(), Policy(max_active=3, archive_below=0.0)])
def test_a_tick_archives_in_rounds(memory, clock, policy):
    memory.configure(policy=policy)
    added = memory.add_facts({"subject": "Bay", "predicate": "holds", "object": n} for n in range(9)).added
    memory.pin(added[0].id)
    clock.advance(days=2000)
    foreseen = memory.decay_tick(dry_run=True).archived
    assert memory.decay_tick().archived == foreseen
    assert foreseen.facts >= 6
    assert tick._RANKING in statement("procedures/archive")


def test_consolidation_in_batches_does_what_its_dry_run_said(memory, clock):
    texts = [f"The {thing} is broken." for thing in ("boiler", "printer", "lift")]
    memory.add_many({"content": text, "facts": []} for text in texts * 3)
    clock.advance(days=30)
    foreseen, done = memory.consolidate(dry_run=True), memory.consolidate(progress=lambda *_: None)
    assert done == foreseen.model_copy(update={"dry_run": False})
    assert len(done.fused) == 6


def test_a_write_reads_only_the_aliases_of_its_names(filled, monkeypatch):
    filled.alias("Bo", "Bobby")
    filled.alias("Anita", "Nita")
    read, run = set(), View.run

    def watched(view, name, **parameters):
        rows = run(view, name, **parameters)
        read.update(claim["object"] for claim in (rows[0]["claims"] if name == "store/find_aliases" else ()))
        return rows

    monkeypatch.setattr(View, "run", watched)
    assert filled.add_fact("Nita", "owns", "kayak").added[0].subject == "Ana"
    assert read == {"Anita", "Nita"}
