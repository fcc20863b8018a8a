"""How a memory stands to the time that a query asks about."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta, timezone

from graphmem.search.candidates import DAY, Candidate, Candidates, EpisodeCandidate, FactCandidate
from graphmem.search.query import Query
from graphmem.search.scored import AnyScored, ScoredFact
from graphmem.text.dates import Period
from graphmem.text.periods import told_of

Span = tuple[float, float]
# Things are told after they happen, and planned shortly before.
TOLD_AFTER, TOLD_BEFORE = 7 * DAY, 2 * DAY
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Reading a text's dates is slow, and no match below these reaches the top by them.
_READ_FOR_DATES = 20


def add_timeliness(query: Query, rows: Iterable[AnyScored]) -> None:
    if not (period := query.period):
        return
    for place, row in enumerate(sorted(rows, key=lambda each: -each.own)):
        early, late = _misses(period, row.memory)
        near = math.exp(-max(early / TOLD_BEFORE, late / TOLD_AFTER, 0))
        tells = near < 1 and place < _READ_FOR_DATES and tells_of(period, row.memory)
        row.features["at_that_time"] = 1.0 if tells else near


def said_in(period: Period, memory: Candidate) -> bool:
    """For a fact, also having begun then."""
    early, late = _misses(period, memory)
    start, end = period.start.timestamp(), period.end.timestamp()
    return (early <= 0 and late < 0) or (isinstance(memory, FactCandidate) and start <= memory.start < end)


def tells_of(period: Period, memory: Candidate) -> bool:
    """Its "tomorrow" is the day after it was said. "This year" is too long to tell of yesterday."""
    zone = timezone(timedelta(seconds=_offset(period, memory)))
    told = told_of(memory.text, (_EPOCH + timedelta(seconds=memory.said_at)).astimezone(zone))
    longest = 2 * (period.end - period.start)
    return any(
        each.end - each.start <= longest
        and period.start <= each.start + (each.end - each.start) / 2 < period.end
        for each in told
    )


def asked_time(candidates: Candidates, facts: Iterable[ScoredFact]) -> tuple[Span | None, ScoredFact | None]:
    """The time that the query names, and the fact that names it in "before Graz"."""
    query = candidates.query
    if query.period:
        return (query.period.start.timestamp(), query.period.end.timestamp()), None
    if query.pivot:
        after, place = query.pivot
        named = [row for row in facts if candidates.named.get(row.memory.object_id, (0, 0))[0] >= place]
        if pivot := max(named, key=lambda row: (row.own, row.memory.said_at), default=None):
            fact = pivot.memory
            return ((fact.end, fact.end + 1) if after else (fact.start - 1, fact.start)), pivot
    return None, None


def held_then(candidates: Candidates, fact: FactCandidate, span: Span | None) -> bool:
    """Whether the query asks about another time, and it held then."""
    if fact.retracted:
        return False
    if span:
        return fact.start < span[1] and fact.end > span[0]
    return candidates.query.asks_history and fact.end <= candidates.moment


def _offset(period: Period, memory: Candidate) -> float:
    """A fact has no clock of its own, and takes the query's."""
    return memory.utc_offset if isinstance(memory, EpisodeCandidate) else _query_offset(period)


def _query_offset(period: Period) -> float:
    return (period.start.utcoffset() or period.end.utcoffset() or timedelta()).total_seconds()


def _misses(period: Period, memory: Candidate) -> tuple[float, float]:
    """How long before and after the period it was said. A date is read on its own speaker's clock."""
    by_calendar = period.start.time() == time()
    said_at = memory.said_at + by_calendar * (_offset(period, memory) - _query_offset(period))
    return period.start.timestamp() - said_at, said_at - period.end.timestamp()
