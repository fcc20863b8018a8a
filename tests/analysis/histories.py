"""Seeded random lives: backdated, loosely dated, scoped, ended, retracted, renamed and archived facts."""

import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import get_args

from graphmem import Claim, ConflictError, Extraction, InvalidInputError, Policy, Schema
from graphmem.core.vocabulary import Category

PEOPLE = ("Ana", "Ana", "Ana", "Zoë", "Bo")
THINGS = ("Elm", "Fir", "the Oak")
PREDICATES = ("lives_in", "lives_in", "uses", "likes", "dislikes", "married_to", "employs", "plan", "code_is")
SCHEMA = Schema(predicates={"plan": "one", "uses": {"opposite": "avoids"}})
POLICIES = (
    {"curve": "exponential", "confidence_half_life_days": 40},
    {"curve": "linear"},
    {"curve": "stretched"},
    {"curve": "fsrs", "archive_below": 0.5},
    {"curve": "custom", "curve_points": ((0.5, 0.9), (2, 0.05))},
)
DAYS_A_STEP = 2


class History:
    """It is its memory's clock and extractor too. The last step was yesterday, and the last tick midway."""

    name = "history"

    def __init__(self, seed, steps):
        self.random, self.steps = random.Random(seed), steps
        self.settings = {
            "schema": SCHEMA,
            "policy": Policy(half_life_days=25, **POLICIES[seed % len(POLICIES)]),
        }
        self.today = datetime.now(UTC).replace(microsecond=0)
        self.then, self.times, self.claims = None, [], {}

    def clock(self):
        return self.then or datetime.now(UTC)

    def extract(self, messages, context):
        return [Extraction(claims=self.claims.get(message.text, ())) for message in messages]

    def live(self, memory):
        self.memory = memory
        actions = [self.say] * 9 + [self.stop] * 4 + [self.state] * 3 + [self.amend] * 4 + [self.use] * 2
        actions += [self.note, self.follow] * 2
        for step in range(self.steps):
            self.then = self.today - timedelta(days=1 + DAYS_A_STEP * (self.steps - 1 - step))
            self.times.append(self.then)
            # A random change may be impossible, such as an end before the start.
            with suppress(InvalidInputError, ConflictError):
                (self.random.choice(actions) if step > 3 else self.say)()
            if step == self.steps * 3 // 4:
                memory.alias(*self.random.choice([("Elm", "FIR"), ("Zoë", "Bo"), ("Oak", "Elm")]))
                memory.decay_tick()
        self.then = None

    def sometimes(self, share, *values):
        return self.random.choice(values) if self.random.random() < share else None

    def day(self, earliest, latest):
        """On the steps' own grid, so that times often tie."""
        return self.then + timedelta(days=DAYS_A_STEP * self.random.randint(earliest, latest))

    def triple(self):
        subject, predicate, object = map(self.random.choice, (PEOPLE, PREDICATES, THINGS))
        if predicate == "married_to":
            subject, object = self.random.sample(("Ana", "Zoë", "Bo", "Cy"), 2)
        if predicate == "employs":
            subject, object = object, subject
        scope = self.sometimes(0.5 if predicate == "uses" else 0.1, "work", "home")
        return {"subject": subject, "predicate": predicate, "object": object, "scope": scope}

    def known_triple(self):
        fact = self.any_fact()
        return {name: getattr(fact, name) for name in ("subject", "predicate", "object", "scope")}

    def any_fact(self):
        return self.random.choice(self.memory.facts(include_history=True, include_archived=True))

    def dates(self):
        start = self.sometimes(0.6, self.day(-10, 2))
        loose = start and self.sometimes(0.4, start + timedelta(days=DAYS_A_STEP * 5))
        return {"valid_from": start, "period_end": loose}

    def tell(self, **claim):
        words = " ".join(filter(None, (claim["subject"], claim["predicate"], claim["object"])))
        opening = f"😀 Note {len(self.claims)}: "
        text = f"{opening}{words}, you know."
        span = self.sometimes(0.8, (len(opening), len(opening) + len(words)))
        claim |= {
            "confidence": self.random.choice((0.4, 0.7, 0.9)),
            "importance": self.sometimes(0.3, 0.2, 0.9),
            "quote": self.sometimes(0.5, (len(opening), len(text))),
            "category": self.sometimes(0.6, *get_args(Category)),
        }
        self.claims[text] = (Claim(**claim, span=span),)
        self.memory.add(text)

    def say(self):
        extra = {"valid_to": self.sometimes(0.15, self.day(3, 30)), "past": self.random.random() < 0.1}
        self.tell(**self.triple(), **self.dates(), **extra, replaces=self.sometimes(0.15, *THINGS))

    def stop(self):
        triple = self.known_triple() if self.random.random() < 0.85 else self.triple()
        left_out = self.sometimes(0.5, "predicate", "object", "scope")
        kind = "stop" if left_out or self.random.random() < 0.8 else "retract"
        self.tell(**triple | ({left_out: None} if left_out else {}), **self.dates(), kind=kind)

    def note(self):
        self.tell(subject="Ana", predicate="noted", object=f"thought number {len(self.claims)}")

    def follow(self):
        self.tell(**self.known_triple(), kind="follow")

    def state(self):
        self.memory.add_fact(**self.triple(), valid_from=self.sometimes(0.7, self.day(-20, 20)))

    def amend(self):
        memory, id = self.memory, self.any_fact().id
        self.random.choice(
            [
                lambda: memory.end_fact(id, at=self.day(-3, 3)),
                lambda: memory.weaken(id, "outdated"),
                lambda: memory.weaken(id, "wrong"),
                lambda: memory.correct(id, valid_from=self.day(-8, 0)),
            ]
        )()

    def use(self):
        memory, id = self.memory, self.any_fact().id
        self.random.choice(
            [memory.access, memory.access, memory.pin, lambda id: memory.weaken(id, "unhelpful")]
        )(id)
