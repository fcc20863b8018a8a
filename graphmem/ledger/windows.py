"""Recomputing only the stretch of a lane that a change can affect.

A window runs from a few facts before the change to a few after it. Where a value starts, and no loose date
spans that moment, what follows does not depend on what came before. A window is used only if such moments
shield both of its edges from the change, and otherwise it is widened.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from graphmem.core.claims import LoggedClaim
from graphmem.core.lanes import ClaimIndex
from graphmem.core.properties import time
from graphmem.core.timeline import Interval, intervals
from graphmem.inputs import OPEN
from graphmem.store.connection import Row
from graphmem.store.space import View

EARLIEST = datetime.min.replace(tzinfo=UTC)
_FIRST_MARGIN = 3


@dataclass(slots=True)
class Stretch:
    """The part of a lane that changed claims touch. An unstored lane has nothing to load."""

    predicate: str
    first: datetime
    last: datetime
    unstored: bool = False


@dataclass(slots=True)
class Recomputed:
    """What the stretches held, what they hold now, and the claims that were read for that."""

    fact_ids: list[str] = field(default_factory=list)
    intervals: list[Interval] = field(default_factory=list)
    claims: dict[str, LoggedClaim] = field(default_factory=dict)


def recompute(
    view: View, stretches: Mapping[str, Stretch], known: Iterable[LoggedClaim], stale: Iterable[str]
) -> Recomputed:
    """`known` claims are used as given, and stored ones with `stale` ids are left out."""
    windows = _Windows(view, list(known), set(stale))
    for lane, stretch in stretches.items():
        if stretch.unstored:
            windows.compute(lane, stretch, EARLIEST, OPEN, [], [])
    left = {lane: stretch for lane, stretch in stretches.items() if not stretch.unstored}
    margin = _FIRST_MARGIN
    while left:
        for row in windows.read(left, margin):
            lane, claims = row["lane"], [LoggedClaim.of(each) for each in row["claims"]]
            facts = [(id, time(position)) for id, position in row["facts"]]
            if windows.compute(lane, left[lane], time(row["floor"]), time(row["ceiling"]), claims, facts):
                del left[lane]
        margin *= 8
    return windows.result


class _Windows:
    def __init__(self, view: View, known: Sequence[LoggedClaim], stale: set[str]) -> None:
        self._view, self._vocabulary = view, view.rules.vocabulary
        self._known = ClaimIndex(known, self._vocabulary)
        self._stale = stale | {claim.id for claim in known}
        self.result = Recomputed()

    def read(self, stretches: Mapping[str, Stretch], margin: int) -> list[Row]:
        windows = [
            {
                "lane": lane,
                "first": stretch.first,
                "last": stretch.last,
                "pairs": list({claim.pair for claim in self._known.lanes.get(lane, ())}),
            }
            for lane, stretch in stretches.items()
        ]
        return self._view.run(
            "store/read_windows", windows=windows, margin=margin, earliest=EARLIEST, latest=OPEN
        )

    def compute(
        self,
        lane: str,
        stretch: Stretch,
        floor: datetime,
        ceiling: datetime,
        stored: Sequence[LoggedClaim],
        facts: Sequence[tuple[str, datetime]],
    ) -> bool:
        """Add the window's outcome to the result, unless the window is too narrow."""
        fresh = [claim for claim in stored if claim.id not in self._stale]
        own = [claim for claim in fresh if claim.lane == lane] + self._known.lanes.get(lane, [])
        reaching = {claim.id: claim for claim in (*fresh, *self._known.reaching(own))}
        claims = [
            claim for claim in reaching.values() if claim.latest >= floor and claim.valid_from <= ceiling
        ]
        found = intervals(lane, claims, self._vocabulary.rule(stretch.predicate))
        cuts = {start for _, start in facts} & {interval.position for interval in found}
        if not _shielded(stretch, floor, ceiling, cuts, [*stored, *claims]):
            return False

        def inside(position: datetime) -> bool:
            return (floor < position or floor == EARLIEST) and position < ceiling

        self.result.fact_ids += [id for id, position in facts if inside(position)]
        self.result.intervals += [interval for interval in found if inside(interval.position)]
        self.result.claims |= {claim.id: claim for claim in own}
        return True


def _shielded(
    stretch: Stretch, floor: datetime, ceiling: datetime, cuts: set[datetime], claims: Sequence[LoggedClaim]
) -> bool:
    periods = [claim for claim in claims if claim.period_end]

    def clean(moment: datetime) -> bool:
        return not any(claim.valid_from <= moment <= claim.latest for claim in periods)

    below = floor == EARLIEST or (
        clean(floor) and any(floor < cut < stretch.first and clean(cut) for cut in cuts)
    )
    above = ceiling == OPEN or (
        clean(ceiling) and any(stretch.last < cut < ceiling and clean(cut) for cut in cuts)
    )
    return below and above
