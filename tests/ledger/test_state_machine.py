"""The real database against a small plain model of the rules of time."""

import itertools
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from graphmem import Memory

DAY_ZERO = datetime(2025, 1, 1, tzinfo=UTC)
OPPOSITE = {"likes": "dislikes", "dislikes": "likes"}
predicates = st.sampled_from(["lives_in", "lives_in", "lives_in", "uses", "likes", "dislikes"])
values = st.sampled_from(["Elm", "Fir", "Oak"])
days = st.integers(0, 24)


def time(day):
    return None if day is None else DAY_ZERO + timedelta(days=day)


@dataclass(eq=False)
class Said:
    stop: bool
    predicate: str
    value: str
    day: int
    period_end: int | None = None
    until: int | None = None
    episode: str | None = None


def ends(claim, held):
    if claim.stop:
        return (claim.predicate, claim.value) == (held.predicate, held.value)
    if claim.value == held.value:
        return claim.predicate == OPPOSITE.get(held.predicate)
    return claim.predicate == held.predicate == "lives_in"


def takes_effect(claim, log):
    if claim.period_end is None:
        return claim.day
    for other in log:
        inside = claim.day <= other.day < claim.period_end and (other.period_end or 0) <= claim.period_end
        same_period = (other.day, other.period_end) == (claim.day, claim.period_end)
        conflict = (not claim.stop and ends(other, claim)) or (not other.stop and ends(claim, other))
        if inside and conflict and not same_period:
            return claim.period_end
    return claim.day


def has_start(stop, log):
    def place(claim, day):
        return day, log.index(claim)

    latest = place(stop, stop.period_end or stop.day)
    return any(not each.stop and ends(stop, each) and place(each, each.day) < latest for each in log)


def model_facts(log):
    """Each fact as [first assertion, start, end, its claims]. The log is in the order of recording."""
    log = [claim for claim in log if not claim.stop or has_start(claim, log)]
    facts = []
    for claim in sorted(log, key=lambda claim: takes_effect(claim, log)):
        day = takes_effect(claim, log)
        holding = [fact for fact in facts if fact[2] is None or day < fact[2]]
        for fact in holding:
            if ends(claim, fact[0]):
                fact[2] = day
                fact[3] += [claim] * claim.stop
        if not claim.stop:
            same = [
                each
                for each in holding
                if (each[0].predicate, each[0].value) == (claim.predicate, claim.value)
            ]
            facts += [[claim, day, None, []]] * (not same)
            fact = (same or facts)[-1]
            fact[2] = claim.until or fact[2]
            fact[3].append(claim)
    return facts


class Timelines(RuleBasedStateMachine):
    def __init__(self, script, neighbour, caplog):
        super().__init__()
        self.script, self.namespace = script, f"test-{uuid.uuid4().hex}"
        self.now, self.log, self.numbers = time(40), [], itertools.count()
        self.neighbour, self.caplog = neighbour, caplog
        self.memory = self.open()

    def open(self):
        return Memory(self.namespace, extractor=self.script, clock=lambda: self.now)

    def teardown(self):
        assert self.memory.check().problems == []
        self.memory.close()

    def say(self, *claims):
        items = []
        for said in claims:
            said.episode = f"note {next(self.numbers)}"
            claim = {
                "kind": "stop" if said.stop else "assert",
                "subject": "Ana",
                "predicate": said.predicate,
                "object": said.value,
                "valid_from": time(said.day),
                "period_end": time(said.period_end),
                "valid_to": time(said.until),
            }
            items.append(
                {"content": self.script.say(said.episode, claim), "id": said.episode, "at": time(30)}
            )
        self.memory.add_many(items)
        self.log += claims

    @rule(predicate=predicates, value=values, day=days)
    def add_at_any_time(self, predicate, value, day):
        self.say(Said(False, predicate, value, day))

    @rule(moves=st.lists(st.tuples(values, days), min_size=6, max_size=14))
    def add_a_long_history(self, moves):
        self.say(*(Said(False, "lives_in", value, day) for value, day in moves))

    @rule(predicate=predicates, value=values, day=days, length=st.integers(1, 6))
    def add_with_an_end(self, predicate, value, day, length):
        self.say(Said(False, predicate, value, day, until=day + length))

    @rule(stop=st.booleans(), predicate=predicates, value=values, day=days, length=st.integers(1, 8))
    def add_with_a_loose_date(self, stop, predicate, value, day, length):
        self.say(Said(stop, predicate, value, day, period_end=day + length))

    @rule(predicate=predicates, value=values, day=days)
    def stop(self, predicate, value, day):
        self.say(Said(True, predicate, value, day))

    @precondition(lambda self: any(said.episode for said in self.log))
    @rule(data=st.data())
    def forget(self, data):
        said = data.draw(st.sampled_from([said for said in self.log if said.episode]))
        self.memory.forget(said.episode)
        self.log.remove(said)

    def correctable(self):
        return [fact for fact in model_facts(self.log) if fact[1] != fact[2]]

    @precondition(lambda self: self.correctable())
    @rule(data=st.data(), value=values)
    def correct(self, data, value):
        first, start, end, claims = data.draw(st.sampled_from(self.correctable()))
        (fact,) = [
            each
            for each in self.memory.facts("Ana", first.predicate, as_of=time(start))
            if each.object == first.value
        ]
        self.memory.correct(fact.id, object=value)
        stated_end = any(claim.stop or claim.until for claim in claims)
        self.log = [said for said in self.log if said not in claims]
        self.log.append(Said(False, first.predicate, value, start, until=end if stated_end else None))

    @rule()
    def tick(self):
        self.now += timedelta(days=200)
        self.memory.decay_tick()

    @rule()
    def restart_the_client(self):
        self.memory.close()
        self.memory = self.open()

    @invariant()
    def facts_are_the_model_s(self):
        stored = self.memory.facts(include_history=True, include_archived=True)
        found = [
            (f.predicate, f.object, f.valid_from, f.valid_to)
            for f in stored
            if f.valid_from and not f.retracted
        ]
        expected = [
            (first.predicate, first.value, time(start), time(end))
            for first, start, end, _ in model_facts(self.log)
        ]
        assert sorted(found, key=str) == sorted(expected, key=str)

    @invariant()
    def search_works_here_and_next_door(self):
        here = self.memory.search(
            "Ana", kind="fact", include_history=True, include_archived=True, reinforce=False
        )
        assert here or not model_facts(self.log)
        assert [hit.text for hit in self.neighbour.search("figs", reinforce=False)] == ["Bo likes figs"]
        # A search that had to do without an index warns.
        assert self.caplog.messages == []


def test_the_store_follows_the_model(memory, script, caplog):
    memory.add_fact("Bo", "likes", "figs")
    quick = settings(
        max_examples=12,
        stateful_step_count=20,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Timelines(script, memory, caplog), settings=quick)
