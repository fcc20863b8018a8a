"""Turning intervals into facts, so that ids, strength, pins and holds outlive a recomputation."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from graphmem.core.identity import new_fact_id
from graphmem.core.records import StoredFact
from graphmem.core.settings import Rules
from graphmem.core.strength import Strength
from graphmem.core.timeline import Interval
from graphmem.inputs import OPEN

_DISPUTED = 0.8


@dataclass(frozen=True, slots=True)
class Revision:
    """A fact after a change. `origins` are the stored facts that its claims belonged to."""

    fact: StoredFact
    before: StoredFact | None
    origins: list[StoredFact]
    interval: Interval
    newly_stated: bool

    @property
    def ended(self) -> bool:
        origin = self.before or next(iter(self.origins), None)
        return origin is not None and self.fact.valid_to < origin.valid_to

    @property
    def reopened(self) -> bool:
        return any(self.fact.valid_to > origin.valid_to for origin in self.origins)


@dataclass(frozen=True, slots=True)
class Reconciler:
    rules: Rules
    now: datetime
    names: Mapping[str, str]
    next_number: Callable[[], int]
    # Claims that were just stated, and facts that have just lost a source to erasure.
    stated: Collection[str] = field(default_factory=set)
    bereft: Collection[str] = field(default_factory=set)

    def revisions(self, stored: Mapping[str, StoredFact], intervals: Sequence[Interval]) -> list[Revision]:
        ordered = sorted(intervals, key=lambda each: (each.claims[0].seq, each.claims[0].part))
        inherited = _inheritance(ordered)
        return [self._revise(interval, inherited[index], stored) for index, interval in enumerate(ordered)]

    def _revise(self, interval: Interval, ids: list[str], stored: Mapping[str, StoredFact]) -> Revision:
        forebears = sorted(
            (stored[id] for id in ids if id in stored), key=lambda each: (each.position, each.id)
        )
        before = forebears[-1] if forebears else None
        pointed_at = dict.fromkeys(claim.fact for claim in interval.sources if claim.fact)
        origins = forebears or [stored[id] for id in pointed_at if id in stored]
        # An id with no stored fact is one whose edge was lost. Repair gives it back.
        id = before.id if before else ids[-1] if ids else new_fact_id(self.next_number())
        fact = derived(interval, id, self.names, self.rules)
        former = [id for each in forebears for id in (*(each.former_ids or ()), each.id) if id != fact.id]
        fact = replace(fact, state=self._state(fact, origins, interval), former_ids=former or None)
        newly_stated = any(claim.id in self.stated for claim in interval.sources)
        return Revision(fact, before, origins, interval, newly_stated)

    def _state(self, fact: StoredFact, origins: Sequence[StoredFact], interval: Interval) -> Strength:
        if not origins:
            return fact.state
        state = origins[-1].state
        for other in origins[:-1]:
            state = state.joined(other.state, self.rules.policy, self.now)
        importance = fact.state.stated_importance
        if not any(origin.id in self.bereft for origin in origins):
            importance = max(importance, state.stated_importance)
        elif any(state.strength_since == origin.confirmed_at for origin in origins):
            state = replace(state, strength_since=fact.confirmed_at)
        for claim in interval.sources:
            if claim.id in self.stated:
                state = state.said_again(claim.said_at)
        return replace(state, stated_importance=importance, usual_half_life=fact.state.usual_half_life)


def _inheritance(intervals: Sequence[Interval]) -> dict[int, list[str]]:
    """By interval, the ids that it takes over. Each goes to the latest interval that states its value."""
    heirs: dict[str, tuple[bool, datetime, int]] = {}
    for index, interval in enumerate(intervals):
        for claim in interval.claims:
            if claim.fact:
                rank = claim.kind == "assert", interval.position, index
                heirs[claim.fact] = max(rank, heirs.get(claim.fact, rank))
    inherited = defaultdict(list)
    for id, (_, _, index) in heirs.items():
        inherited[index].append(id)
    return inherited


def derived(interval: Interval, id: str, names: Mapping[str, str], rules: Rules) -> StoredFact:
    """The fact as its claims alone make it."""
    first, sources = interval.claims[0], interval.sources
    subject, predicate, object = names[first.subject_id], first.predicate or "", names[first.object_id]
    confirmed_at = max(claim.said_at for claim in sources)
    metadata = {key: value for claim in sources for key, value in json.loads(claim.metadata).items()}
    # One message that says a thing twice is one witness.
    witnesses = {claim.episode or claim.id: claim.confidence for claim in sources}
    doubt = math.prod(1 - confidence for confidence in witnesses.values())
    return StoredFact(
        id=id,
        subject=subject,
        predicate=predicate,
        object=object,
        scope=first.scope,
        subject_id=first.subject_id,
        object_id=first.object_id,
        text=rules.vocabulary.sentence(subject, predicate, object, first.scope),
        lane=first.lane or "",
        slots=first.slots,
        position=interval.position,
        valid_from=interval.start,
        utc_offset=first.utc_offset,
        valid_to=interval.end or OPEN,
        recorded_at=min(claim.recorded_at for claim in sources),
        confirmed_at=confirmed_at,
        retracted=first.retraction is not None,
        successor=interval.successor,
        quote=next((claim.quote for claim in sources if claim.episode), None),
        category=first.category,
        evidence=(1 - doubt) * (_DISPUTED if interval.disputed else 1),
        episode_ids=list(dict.fromkeys(claim.episode for claim in sources if claim.episode)),
        metadata=json.dumps(metadata, ensure_ascii=False),
        tags=list(dict.fromkeys(" ".join(claim.tags) for claim in sources if claim.tags)),
        state=Strength(
            strength_since=confirmed_at,
            stated_importance=max(claim.importance for claim in sources),
            usual_half_life=rules.usual_half_life([subject, object], [predicate]),
        ),
    )
