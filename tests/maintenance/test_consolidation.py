import pytest

from graphmem import InvalidInputError, Policy

BREAD = [
    "I baked sourdough bread on Sunday.",
    "My sourdough starter is called Herbert and needs feeding.",
    "The sourdough bread came out too dense this time.",
]


def notes(memory, texts, **more):
    return [episode.id for episode in memory.add_many({"content": text, **more} for text in texts).episodes]


def insights(memory):
    hits = memory.search("sourdough bread", 50, kind="episode", where={"speaker": "insight"}, reinforce=False)
    return [hit.episode for hit in hits]


def test_near_duplicates_fuse_once_old_enough_and_keep_their_sources(memory, clock):
    ids = notes(memory, ["I really like figs!", "i like figs", "I like figs."], importance=0.9)
    assert memory.consolidate().fused == {}
    clock.advance(days=8)

    rehearsal = memory.consolidate(dry_run=True)
    assert len(memory.episodes()) == 3
    assert memory.consolidate().fused == rehearsal.fused == {ids[0]: ids[2], ids[1]: ids[2]}
    assert ([each.id for each in memory.episodes()], memory.facts()[0].episode_ids) == ([ids[2]], ids)
    assert memory.consolidate().fused == {}

    memory.forget(ids[2])
    assert [episode.id for episode in memory.episodes()] == ids[:2]


@pytest.mark.parametrize(
    "pair",
    [
        ("Gate 14 is shut.", "Gate 15 is shut."),
        ("The build is green.", "The build is not green."),
        ("Ana owes Bo.", "Bo owes Ana."),
        ("Ana knows C.", "Ana knows C++."),
        ("Set it to 5.", "Set it to -5."),
        ("Take plan A today.", "Take plan today."),
    ],
)
def test_different_values_never_fuse(memory, clock, pair):
    notes(memory, pair)
    clock.advance(days=8)
    assert memory.consolidate().fused == {}


def test_facts_fuse_with_every_source_and_are_erased_together(
    scripted, script, clock, namespace, stored_text
):
    said = [{"subject": "Ana", "predicate": "likes", "object": each} for each in ("quince", "quinces")]
    ids = notes(scripted, [script.say(f"Ana likes {claim['object']}.", claim) for claim in said])
    clock.advance(days=8)
    scripted.consolidate()

    (kept,) = scripted.facts()
    assert kept.episode_ids == ids
    assert scripted.check().ok
    scripted.forget(kept.id)
    assert "quince" not in stored_text(namespace)


def test_a_cluster_is_capped_but_pins_and_holds_stay(memory, clock):
    memory.configure(policy=Policy(max_cluster_size=4))
    ids = notes(memory, [f"Nightly backup job finished in {n} minutes." for n in range(10)], importance=0.5)
    other = notes(memory, ["Where can one buy an umbrella?"])
    memory.pin(ids[1]), memory.hold(ids[2], "audit")
    clock.advance(days=8)

    assert len(memory.consolidate().capped) == 6
    active = {episode.id for episode in memory.episodes()}
    assert (len(active), active >= {ids[1], ids[2], *other}) == (5, True)


def test_an_insight_quotes_its_sources_and_goes_with_any_of_them(memory, namespace, stored_text):
    ids = notes(memory, [*BREAD, "The deploy failed because of a migration."], importance=0.5)
    (text,) = memory.consolidate().insights
    (insight,) = insights(memory)

    assert (insight.text, insight.metadata["sources"]) == (text, ids[:3])
    assert all(source in text for source in BREAD)
    assert [memory.get(id).importance for id in ids] == [0.55, 0.55, 0.55, 0.5]
    assert memory.consolidate().insights == []
    assert (len(memory.episodes()), memory.check().ok) == (4, True)
    with pytest.raises(InvalidInputError, match="Hold its sources"):
        memory.hold(insight.id, "audit")

    assert insight.id in memory.forget(ids[1]).episodes
    assert "herbert" not in stored_text(namespace)


def test_an_insight_goes_when_what_it_quotes_stops_being_true(scripted, script):
    script.say(BREAD[1], {"subject": "starter", "predicate": "is_called", "object": "Herbert"})
    notes(scripted, BREAD)
    assert scripted.consolidate().insights

    scripted.end_fact(scripted.facts()[0].id)
    assert insights(scripted) == scripted.consolidate().insights == []
