import pytest

from graphmem import Counts, NotFoundError, Policy
from graphmem.core.lasting import LASTING_PREDICATES


def liking(memory, thing, **more):
    return memory.add_fact("Ana", "likes", thing, **more).added[0].id


def ticked(memory):
    """Every tick here also holds the dry run, which is Python, equal to the real one, which is Cypher."""
    rehearsal = memory.decay_tick(dry_run=True)
    report = memory.decay_tick()
    assert rehearsal == report.model_copy(update={"dry_run": True})
    return report


def test_what_has_faded_is_archived_once(memory, clock, namespace, cypher):
    faded = memory.add("Ana likes figs. " + "And so on. " * 200, importance=0.2)
    liking(memory, "plums", importance=1)
    clock.advance(days=60)

    assert ticked(memory).archived == Counts(facts=1, episodes=1)
    assert ticked(memory).archived == Counts()
    assert [hit.text for hit in memory.search("figs and so on", reinforce=False)] == ["Ana likes plums"]
    assert faded.added[0].id in [
        hit.id for hit in memory.search("figs", kind="fact", include_archived=True, reinforce=False)
    ]
    assert len(memory.facts(as_of=clock.now)) == len(memory.facts(include_archived=True)) == 2
    rows = cypher(
        "MATCH (e:Entity {namespace: $namespace}) RETURN e.name AS name, e.strength AS s", namespace=namespace
    )
    kept = memory.facts()[0].strength
    assert {row["name"]: row["s"] for row in rows} == pytest.approx({"Ana": kept, "plums": kept, "figs": 0})


@pytest.mark.parametrize("way", ["access", "restore", "say"])
def test_ways_back_from_the_archive(memory, clock, way):
    id = liking(memory, "figs")
    clock.advance(days=400)
    ticked(memory)
    assert memory.get(id).archived

    memory.add_fact("Ana", "likes", "figs") if way == "say" else getattr(memory, way)(id)
    assert ticked(memory).archived == Counts()
    assert [(fact.id, fact.strength) for fact in memory.facts()] == [(id, 1)]


def test_imported_history_waits_for_the_minimum_age_and_a_pin_for_ever(memory, clock):
    memory.add("Ana likes figs.", at="2001-01-01")
    memory.pin(liking(memory, "plums"))
    clock.advance(days=6)
    assert ticked(memory).archived == Counts()
    clock.advance(days=9000)
    assert ticked(memory).archived == Counts(facts=1, episodes=1)


def test_the_cap_archives_the_weakest(memory, clock):
    memory.configure(policy=Policy(max_active=3))
    ids = [liking(memory, f"tea {n}", importance=0.5 + n / 10) for n in range(5)]
    memory.pin(ids[0])
    assert ticked(memory).archived == Counts()
    clock.advance(days=10)

    assert ticked(memory).archived == Counts(facts=2)
    assert [fact.id for fact in memory.facts()] == [ids[0], *ids[3:]]


def test_strength_never_decides_truth(memory, clock):
    old = memory.add_fact("Ana", "lives_in", "Oslo").added[0]
    clock.advance(days=400)
    ticked(memory)

    assert [fact.id for fact in memory.add_fact("Ana", "lives_in", "Lima").ended] == [old.id]
    assert memory.access(old.id).valid_to == clock.now
    assert [fact.object for fact in memory.facts()] == ["Lima"]


def test_nothing_is_deleted_unless_the_policy_opts_in(memory, clock):
    memory.add("Ana likes figs.")
    held = memory.add("Ana likes plums.").added[0]
    memory.hold(held.id, "audit")
    for _ in range(2):
        clock.advance(days=9000)
        assert ticked(memory).forgotten == Counts()

    memory.configure(policy=Policy(forget_after_days=30))
    assert ticked(memory).forgotten == Counts(facts=1, episodes=1)
    assert [fact.id for fact in memory.facts(include_archived=True)] == [held.id]
    assert [episode.id for episode in memory.episodes(include_archived=True)] == held.episode_ids
    assert memory.check().ok


def test_auto_forgetting_reopens_nothing_and_keeps_an_episode_s_facts(memory, clock):
    memory.configure(policy=Policy(forget_after_days=1))
    oslo = memory.add("Ana lives in Oslo.", at="2020-01-01").added[0]
    lima = memory.add("Ana lives in Lima.", at="2022-01-01").added[0]
    memory.pin(oslo.id)
    memory.pin(memory.add_fact("Ana", "lives_in", "Oslo", valid_from="2024-01-01").added[0].id)
    for days in (9000, 2):
        clock.advance(days=days)
        ticked(memory)

    with pytest.raises(NotFoundError):
        memory.get(lima.id)
    history = memory.history(oslo.id)
    assert [(f.valid_from.year, f.valid_to and f.valid_to.year, f.episode_ids) for f in history] == [
        (2020, 2022, []),
        (2024, None, []),
    ]
    assert memory.check().ok


def test_the_only_record_of_a_lasting_thing_outlasts_its_strength(memory, clock):
    def said(text, importance, *facts):
        stated = [{"subject": "Ana", "predicate": "lives_in", "object": city} for city in facts]
        return memory.add(text, importance=importance, facts=stated)

    def active():
        return {each.text for each in (*memory.facts(include_history=True), *memory.episodes())}

    for_good = {memory.add_fact("Bo", name, "Cy").added[0].text for name in LASTING_PREDICATES}
    for_good.add(said("Never call after nine.", 0.9).episodes[0].text)
    said("Home is Oslo.", 0.6, "Oslo")
    clock.advance(days=1)
    said("Home is Lima now.", 0.6, "Lima")
    said("The stopcock is behind the washer.", 0.6)
    said("Thanks, that helps.", 0.5)
    memory.weaken(said("The key is under the mat.", 0.6).episodes[0].id, "unhelpful")

    clock.advance(days=700)
    ticked(memory)
    assert active() == {
        *for_good,
        "Ana lives in Lima",
        "Home is Lima now.",
        "The stopcock is behind the washer.",
    }
    clock.advance(days=9000)
    ticked(memory)
    assert active() == for_good


@pytest.mark.parametrize(
    "policy", [Policy(forget_after_days=900), Policy(archive_below=0.2), Policy(half_life_days=30)]
)
def test_a_stricter_policy_spares_nothing(memory, clock, policy):
    memory.configure(policy=policy)
    memory.add_fact("Ana", "allergic_to", "peanuts")
    clock.advance(days=400)

    assert ticked(memory).archived == Counts(facts=1)
