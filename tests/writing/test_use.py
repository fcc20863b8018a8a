import math
import subprocess
import sys

import pytest

from graphmem import Memory, Policy


def liking(memory, thing, **more):
    return memory.add_fact("Ana", "likes", thing, **more).added[0].id


def strength(memory, id):
    return memory.get(id).strength


def test_the_clock_starts_when_it_was_said(memory):
    assert strength(memory, liking(memory, "figs", valid_from="2001-01-01")) == 1
    assert memory.add("Hello.", at="2025-11-17", importance=0.5).episodes[0].strength == pytest.approx(0.5)
    assert memory.add("Hello.", at="2030-01-01").episodes[0].strength == 1


def test_how_often_the_tick_runs_changes_nothing(memory, clock):
    id = liking(memory, "figs")
    for _ in range(9):
        clock.advance(days=5)
        memory.decay_tick()
    assert strength(memory, id) == pytest.approx(0.5)


def test_half_life_by_entity_then_predicate_then_namespace(memory, clock):
    before = memory.add("Ana owns a kayak.", importance=0.5)
    policy = Policy(
        half_life_days=10, predicate_half_life_days={"owns": 20}, entity_half_life_days={"bo": math.inf}
    )
    memory.configure(policy=policy)
    after = memory.add("Bo owns a tent.", importance=0.5)
    ids = [liking(memory, "figs"), *(each[0].id for r in (before, after) for each in (r.added, r.episodes))]
    clock.advance(days=20)

    assert [strength(memory, id) for id in ids] == pytest.approx([0.25, 0.5, 0.5, 1, 1])


def test_chatter_fades_in_days_and_health_lasts_years(memory, clock):
    chatter = memory.add("haha ok, thanks!").episodes[0].id
    allergy = memory.add("I am allergic to penicillin.")
    clock.advance(days=21)
    assert strength(memory, chatter) < 0.1
    clock.advance(days=344)
    assert min(strength(memory, each[0].id) for each in (allergy.added, allergy.episodes)) > 0.5


def test_goals_slow_the_fading_of_what_is_relevant(memory, clock):
    def note(text):
        return memory.add(text, importance=0.5).episodes[0].id

    earlier, unrelated = (
        note("I am training for a marathon in May."),
        note("The deploy failed on a migration."),
    )
    memory.set_goals(["run a marathon"])
    later = note("My marathon pace is improving on long runs.")
    clock.advance(days=45)
    assert strength(memory, unrelated) == pytest.approx(0.5)
    assert min(strength(memory, earlier), strength(memory, later)) > 0.7

    memory.set_goals([])
    assert strength(memory, earlier) == pytest.approx(0.5)


def test_spaced_use_outlasts_crammed_use(memory, clock):
    spaced, crammed = liking(memory, "figs"), liking(memory, "plums")
    for _ in range(4):
        clock.advance(days=30)
        memory.access(spaced)
    for _ in range(4):
        memory.access(crammed)
    assert strength(memory, spaced) == strength(memory, crammed) == 1

    clock.advance(days=200)
    assert strength(memory, spaced) > 1.5 * strength(memory, crammed)


def test_being_returned_earns_a_small_spaced_boost(memory, clock):
    id = liking(memory, "figs")
    clock.advance(days=45)
    memory.facts(), memory.history(id), memory.search("figs", reinforce=False)
    assert (strength(memory, id), memory.get(id).access_count) == (pytest.approx(0.5), 0)

    memory.search("figs")
    once = strength(memory, id)
    for _ in range(20):
        memory.search("figs")
    assert 0.5 < once == strength(memory, id) < 0.6
    assert memory.get(id).access_count == 21


def test_facts_recalled_together_gain_more(memory, clock):
    alone = memory.for_namespace(f"{memory.namespace}-alone")
    ids = liking(memory, "figs"), liking(alone, "figs")
    liking(memory, "fig jam")
    clock.advance(days=45)
    memory.search("figs"), alone.search("figs")

    assert strength(memory, ids[0]) > strength(alone, ids[1]) > 0.5


def test_reinforcement_is_flushed_on_close_and_at_exit_and_can_be_turned_off(memory, namespace):
    id = liking(memory, "figs")
    with Memory(namespace) as other:
        other.search("figs", include_history=True)
    assert memory.get(id).access_count == 1
    program = f"import graphmem; graphmem.Memory({namespace!r}).search('figs', include_history=True)"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert memory.get(id).access_count == 2

    memory.configure(policy=Policy(reinforce=False))
    assert memory.search("figs")
    assert memory.get(id).access_count == 2


def test_weaken_lowers_strength_at_once(memory):
    id = liking(memory, "figs")
    assert memory.weaken(id, "unhelpful").strength == strength(memory, id) == 0.5
    assert [fact.id for fact in memory.facts()] == [id]


def test_a_pin_stops_the_curve_and_it_goes_on_from_there(memory, clock):
    id = liking(memory, "figs")
    memory.pin(id)
    clock.advance(days=900)
    assert memory.unpin(id).strength == 1
    clock.advance(days=45)
    assert strength(memory, id) == pytest.approx(0.5)


def test_confidence_follows_evidence_and_never_use(memory, clock):
    id = liking(memory, "figs")
    first = memory.get(id).confidence
    assert memory.access(id).confidence == first
    confirmed = memory.add_fact("Ana", "likes", "figs").confirmed[0].confidence
    doubted = memory.weaken(id, "unhelpful").confidence
    assert doubted < first < confirmed

    memory.add_fact("Ana", "lives_in", "Oslo")
    assert memory.add_fact("Ana", "lives_in", "Lima").added[0].confidence < first
    clock.advance(days=365)
    assert memory.access(id).confidence == pytest.approx(0.75 * doubted)
    assert [fact.id for fact in memory.stats().unconfirmed] == [id]
    assert memory.search("figs", min_confidence=0.9) == [] != memory.search("figs", min_confidence=0.5)
