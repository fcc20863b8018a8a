"""Where things stand in the page's pictures. The templates draw them, and so escape their text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from graphmem import Fact
from graphmem.analysis.forgetting_curve import ForgettingCurve, Point

_NEIGHBOURS = 14
_ROW = 52
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_TICKS = 4


def holds(fact: Fact, moment: datetime) -> bool:
    """One with an unknown start is not known to hold at any time."""
    return bool(fact.valid_from and fact.valid_from <= moment and moment < (fact.valid_to or _LATEST))


@dataclass(frozen=True)
class Neighbour:
    fact: Fact
    name: str
    outgoing: bool
    x: float
    y: float
    # Its label stands to the left.
    left: bool
    path: str


@dataclass(frozen=True)
class Neighbourhood:
    width: int
    height: int
    x: float
    y: float
    neighbours: list[Neighbour]
    left_out: int


def neighbourhoods(name: str, facts: Sequence[Fact]) -> dict[str, Neighbourhood]:
    """The strongest facts, on both sides of the name and, for a phone, under it."""
    shown = sorted(facts, key=lambda fact: -fact.strength)[:_NEIGHBOURS]
    if not shown:
        return {}

    def neighbour(fact: Fact, x: float, y: float, left: bool, path: str) -> Neighbour:
        outgoing = fact.subject == name
        return Neighbour(fact, fact.object if outgoing else fact.subject, outgoing, x, y, left, path)

    height = max(3, (len(shown) + 1) // 2) * _ROW + 16
    middle, wide = height / 2, []
    for side, column in ((1, shown[::2]), (-1, shown[1::2])):
        for row, fact in enumerate(column):
            y = middle + (row - (len(column) - 1) / 2) * _ROW
            x = 420 + side * (215 - abs(y - middle) ** 2 / 600)
            bend = (420 + x) / 2 + side * 20
            wide.append(neighbour(fact, x, y, side < 0, f"M420 {middle} C{bend} {middle} {bend} {y} {x} {y}"))
    rows = zip(shown, range(84, 10_000, _ROW), strict=False)
    narrow = [neighbour(fact, 104, y, False, f"M30 24 C30 {y} 40 {y} 104 {y}") for fact, y in rows]
    left_out = len(facts) - len(shown)
    return {
        "wide": Neighbourhood(840, height, 420, middle, wide, left_out),
        "narrow": Neighbourhood(330, len(shown) * _ROW + 60, 30, 24, narrow, left_out),
    }


@dataclass(frozen=True)
class Axis:
    """Times as percentages of a picture's width."""

    start: datetime
    end: datetime

    def __call__(self, moment: datetime) -> float:
        share = (moment - self.start) / max(self.end - self.start, timedelta(seconds=1))
        return round(100 * min(1.0, max(0.0, share)), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        span = self.end - self.start
        times = (self.start + span * ((step + 0.5) / _TICKS) for step in range(_TICKS))
        long = span > timedelta(days=150)
        return [(self(t), f"{t:%b} {t.year}" if long else f"{t.day} {t:%b}") for t in times]


@dataclass(frozen=True)
class Bar:
    fact: Fact
    name: str
    start: float
    end: float
    holds: bool


@dataclass(frozen=True)
class Timeline:
    axis: Axis
    marker: float
    # By predicate, scope and whether the entity is the subject.
    slots: dict[tuple[str, str | None, bool], list[Bar]]


def timeline(name: str, facts: Sequence[Fact], moment: datetime) -> Timeline:
    times = [moment, *(time for fact in facts for time in (fact.valid_from, fact.valid_to) if time)]
    first, last = min(times), max(times)
    margin = max((last - first) / 16, timedelta(days=2))
    axis = Axis(first - min(margin, first - _EARLIEST), last + min(margin, _LATEST - last))
    slots = defaultdict(list)
    for fact in sorted(facts, key=lambda each: each.valid_from or _EARLIEST):
        outgoing = fact.subject == name
        span = axis(fact.valid_from or _EARLIEST), axis(fact.valid_to or _LATEST)
        bar = Bar(fact, fact.object if outgoing else fact.subject, *span, holds(fact, moment))
        slots[fact.predicate, fact.scope, outgoing].append(bar)
    return Timeline(axis, axis(moment), dict(sorted(slots.items(), key=lambda slot: -len(slot[1]))))


@dataclass(frozen=True)
class Curve:
    """In a square of 100, with full strength at the top."""

    axis: Axis
    past: str
    ahead: str
    now: float
    changes: list[tuple[float, float, str, datetime]]
    threshold: float
    half_life_days: float
    # When it would fall below the archive's threshold, if that is within the picture.
    faded_at: datetime | None


def curve(numbers: ForgettingCurve) -> Curve:
    axis = Axis(numbers.past[0][0], numbers.ahead[-1][0])

    def height(strength: float) -> float:
        return round(100 * (1 - strength), 2)

    def line(points: Sequence[Point]) -> str:
        return " ".join(f"{axis(time)},{height(strength)}" for time, strength in points)

    return Curve(
        axis,
        line(numbers.past),
        line(numbers.ahead),
        axis(numbers.ahead[0][0]),
        [(axis(time), height(strength), cause, time) for time, strength, cause in numbers.changes],
        height(numbers.archive_below),
        numbers.half_life_days,
        next((time for time, strength in numbers.ahead if strength < numbers.archive_below), None),
    )
