"""The rules of time: a lane's intervals as a pure function of the claims that reach it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from graphmem.core.claims import LoggedClaim
from graphmem.core.vocabulary import Rule

# A value that displaces one said this recently was disputed, not simply changed.
_DISPUTE = timedelta(days=1)

Value = frozenset[str] | tuple[str, str]
Position = tuple[datetime, int, int]


@dataclass(slots=True)
class Interval:
    """One fact: its claims in order of effect, the first of which names it."""

    claims: list[LoggedClaim]
    start: datetime | None
    end: datetime | None = None
    # The claim that stated the value which took over.
    successor: str | None = None
    disputed: bool = False

    @property
    def position(self) -> datetime:
        return self.start or self.end or self.claims[0].valid_from

    @property
    def sources(self) -> list[LoggedClaim]:
        """The claims that state it: its assertions, or for an end with no start its stops."""
        return [claim for claim in self.claims if claim.kind == "assert"] or self.claims


def intervals(lane: str, claims: Iterable[LoggedClaim], rule: Rule) -> list[Interval]:
    """`claims` are the lane's own, and any others that may reach it."""
    ordered = sorted(claims, key=lambda claim: claim.order)
    own = [claim for claim in ordered if claim.lane == lane]
    if not own:
        return []
    if not own[0].on_timeline:
        return _beside(own)
    return _Timeline(lane, [claim for claim in ordered if claim.on_timeline], rule).sweep()


def precedes(assertion: LoggedClaim, stop: LoggedClaim, rule: Rule) -> bool:
    """Whether the assertion gives the stop a start."""
    return (
        assertion.kind == "assert"
        and not assertion.retraction
        and assertion.predicate == stop.predicate
        and value_of(assertion, rule) == value_of(stop, rule)
        and stop.scope_key in ("", assertion.scope_key)
        and assertion.order < (stop.latest, stop.seq, stop.part)
    )


def value_of(claim: LoggedClaim, rule: Rule) -> Value:
    sides = claim.subject_id, claim.object_id
    return frozenset(sides) if rule.symmetric else sides


def _beside(claims: list[LoggedClaim]) -> list[Interval]:
    stating = [claim for claim in claims if claim.kind == "assert"] or claims
    first = stating[0]
    claims = [first, *(claim for claim in claims if claim is not first)]
    start = None if first.undated or first.kind != "assert" else first.valid_from
    if first.retraction:
        # It was never true, so it is an empty interval.
        return [Interval(claims, start, first.valid_from, successor=first.retraction)]
    return [Interval(claims, start, first.valid_to or first.valid_from, successor=first.part_of)]


class _Timeline:
    """At any time a lane holds at most one value, so one pass in order of effect finds its intervals."""

    def __init__(self, lane: str, claims: Sequence[LoggedClaim], rule: Rule) -> None:
        self._lane, self._claims, self._rule = lane, claims, rule
        self._found: list[Interval] = []
        self._closed_by: dict[str, Interval] = {}
        # The interval that was opened last, and when its value was last asserted.
        self._last: Interval | None = None
        self._asserted_at: datetime | None = None

    def sweep(self) -> list[Interval]:
        positions = {claim.id: self._position(index) for index, claim in enumerate(self._claims)}
        ends: dict[tuple[object, ...], list[LoggedClaim]] = defaultdict(list)
        for claim in sorted(self._claims, key=lambda claim: positions[claim.id]):
            position = positions[claim.id]
            strand = claim.predicate, claim.scope_key, value_of(claim, self._rule)
            if claim.kind == "end":
                ends[strand].append(claim)
            if claim.kind == "assert" and (end := _overruling(ends[strand], position)):
                self._overruled(claim, end, position[0])
            else:
                self._apply(claim, position[0])
        return self._found

    def _states(self, claim: LoggedClaim) -> bool:
        return claim.kind == "assert" and claim.lane == self._lane

    def _ends(self, claim: LoggedClaim, held: LoggedClaim) -> bool:
        """Whether `claim` ends the value that `held` asserts."""
        rule = self._rule
        same_value = value_of(claim, rule) == value_of(held, rule)
        same_slot = not set(claim.slots).isdisjoint(held.slots)
        if claim.kind == "end":
            return same_value and same_slot
        if claim.kind == "assert":
            opposed = claim.predicate in rule.opposites and claim.scope_key == held.scope_key
            return opposed if same_value else rule.one and same_slot
        if not claim.object_id:
            return rule.one and same_slot
        return (
            same_value
            and claim.predicate in (None, held.predicate)
            and claim.scope_key in ("", held.scope_key)
        )

    def _position(self, index: int) -> Position:
        """A loose date takes effect at its period's start, or at its end if a conflict falls inside it."""
        claim = self._claims[index]
        if claim.period_end is None or claim.kind == "end":
            return claim.order
        first = bisect_left(self._claims, claim.valid_from, key=lambda other: other.valid_from)
        last = bisect_left(self._claims, claim.period_end, key=lambda other: other.valid_from)
        for other in self._claims[first:last]:
            inside = other.latest <= claim.period_end and (
                (other.valid_from, other.period_end) != (claim.valid_from, claim.period_end)
            )
            if inside and other.kind != "end" and self._conflict(claim, other):
                return claim.period_end, claim.seq, claim.part
        return claim.order

    def _conflict(self, one: LoggedClaim, other: LoggedClaim) -> bool:
        return (self._states(one) and self._ends(other, one)) or (
            self._states(other) and self._ends(one, other)
        )

    def _apply(self, claim: LoggedClaim, at: datetime) -> None:
        last = self._last
        holds = last is not None and (last.end is None or at < last.end)
        disputed = False
        if last and self._ends(claim, last.claims[0]):
            if holds:
                last.end = at
                self._closed_by[claim.id] = last
                if claim.kind != "assert" and claim.lane == self._lane and claim.object_id:
                    last.claims.append(claim)
                disputed = at - (self._asserted_at or at) < _DISPUTE
                holds = False
            if last.end == at:
                last.successor = last.successor or (claim.id if claim.kind == "assert" else claim.part_of)
        if not self._states(claim):
            return
        if last is None or not holds:
            last = self._last = Interval([], at, disputed=disputed)
            self._found.append(last)
        last.claims.append(claim)
        self._asserted_at = at
        last.end = claim.valid_to or last.end

    def _overruled(self, claim: LoggedClaim, end: LoggedClaim, at: datetime) -> None:
        """What an `end` overrules stays a source of the fact that it ended, and has no other effect."""
        if claim.lane != self._lane:
            return
        if end.id in self._closed_by:
            self._closed_by[end.id].claims.append(claim)
        else:
            self._closed_by[end.id] = Interval([claim, end], at, at)
            self._found.append(self._closed_by[end.id])


def _overruling(ends: list[LoggedClaim], position: Position) -> LoggedClaim | None:
    # Positions only grow, so an end that is passed can be dropped.
    while ends and (ends[0].latest, ends[0].seq, ends[0].part) < position:
        ends.pop(0)
    return ends[0] if ends else None
