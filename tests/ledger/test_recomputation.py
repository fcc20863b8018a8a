"""Writes recompute a window of a lane. `check` recomputes everything, and the two must always agree."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Schema

PEOPLE = ["Ana", "Bo", "Cy"]
THINGS = ["Elm", "Fir", "Oak"]


def day(number):
    return datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)


def random_claim(rng):
    predicate = rng.choice(["lives_in"] * 6 + ["uses", "likes", "dislikes", "married_to"])
    subject, other = rng.sample(PEOPLE, 2) if predicate == "married_to" else ("Ana", rng.choice(THINGS))
    start = rng.randrange(60)
    claim = {"subject": subject, "predicate": predicate, "object": other, "valid_from": day(start)}
    extras = [
        {"period_end": day(start + rng.randint(1, 9))},
        {"valid_to": day(start + rng.randint(0, 6))},
        {"scope": "work"},
        {"replaces": rng.choice(THINGS)},
        {"past": True},
        {"kind": "stop"},
        {"kind": "stop", "period_end": day(start + 5)},
        {"kind": "stop", "predicate": None},
        {"kind": "stop", "object": None},
    ]
    return claim | (rng.choice(extras) if rng.random() < 0.5 else {})


def intervals(memory):
    facts = memory.facts(include_history=True, include_archived=True)
    return sorted(
        ((f.predicate, *sorted((f.subject, f.object)), f.scope, f.valid_from, f.valid_to) for f in facts),
        key=str,
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_writes_leaves_what_a_full_rebuild_gives(scripted, script, seed):
    rng = random.Random(seed)
    scripted.add_many({"content": script.say(f"old {n}", random_claim(rng))} for n in range(50))
    for step in range(30):
        fact = rng.choice([each for each in scripted.facts(include_history=True) if not each.retracted])
        match rng.randrange(12):
            case 0:
                scripted.forget(rng.choice(scripted.episodes()).id)
            case 1:
                scripted.forget(fact.id)
            case 2:
                scripted.weaken(fact.id, "wrong")
            case 3:
                scripted.correct(fact.id, object=rng.choice(THINGS))
            case 4 | 5 if fact.valid_from:
                scripted.end_fact(fact.id, at=fact.valid_from + timedelta(days=rng.randrange(3)))
            case 6 if step % 3 == 0:
                alias = {"kind": "alias", "subject": "Oak", "object": rng.choice(THINGS[:2])}
                scripted.add(script.say(f"new {step}", alias))
            case 7 if step % 2 == 0:
                rules = {
                    "uses": rng.choice(["one", "many"]),
                    "likes": {"synonyms": ["uses"] * (step % 4 == 0)},
                }
                scripted.configure(schema=Schema(predicates=dict([rng.choice(list(rules.items()))])))
            case _:
                scripted.add(script.say(f"new {step}", random_claim(rng), random_claim(rng)))
        assert scripted.check().problems == [], f"after step {step}"


def test_intervals_depend_only_on_the_set_of_claims(scripted, script):
    rng = random.Random(7)
    # Only at one instant does the order of recording count, so each claim gets a minute of its own.
    claims = [random_claim(rng) for _ in range(30)]
    for minute, claim in enumerate(claims):
        claim |= {
            name: claim[name] + timedelta(minutes=minute)
            for name in claim
            if isinstance(claim[name], datetime)
        }
    texts = [script.say(f"note {number}", claim) for number, claim in enumerate(claims)]
    scripted.add_many({"content": text} for text in texts)

    for order in range(2):
        other = scripted.for_namespace(f"{scripted.namespace}-{order}")
        for text in rng.sample(texts, len(texts)):
            other.add(text)
        assert intervals(other) == intervals(scripted) != []
