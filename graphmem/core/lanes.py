"""Which claims reach which lane. All of this is pure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim, placed
from graphmem.core.timeline import Interval, intervals, precedes
from graphmem.core.vocabulary import Rule, Vocabulary


def is_mutual(rule: Rule) -> bool:
    """A symmetric one-value predicate, such as married_to: its facts depend on the slots of both sides."""
    return rule.one and rule.symmetric


def can_be_alone(claim: LoggedClaim) -> bool:
    return claim.kind == "stop" and claim.names_a_value and not claim.retraction


class ClaimIndex:
    """Claims by lane, by pair of entities and by slot."""

    def __init__(self, claims: Iterable[LoggedClaim], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.lanes: dict[str, list[LoggedClaim]] = defaultdict(list)
        self.pairs: dict[str | None, list[LoggedClaim]] = defaultdict(list)
        self.slots: dict[str, list[LoggedClaim]] = defaultdict(list)
        for claim in claims:
            if claim.lane:
                self.lanes[claim.lane].append(claim)
            if claim.object_id:
                self.pairs[claim.pair].append(claim)
            for slot in claim.slots:
                self.slots[slot].append(claim)

    def reaching(self, own: Sequence[LoggedClaim]) -> list[LoggedClaim]:
        """A lane's own claims, and those in this index that may end its values."""
        if not own or not own[0].on_timeline:
            return list(own)
        others = [claim for pair in {each.pair for each in own} for claim in self.pairs.get(pair, ())]
        if is_mutual(self._vocabulary.rule(own[0].predicate or "")):
            others += [claim for slot in own[0].slots for claim in self.slots.get(slot, ())]
        return list({claim.id: claim for claim in (*others, *own)}.values())

    def settled(self, stop: LoggedClaim) -> LoggedClaim:
        """The stop, beside the timeline unless this index holds an assertion for it to end."""
        if not can_be_alone(stop):
            return stop
        rule = self._vocabulary.rule(stop.predicate or "")
        alone = not any(precedes(claim, stop, rule) for claim in self.pairs.get(stop.pair, ()))
        return placed(replace(stop, alone=alone or None), rule, stop.subject_id, stop.object_id)


def settled(claims: Sequence[LoggedClaim], vocabulary: Vocabulary) -> list[LoggedClaim]:
    index = ClaimIndex(claims, vocabulary)
    return [index.settled(claim) for claim in claims]


def every_interval(claims: Sequence[LoggedClaim], vocabulary: Vocabulary) -> Iterator[Interval]:
    """The facts of a whole set of placed and settled claims."""
    index = ClaimIndex(claims, vocabulary)
    for lane, own in index.lanes.items():
        yield from intervals(lane, index.reaching(own), vocabulary.rule(own[0].predicate or ""))
