"""The time that a query names, or that a message tells of."""

import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from dateutil.parser import parserinfo

from graphmem.inputs import OPEN
from graphmem.text.dates import Period, period, time_spans

DAWN = datetime(1, 1, 1, tzinfo=UTC)
_DURATION = re.compile(r"\b(?:minute|hour|day|week|fortnight|month|year|decade)s?$")
# A stretch that ends now: "the last 3 days", "the past week". "Last week" alone is the calendar's.
_ROLLING = re.compile(
    r"\b(?:(?:the|this) )?(?:last|past) ((?:\d{1,3}|[a-z]+(?: of)?) (?:minute|hour|day|week|month|year)s)\b"
    r"|\b(?:(?:in|over|during|within|from) the last|past) (hour|day|week|fortnight|month|year)\b(?! of)"
)
_DAY_BEFORE = re.compile(r"\b(?:the )?day before yesterday\b")
# Its words mean another day each time that they are said, so a text that shares them is no match.
_RELATIVE = re.compile(r"\b(?:ago|back|last|past|this|next|other|yesterday|today|tonight|tomorrow)\b")
_MONTHS = [names[-1].lower() for names in parserinfo.MONTHS]
_ORDINALS = {1: "st", 2: "nd", 3: "rd"}
_WEEK_DAYS, _SEASON_DAYS = 8, 93


class NamedTime(NamedTuple):
    period: Period
    # The query without the words that name it, and without only those that are relative to now.
    rest: str
    matchable: str


def named_time(text: str, now: datetime, *, ahead: bool) -> NamedTime | None:
    """From the first time that the query names to the last. Days are those of `now`'s zone."""
    lower = re.sub(r"(?<=[a-z]),\s*(?=\d{4})", " ", text.lower())
    lower = _DAY_BEFORE.sub("2 days ago", lower)
    found = dict(_rolling(lower, now))
    found |= _dated(_without(lower, list(found)), now, ahead)
    if not found:
        return None
    start, end = min(each.start for each in found.values()), max(each.end for each in found.values())
    relative = [span for span in found if _RELATIVE.search(lower, *span)]
    return NamedTime(Period(start, end), _without(lower, list(found)), _without(lower, relative))


def told_of(text: str, said_at: datetime) -> Iterator[Period]:
    """The times that a message speaks of. "On Friday" may be the last one or the next."""
    for start, end in time_spans(text):
        readings = (period(text[start:end], said_at, ahead=ahead) for ahead in (False, True))
        yield from filter(None, readings)


def spellings(named: Period) -> list[str]:
    """The words by which a message may give a date in this period, if it is a few months at most."""
    count = math.ceil((named.end - named.start) / timedelta(days=1))
    days = [
        named.start + timedelta(days=each) for each in range(max(1, count) if count <= _SEASON_DAYS else 0)
    ]
    if len(days) > _WEEK_DAYS:
        return list(dict.fromkeys(_MONTHS[day.month - 1] for day in days))
    found = []
    for day in days:
        month, number = _MONTHS[day.month - 1], day.day
        ordinal = f"{number}{'th' if number in (11, 12, 13) else _ORDINALS.get(number % 10, 'th')}"
        found += [ordinal, f"{day.month:02} {number:02}", f"{number} of {month}"]
        found += [each for name in (month, month[:3]) for each in (f"{number} {name}", f"{name} {number}")]
    return found


def _rolling(text: str, now: datetime) -> Iterator[tuple[tuple[int, int], Period]]:
    for match in _ROLLING.finditer(text):
        length = match[1] or f"1 {match[2]}"
        if since := period(f"{length} ago", now, ahead=False):
            in_hours = "hour" in length or "minute" in length
            yield (
                match.span(),
                Period(since.start if in_hours else _day_of(since.start).start, _day_of(now).end),
            )


def _dated(text: str, now: datetime, ahead: bool) -> Iterator[tuple[tuple[int, int], Period]]:
    """ "Before" and "since" leave one side open."""
    for start, end in time_spans(text):
        before, said = text[:start].split()[-2:], text[start:end]
        # "The author of 1984" names a book, and "for two years" no date.
        lasts = said.isdigit() or (_DURATION.search(said) and not _RELATIVE.search(said))
        if (before[-1:] == ["for"] and lasts) or (
            before[-1:] == ["of"] and before[0] != "as" and said.isdigit()
        ):
            continue
        if not (named := period(said, now, ahead=ahead)):
            continue
        if said.endswith((" ago", " back")):
            named = _around(named, in_days="day" in said)
        if before[-1:] in (["before"], ["until"]) and not {"week", "day", "month"} & {before[0]}:
            named = Period(DAWN, named.start)
        elif before[-1:] in (["after"], ["since"]):
            named = Period(named.start, OPEN)
        yield (start, end), named


def _around(ago: Period, *, in_days: bool) -> Period:
    """ "3 days ago" is one day of the calendar, and "3 weeks ago" the week around that moment."""
    if in_days:
        return _day_of(ago.start)
    half = min((ago.end - ago.start) / 2, ago.start - DAWN)
    return Period(ago.start - half, ago.end - half)


def _day_of(moment: datetime) -> Period:
    return period("today", moment, ahead=False) or Period(moment, moment)


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    """With spaces in their place, so that the other words stay where they are."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
