"""The rules of time, lanes and reconciling, on claims alone."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, permutations

import pytest

from graphmem import Claim, Policy, Schema
from graphmem.core.claims import Source, logged, placed
from graphmem.core.lanes import every_interval, settled
from graphmem.core.reconcile import Reconciler
from graphmem.core.settings import Rules

RULES = Rules(Schema(), Policy())


def year(number, month=1):
    return datetime(number, month, 1, tzinfo=UTC)


def log(*said):
    """Each is a year, "subject predicate object", and any other fields of a claim."""
    claims = []
    for seq, (at, triple, *more) in enumerate(said):
        subject, predicate, value = triple.split()
        claim = Claim(subject=subject, predicate=predicate, object=value, **dict(*more))
        for part, each in enumerate(logged(claim, Source(year(at)), f"c{seq}")):
            each = replace(each, seq=seq, part=part)
            claims.append(placed(each, RULES.vocabulary.rule(predicate), each.subject, each.object))
    return settled(claims, RULES.vocabulary)


def spans(*said):
    return {
        (each.claims[0].object, each.start and each.start.year, each.end and each.end.year)
        for each in every_interval(log(*said), RULES.vocabulary)
    }


STOP = {"kind": "stop"}
HOMES = [(2020, "ana lives_in oslo"), (2022, "ana lives_in lima"), (2024, "ana lives_in oslo")]


@pytest.mark.parametrize("said", list(permutations(HOMES)))
def test_the_order_of_arrival_changes_nothing(said):
    assert spans(*said) == {("oslo", 2020, 2022), ("lima", 2022, 2024), ("oslo", 2024, None)}


def test_of_two_values_at_one_instant_the_later_recorded_holds():
    found = spans((2020, "ana lives_in oslo"), (2020, "ana lives_in lima"))
    assert found == {("oslo", 2020, 2020), ("lima", 2020, None)}


def test_a_loose_date_takes_effect_after_a_conflict_inside_it():
    loosely = {"valid_from": year(2020), "period_end": year(2023)}
    found = spans((2021, "ana lives_in oslo"), (2024, "ana lives_in lima", loosely))
    assert found == {("oslo", 2021, 2023), ("lima", 2023, None)}


def test_a_fact_of_the_past_and_a_follow_end_nothing():
    past = {"valid_from": year(2021), "valid_to": year(2022), "past": True}
    found = spans(
        HOMES[0], (2024, "ana lives_in lima", past), (2025, "ana lives_in oslo", {"kind": "follow"})
    )
    assert found == {("oslo", 2020, None), ("lima", 2021, 2022)}


def test_each_value_of_a_many_value_slot_has_its_own_lane():
    said = [(2020, "ana speaks french"), (2021, "ana speaks german"), (2022, "ana speaks french", STOP)]
    assert spans(*said) == {("french", 2020, 2022), ("german", 2021, None)}


def test_a_stop_with_nothing_before_it_stands_beside_the_timeline():
    assert spans((2020, "bo plays chess", STOP), (2022, "bo plays chess")) == {
        ("chess", None, 2020),
        ("chess", 2022, None),
    }


def test_an_opposite_and_a_new_spouse_reach_into_other_lanes():
    assert spans((2020, "bo likes figs"), (2022, "bo dislikes figs")) == {
        ("figs", 2020, 2022),
        ("figs", 2022, None),
    }
    assert spans((2020, "ana married_to bo"), (2023, "cy married_to bo")) == {
        ("bo", 2020, 2023),
        ("bo", 2023, None),
    }


def reconciled(claims, stored):
    names = {name: name for claim in claims for name in claim.entities}
    intervals = list(every_interval(claims, RULES.vocabulary))
    return Reconciler(RULES, year(2026), names, count(1).__next__).revisions(stored, intervals)


def test_a_fact_that_is_split_keeps_its_id_and_its_pin_in_both_halves():
    (whole,) = reconciled(log(HOMES[0], HOMES[2]), {})
    pinned = replace(whole.fact, state=replace(whole.fact.state, pinned=True))
    claims = [replace(each, fact=pinned.id if each.object == "oslo" else None) for each in log(*HOMES)]
    first, between, last = (each.fact for each in reconciled(claims, {pinned.id: pinned}))
    assert [each.id == pinned.id for each in (first, between, last)] == [False, False, True]
    assert [each.state.pinned for each in (first, between, last)] == [True, False, True]


def test_two_facts_that_are_joined_answer_to_both_ids():
    first, _, last = (each.fact for each in reconciled(log(*HOMES), {}))
    claims = [
        replace(claim, fact=fact.id)
        for claim, fact in zip(log(HOMES[0], HOMES[2]), (first, last), strict=True)
    ]
    (joined,) = reconciled(claims, {first.id: first, last.id: last})
    assert (joined.fact.id, joined.fact.former_ids, joined.fact.valid_from) == (
        last.id,
        [first.id],
        year(2020),
    )
