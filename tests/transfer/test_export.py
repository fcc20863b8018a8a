"""An export, imported into an empty namespace, is the namespace that it came from."""

import json
from dataclasses import fields
from pathlib import Path

import pytest

from graphmem import ConflictError, FormatError, InvalidInputError, Policy, Schema
from graphmem.core.strength import Strength
from graphmem.transfer import export_format, exporting, restoring

VERSION_1 = Path(__file__).parent / "version-1.jsonl"
MANUAL = Path(__file__).parents[2] / "docs" / "import-export.md"


def live_a_little(memory, clock):
    """Something of every kind that a namespace can hold."""
    memory.configure(
        schema=Schema(predicates={"on_plan": "one"}),
        policy=Policy(half_life_days=30, predicate_half_life_days={"on_plan": float("inf")}),
    )
    memory.set_goals(["Learn to bake bread"])
    memory.add("I live in Porto.", at="2025-01-10", session="a", metadata={"note": "京都\u2028"})
    memory.add("I moved to Graz.", at="2025-06-02", session="a")
    memory.add("Haha, nice one.", at="2025-06-03", id="chatter", session="a")
    memory.add("The report is long. " * 100, speaker="assistant", id="long")
    for text in ("I bake sourdough bread.", "I bake rye bread on Sundays.", "I bake bread with seeds."):
        memory.add(text)
    plan = memory.add_fact("Robert", "on_plan", "Pro", valid_from="2025-01-01").added[0]
    memory.alias("Robert", "Bob")
    memory.hold(plan.id, "audit")
    memory.pin("long")
    memory.add("Due in May.", topic="Heron", id="plan", at="2025-03-03T06:30+09:00")
    memory.update("plan", "Due in June.")
    memory.correct(memory.add_fact("Bob", "likes", "fogs").added[0].id, object="figs")
    clock.advance(days=20)
    memory.access(memory.facts("user", "lives_in")[0].id)
    assert memory.consolidate().insights
    assert memory.decay_tick().archived.episodes


def everything(memory):
    return (
        memory.episodes(include_archived=True),
        memory.facts(include_history=True, include_archived=True),
        memory.facts(known_at="2026-01-02"),
        memory.settings(),
        memory.stats().model_copy(update={"namespace": ""}),
    )


def records(path):
    return path.read_text("utf-8").split("\n")[1:]


@pytest.fixture
def copy(memory):
    return memory.for_namespace(f"{memory.namespace}-copy")


def test_a_round_trip_changes_nothing(memory, copy, clock, tmp_path, cypher):
    live_a_little(memory, clock)
    exported = memory.export_file(path := tmp_path / "all.jsonl")
    clock.advance(days=3)
    report = copy.import_file(path)
    assert (report.format, report.episodes, report.facts) == ("graphmem", exported.episodes, exported.facts)
    assert everything(copy) == everything(memory)
    assert copy.check().ok
    copy.export_file(again := tmp_path / "again.jsonl")
    assert records(again)[1:-2] == records(path)[1:-2]
    edges = "MATCH (e:Episode|Claim {namespace: $n})-[r]-() RETURN type(r) AS type, count(*) ORDER BY type"
    assert cypher(edges, n=copy.namespace) == cypher(edges, n=memory.namespace)

    for each in (copy, memory):
        assert (each.import_file(path).episodes, everything(each)) == (0, everything(memory))
    assert copy.search("Where do I live?", kind="fact")[0].fact.object == "Graz"
    # The later recorded wins, so the counter must have gone past the file's.
    copy.add_fact("Bob", "on_plan", "Team", valid_from="2025-01-01")
    assert [fact.object for fact in copy.facts("Robert", "on_plan")] == ["Team"]
    baking = [each.id for each in copy.episodes() if "bake" in each.text]
    assert len(copy.forget(baking[0]).episodes) == 2, "its insight goes with it"


def test_an_export_of_version_1_is_still_read(memory, clock):
    clock.set("2026-01-21")
    memory.import_file(VERSION_1)
    assert [fact.object for fact in memory.history(memory.facts("user", "lives_in")[0].id)] == [
        "Porto",
        "Graz",
    ]
    assert [(fact.object, fact.held, fact.strength) for fact in memory.facts("Bob", "on_plan")] == [
        ("Pro", True, 1)
    ]
    assert (memory.get("chatter").archived, memory.get("long").pinned) == (True, True)
    assert memory.settings().goals == ("Learn to bake bread",)
    assert memory.check().ok


def test_words_notes_and_follows_are_carried(scripted, script, clock, tmp_path):
    offer = {"subject": "user", "predicate": "noted", "object": "they offered 98k"}
    scripted.add(script.say("so they offered 98k", offer | {"quote": (3, 19), "category": "event"}))
    clock.advance(days=1)
    scripted.add(script.say("now 101", offer | {"kind": "follow", "quote": (0, 7)}))
    scripted.export_file(path := tmp_path / "all.jsonl")
    copy = scripted.for_namespace(f"{scripted.namespace}-copy")
    copy.import_file(path)
    (note,) = copy.facts()
    assert (note.words, note.category) == ("they offered 98k", "event")
    assert [each.words for each in copy.why(note.id).followed_by] == ["now 101"]
    assert copy.check().ok


def test_the_manual_lists_every_field():
    manual = MANUAL.read_text("utf-8")
    names = {each.name for kind in (*export_format.TYPES, Strength) for each in fields(kind)}
    assert sorted(name for name in names if f"`{name}`" not in manual) == []


def test_sessions_are_linked_whatever_the_order_of_the_file(scripted, copy, tmp_path, cypher, monkeypatch):
    scripted.add([{"role": "user", "content": text} for text in ("One", "Two", "Three")])
    cypher("MATCH (e:Episode {namespace: $n, text: 'Two'}) SET e.position = 'z'", n=scripted.namespace)
    scripted.export_file(path := tmp_path / "all.jsonl")
    monkeypatch.setattr(restoring, "_weight", lambda record: 1)
    copy.import_file(path)
    assert copy.check().ok


def test_a_namespace_with_other_memories_is_refused(memory):
    memory.add_fact("Cy", "likes", "figs")
    before = everything(memory)
    with pytest.raises(ConflictError, match="only into an empty namespace"):
        memory.import_file(VERSION_1)
    assert everything(memory) == before


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        (lambda lines: lines[:-1], InvalidInputError, "cut short"),
        (lambda lines: lines[1:], InvalidInputError, "not the header"),
        (lambda lines: lines + lines, InvalidInputError, "more after the end"),
        (lambda lines: lines[:3] + lines[4:], InvalidInputError, "checksum"),
        (lambda lines: [*lines[:2], lines[2] | {"at": "soon"}, *lines[3:]], InvalidInputError, "In line 3"),
        (lambda lines: [lines[0] | {"version": 99}, *lines[1:]], FormatError, "Upgrade graphmem"),
    ],
)
def test_a_damaged_or_newer_export_writes_nothing(memory, saved, change, error, cause):
    lines = [json.loads(line) for line in VERSION_1.read_bytes().splitlines()]
    with pytest.raises(error, match=cause):
        memory.import_file(saved(change(lines)))
    assert memory.namespaces(prefix=memory.namespace) == []


def test_a_failed_export_leaves_the_earlier_file(memory, saved, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    memory.add_fact("Cy", "likes", "figs")
    path = saved("earlier")
    with pytest.raises(KeyboardInterrupt):
        exporting.export_file(memory._space, path, interrupt)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_an_empty_namespace_leaves_nothing_behind(memory, copy, tmp_path):
    memory.export_file(path := tmp_path / "all.jsonl")
    assert copy.import_file(path).episodes == 0
    assert memory.namespaces(prefix=memory.namespace) == []
