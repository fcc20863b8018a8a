"""When a statement says that something began or ends. The network gives the tense, and the words the date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from graphmem.text.dates import Period, period, time_spans
from graphmem_extraction.stages import Span, Timing, overlap

# How long "I have a cold" holds, and the least that "today" does.
_BRIEF, _BRIEFEST = timedelta(days=7), timedelta(days=2)
_CLOSING = ("until", "till", "til", "to", "through", "thru")
# After these, a time is not when anything began.
_OTHER = ("before", "by", "of", "for", "due")


@dataclass(frozen=True, slots=True)
class Time:
    span: Span
    words: str
    preposition: str


def times(text: str, span: Span, values: Sequence[Span]) -> Iterator[Time]:
    """Those of the statement at `span`. A value is not its own time."""
    said = text[slice(*span)]
    for start, end in time_spans(said):
        where = span[0] + start, span[0] + end
        before = re.search(r"(?:as of|\w+)(?=(?: the)? $)", said[max(0, start - 20) : start].lower())
        if not any(overlap(where, value) for value in values):
            yield Time(where, said[start:end].lower(), before.group() if before else "")


def interval(found: Sequence[Time], now: datetime, *, plan: bool = False, over: bool = False) -> Timing:
    """Only a `plan` begins after `now`, and only what is not `over` ends after it."""
    timing = Timing()
    for time in found:
        timing = _with(timing, time, now, plan, over)
    backwards = timing.valid_from and timing.valid_to and timing.valid_to < timing.valid_from
    return Timing() if backwards else timing


def _with(timing: Timing, time: Time, now: datetime, plan: bool, over: bool) -> Timing:
    if time.preposition == "for" and (lasted := period(f"{time.words} ago", now, ahead=False)):
        return timing if plan or over else replace(timing, valid_from=lasted.start, period_end=now)
    closing = time.preposition in _CLOSING
    named = period(time.words, now, ahead=plan or (closing and not over))
    if named is None or time.preposition in _OTHER:
        return timing
    if closing:
        end = _closes(named, time)
        # "Moved it to Monday" ends nothing.
        sound = (end <= now) == over and (time.preposition != "to" or timing.valid_from)
        return replace(timing, valid_to=end) if sound else timing
    if time.preposition == "since":
        return replace(timing, valid_from=named.start, period_end=now) if named.start <= now else timing
    if named.start > now:
        return replace(timing, valid_from=named.start) if plan else timing
    if now < named.end and not re.search(r"\d", time.words):
        # "Today" and "this week" happened by now at the latest, and that is all that is sure.
        return timing
    return replace(timing, valid_from=named.start, period_end=min(named.end, now))


def _closes(named: Period, time: Time) -> datetime:
    """ "Until March" ends as March begins; "through March" and "until Friday" include it."""
    inclusive = time.preposition in ("through", "thru") or (named.end - named.start).days <= 1
    return named.end if inclusive else named.start


def passes(found: Sequence[Time], now: datetime) -> datetime | None:
    """When a trip or a cold is over: with its period, or else after a week."""
    if now.year >= 9000:
        return None
    ends = []
    for time in found:
        if time.preposition == "for" and (lasted := period(f"{time.words} ago", now, ahead=False)):
            ends.append(now + (now - lasted.start))
        elif time.preposition != "since" and (named := period(time.words, now, ahead=True)):
            ends.append(named.end)
    return max(max((end for end in ends if end > now), default=now + _BRIEF), now + _BRIEFEST)
