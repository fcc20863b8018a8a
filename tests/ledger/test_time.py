"""The rules of time, one at a time."""

import itertools
from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from graphmem import InvalidInputError


def spans(facts):
    return [
        (f.object, *(each and each.date().isoformat() for each in (f.valid_from, f.valid_to))) for f in facts
    ]


def objects(facts):
    return sorted(fact.object for fact in facts)


def lives(memory, place, since, **more):
    return memory.add_fact("Ana", "lives_in", place, valid_from=since, **more)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_case_2_a_value_that_returns_in_every_order(memory, order):
    moves = [("Oslo", "2020-01-01"), ("Lima", "2022-01-01"), ("Oslo", "2024-01-01")]
    for index in order:
        lives(memory, *moves[index])

    (current,) = memory.facts()
    history = memory.history(current.id)
    assert spans(history) == [
        ("Oslo", "2020-01-01", "2022-01-01"),
        ("Lima", "2022-01-01", "2024-01-01"),
        ("Oslo", "2024-01-01", None),
    ]
    assert [fact.superseded_by for fact in history] == [history[1].id, history[2].id, None]
    assert objects(memory.facts(as_of="2023-01-01")) == ["Lima"]


def test_case_6_a_late_arrival_is_born_ended(memory):
    memory.add("Bo lives in Riga", at="2025-01-01")
    result = memory.add("Bo lives in Bern", at="2021-01-01")

    assert spans(result.added) == [("Bern", "2021-01-01", "2025-01-01")]
    assert objects(memory.facts()) == ["Riga"]
    assert objects(hit.fact for hit in memory.search("Where does Bo live?", kind="fact")) == ["Riga"]


def test_case_7_times_are_ordered_by_instant(memory):
    lives(memory, "D", datetime(2025, 3, 1, 3, tzinfo=ZoneInfo("America/New_York")))
    lives(memory, "B", "2025-03-01T06:00:00Z")
    lives(memory, "C", "2025-03-01T07:00:00")
    lives(memory, "A", datetime(2025, 3, 1, 10, tzinfo=timezone(timedelta(hours=5))))

    history = memory.history(memory.facts()[0].id)
    assert [(fact.object, fact.valid_from.hour) for fact in history] == [
        ("A", 5),
        ("B", 6),
        ("C", 7),
        ("D", 8),
    ]


def test_case_8_at_one_instant_the_later_recorded_wins(memory):
    lives(memory, "Oslo", date(2025, 1, 1))
    lives(memory, "Lima", date(2025, 1, 1))

    assert spans(memory.history(memory.facts()[0].id)) == [
        ("Oslo", "2025-01-01", "2025-01-01"),
        ("Lima", "2025-01-01", None),
    ]


def test_intervals_are_half_open(memory):
    lives(memory, "Oslo", "2020-01-01")
    result = lives(memory, "Lima", "2022-01-01")

    assert (objects(result.added), objects(result.ended)) == (["Lima"], ["Oslo"])
    assert objects(memory.facts(as_of="2022-01-01")) == ["Lima"]
    assert objects(memory.facts(as_of="2021-12-31T23:59:59.999999")) == ["Oslo"]


def test_many_values_end_only_when_a_claim_says_so(memory):
    for tool in ("Vim", "Git"):
        memory.add_fact("Ana", "uses", tool, valid_from="2020-01-01")
    result = memory.add_fact("Ana", "uses", "Helix", replaces="vim")

    assert objects(memory.facts()) == ["Git", "Helix"]
    assert result.ended[0].superseded_by == result.added[0].id


def test_scopes_are_separate_slots_and_an_unscoped_stop_reaches_them_all(scripted, script):
    scripted.add_fact("Ana", "uses", "Go", scope="the gateway", valid_from="2020-01-01")
    scripted.add_fact("Ana", "uses", "Go", scope="scripts", valid_from="2020-01-01")
    assert len(scripted.facts()) == 2

    result = scripted.add(script.say("dropped it", {"kind": "stop", "subject": "Ana", "object": "Go"}))
    assert len(result.ended) == 2
    assert scripted.facts() == []


def test_saying_it_again_confirms(memory, clock):
    first = memory.add("Ana lives in Oslo.").added[0]
    clock.advance(days=60)
    faded = memory.get(first.id)
    result = memory.add("Ana lives in Oslo.")

    (confirmed,) = result.confirmed
    assert (result.added, confirmed.id, len(confirmed.episode_ids)) == ([], first.id, 2)
    assert confirmed.strength > faded.strength
    assert memory.add("Ana lives in Oslo.", at="2025-01-01").confirmed[0].strength == confirmed.strength


def test_an_explicit_end_holds_and_nothing_resumes_after_it(memory):
    lives(memory, "Oslo", "2020-01-01")
    lives(memory, "Lima", "2022-01-01", valid_to="2023-01-01")
    assert memory.facts() == []

    assert spans(lives(memory, "Lima", "2022-06-01", valid_to="2024-01-01").confirmed) == [
        ("Lima", "2022-01-01", "2024-01-01")
    ]
    assert spans(lives(memory, "Bern", "2023-06-01").ended) == [("Lima", "2022-01-01", "2023-06-01")]


def test_a_future_fact_is_not_current_yet(memory, clock):
    lives(memory, "Oslo", "2020-01-01")
    lives(memory, "Lima", "2026-06-01")
    assert objects(memory.facts()) == ["Oslo"]

    clock.set("2026-06-01")
    assert objects(memory.facts()) == ["Lima"]


def test_an_end_before_the_start_is_an_error(memory):
    with pytest.raises(InvalidInputError, match="before valid_from"):
        lives(memory, "Oslo", "2022-01-01", valid_to="2021-01-01")
    fact = lives(memory, "Oslo", "2022-01-01").added[0]
    with pytest.raises(InvalidInputError, match="cannot end"):
        memory.end_fact(fact.id, at="2021-01-01")
    with pytest.raises(InvalidInputError, match="before valid_from"):
        memory.correct(fact.id, valid_to="2021-01-01")
    assert memory.facts() == [fact]


def test_the_past_and_ends_with_no_start_stand_beside_the_timeline(scripted, script):
    lives(scripted, "Oslo", "2015-01-01")
    past = {"subject": "Ana", "predicate": "lives_in", "object": "Bern", "past": True}
    year = {"valid_from": datetime(2019, 1, 1, tzinfo=UTC), "period_end": datetime(2020, 1, 1, tzinfo=UTC)}
    scripted.add(script.say("back in 2019", past | year))
    undated = lives(scripted, "Lima", None, valid_to="2021-01-01").added

    assert spans(undated) == [("Lima", None, "2021-01-01")]
    assert objects(scripted.facts()) == ["Oslo"]
    assert objects(scripted.facts(as_of="2019-06-01")) == ["Bern", "Oslo"]


def test_a_loose_date_beats_a_conflict_inside_its_period(scripted, script):
    week = {"valid_from": datetime(2025, 6, 2, tzinfo=UTC), "period_end": datetime(2025, 6, 9, tzinfo=UTC)}
    moved = script.say(
        "moved last week", {"subject": "Ana", "predicate": "lives_in", "object": "Graz"} | week
    )
    assert spans(scripted.add(moved, at="2025-06-10").added) == [("Graz", "2025-06-02", None)]

    lives(scripted, "Porto", "2025-06-05")
    assert spans(scripted.facts()) == [("Graz", "2025-06-09", None)]


def test_end_fact_overrules_later_confirmations_but_not_a_new_start(memory, clock):
    fact = lives(memory, "Oslo", "2020-01-01").added[0]
    lives(memory, "Oslo", "2024-01-01")

    assert spans(memory.end_fact(fact.id, at="2022-01-01").ended) == [("Oslo", "2020-01-01", "2022-01-01")]
    assert memory.facts() == []
    assert memory.end_fact(fact.id).ended == []
    assert spans(lives(memory, "Oslo", "2025-01-01").added) == [("Oslo", "2025-01-01", None)]


def test_outdated_ends_a_fact_and_wrong_reopens_what_it_ended(memory):
    oslo = lives(memory, "Oslo", "2020-01-01").added[0]
    lima = lives(memory, "Lima", "2022-01-01").added[0]

    assert memory.weaken(lima.id, "wrong").retracted
    assert objects(memory.facts(as_of="2023-01-01")) == ["Oslo"]
    assert objects(memory.history(oslo.id)) == ["Lima", "Oslo"]
    assert spans([memory.weaken(oslo.id, "outdated")]) == [("Oslo", "2020-01-01", "2026-01-01")]


def test_feedback_on_an_episode_reaches_what_it_states(memory):
    memory.add("Ana lives in Oslo.", at="2020-01-01")
    memory.add("Ana lives in Lima.", at="2022-01-01", id="lima")
    memory.weaken("lima", "wrong")
    assert objects(memory.facts()) == ["Oslo"]

    memory.weaken(memory.episodes()[0].id, "outdated")
    assert memory.facts() == []


def test_correct_replaces_a_fact_and_keeps_its_pin(memory):
    lives(memory, "Oslo", "2020-01-01")
    wrong = lives(memory, "Lima", "2022-01-01", metadata={"form": 7}).added[0]
    memory.pin(wrong.id)
    (right,) = memory.correct(wrong.id, object="Lyon", valid_from="2023-01-01").added

    assert (right.pinned, right.metadata) == (True, {"form": 7})
    assert (memory.get(wrong.id).retracted, memory.get(wrong.id).superseded_by) == (True, right.id)
    assert objects(memory.facts(as_of="2022-06-01")) == ["Oslo"]
    assert objects(memory.facts()) == ["Lyon"]


def test_known_at_answers_from_what_was_recorded_by_then(memory, clock):
    clock.set("2025-01-01")
    lives(memory, "Oslo", "2020-01-01")
    clock.set("2025-02-01")
    lima = lives(memory, "Lima", "2022-01-01").added[0]
    clock.set("2025-03-01")
    memory.correct(lima.id, object="Lyon")

    for subject in (None, "Ana"):
        assert memory.facts(subject, known_at="2024-12-01") == []
        assert spans(memory.facts(subject, known_at="2025-01-15")) == [("Oslo", "2020-01-01", None)]
        assert objects(memory.facts(subject, known_at="2025-02-15")) == ["Lima"]
        assert objects(memory.facts(subject, known_at="2025-01-15", as_of="2023-01-01")) == ["Oslo"]
        assert objects(memory.facts(subject, known_at="2025-02-15", as_of="2021-01-01")) == ["Oslo"]
        today = memory.facts(subject, include_history=True)
        assert memory.facts(subject, known_at="2025-03-01", include_history=True) == today


def test_an_alias_has_a_recorded_time_too(memory, clock):
    clock.set("2025-01-01")
    memory.add_fact("Robert", "lives_in", "Oslo", valid_from="2020-01-01")
    memory.add_fact("Bob", "lives_in", "Lima", valid_from="2022-01-01")
    clock.set("2025-02-01")
    report = memory.merge_entities("Robert", "Bob")

    assert objects(report.ended) == ["Oslo"]
    assert [(fact.subject, fact.object) for fact in memory.facts("bob")] == [("Robert", "Lima")]
    assert objects(memory.facts("Robert", known_at="2025-01-15")) == ["Oslo"]


def test_ids_and_strength_survive_a_split_and_a_join(memory):
    first = lives(memory, "Oslo", "2020-01-01").added[0]
    lives(memory, "Oslo", "2024-01-01")
    memory.pin(first.id)
    memory.access(first.id)

    split = lives(memory, "Lima", "2022-01-01")
    (later,), (earlier,) = memory.facts(), split.ended
    assert (later.id, later.pinned, later.access_count) == (first.id, True, 1)

    memory.forget(split.added[0].id)
    assert memory.get(earlier.id) == memory.get(first.id)
    assert spans(memory.facts()) == [("Oslo", "2020-01-01", None)]
