"""Time expressions: where they stand in a sentence, and the period that they name."""

import re
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta, weekday

_WORDS = tomllib.loads(files(__package__).joinpath("dates.toml").read_text("utf-8"))
_COUNTS = {word.replace("_", " "): count for word, count in _WORDS["counts"].items()}
_SEASONS: dict[str, int] = _WORDS["seasons"]
_CALENDAR = parser.parserinfo()

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_UNIT = r"(?:minute|hour|day|week|fortnight|month|year|decade)"
_SEASON = "(?:" + "|".join(_SEASONS) + ")"
_PART = r"(?:morning|afternoon|evening|night)"
_COUNT = r"(?:\d{1,3}|" + "|".join(sorted(_COUNTS, key=len, reverse=True)) + ")"
_CLOCK = r"(?:\d{1,2}(?:[:.]\d\d)? ?[ap]m|\d{1,2}:\d\d|noon|midnight)"
_AFTER_PREPOSITION = "(?:" + "|".join(f"(?<=\\b{p} )" for p in _WORDS["prepositions"].split()) + ")"
_ROUGHLY = r"(?:(?:about|around|early|late|mid|the (?:end|start|beginning) of)[ -])?"
_DATE = rf"""(?:{WEEKDAY},? )?(?:{MONTH}\.? (?:the )?{DAY}|(?:the )?{DAY} (?:of )?{MONTH})(?:,? {_YEAR})?"""
_FORMS = (
    rf"{_YEAR}-\d\d-\d\d|\d\d?/\d\d?/{_YEAR}",
    rf"{_DATE}(?: at {_CLOCK})?",
    rf"{_ROUGHLY}(?:{MONTH}|{_SEASON}) (?:of )?(?:{_YEAR}|(?:last|this|next) year)",
    rf"(?:(?:about|around|over|almost|nearly) )?(?:{_COUNT} )?{_UNIT}s? (?:ago|back(?! to)|from now)",
    r"a while (?:ago|back)",
    rf"(?:earlier |later )?(?:last|this past|this|next) "
    rf"(?:week|fortnight|month|year|weekend|quarter|{_PART}|{WEEKDAY}|{_SEASON}|{MONTH})",
    rf"(?:yesterday|today|tomorrow)(?: {_PART})?|tonight|the other day|(?:over|at) the weekend",
    rf"(?:every (?:other )?)?{WEEKDAY}s?(?: {_PART}s?)?(?: at (?:{_CLOCK}|\d\d?))?",
    r"(?<=\bon )(?:the )?(?:weekdays|weekends|weeknights)",
    rf"(?:every|each|most) (?:other |single )?(?:{_UNIT}|{_PART}|weekend|weekday|lunchtime|{_SEASON})s?",
    rf"(?:once|twice|{_COUNT} times) (?:a|per) {_UNIT}",
    rf"(?<=\bfor )(?:(?:about|over|almost|nearly|the (?:last|past)) )?"
    rf"(?:{_COUNT} {_UNIT}s?|{_UNIT}s|ages|a while)",
    rf"(?<=\bin ){_COUNT} {_UNIT}s?|(?<=\bthe )\d\d?(?:st|nd|rd|th)(?! (?!of\b|at\b|now\b|and\b)\w)",
    r"(?:(?<=til the )|(?<=till the ))\d\d?(?:st|nd|rd|th)",
    rf"{_AFTER_PREPOSITION}{_ROUGHLY}(?:{MONTH}|(?:the )?{_SEASON}(?! [a-z]{{4}})"
    rf"|{_YEAR}(?! ?(?:[a-z]+s\b(?<!was)|kg|km|eur|usd|%|a month|per)))",
    _CLOCK,
)
_TIME = r"(?<![\w$./:-])(?:" + "|".join(_FORMS) + r")(?![\w@/-]|['\u2019]s|[.,:]\d)"


class Period(NamedTuple):
    start: datetime
    end: datetime


@cache
def _time() -> re.Pattern[str]:
    """It is slow to compile, and many commands never need it."""
    return re.compile(_TIME, re.IGNORECASE)


def time_spans(sentence: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _time().finditer(sentence))


def is_time(text: str) -> bool:
    return bool(_time().fullmatch(f"in {text}", 3))


def period(expression: str, now: datetime, *, ahead: bool) -> Period | None:
    """The period named, or None for a habit ("on Fridays"), a time of day, or a date that does not exist.

    `ahead` chooses the next March or Friday over the last.
    """
    text = re.sub(
        rf"^(?:earlier |later |almost |nearly |the (?:last|past) |over (?!the))?{_ROUGHLY}",
        "",
        expression.lower(),
    )
    text = re.sub(rf" at (?:{_CLOCK}|\d+)$", "", text)
    try:
        for pattern, read in _READERS:
            if match := re.fullmatch(pattern, text):
                return read(match, now, ahead)
    except (ValueError, OverflowError):
        pass
    return None


def _count(word: str | None) -> int:
    return int(word) if word and word.isdigit() else _COUNTS.get(word or "", 3)


def _length(unit: str, count: int = 1) -> relativedelta:
    unit, times = {"fortnight": ("week", 2), "decade": ("year", 10), "quarter": ("month", 3)}.get(
        unit, (unit, 1)
    )
    return relativedelta(**{f"{unit}s": count * times})  # type: ignore[arg-type]


def _whole(unit: str, moment: datetime) -> Period:
    start = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    if unit == "week":
        start -= timedelta(days=start.weekday())
    elif unit != "day":
        month = {"year": 1, "quarter": start.month - (start.month - 1) % 3}.get(unit, start.month)
        start = start.replace(month=month, day=1)
    return Period(start, start + _length(unit))


def _near_day(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """yesterday, last night, tomorrow morning"""
    days = {"yesterday": -1, "last": -1, "tomorrow": 1}.get(match.group().split()[0], 0)
    return _whole("day", now + timedelta(days=days))


def _lately(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """the other day, over the weekend"""
    return Period(_whole("day", now - timedelta(days=7)).start, now)


def _calendar_unit(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """last week, next month"""
    unit = "week" if match[2] == "weekend" else match[2]
    step = {"this": 0, "next": 1}.get(match[1], -1)
    if match[2] == "weekend" and step == 0 and not ahead and now.weekday() < 5:
        step = -1
    start, end = _whole(unit, now + _length(unit, step))
    if match[2] == "weekend":
        start += timedelta(days=5)
    # People say "last week" of anything from the previous Monday to a few days ago.
    return Period(start, now if unit == "week" and step < 0 else end)


def _distance(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """three weeks ago, in two months"""
    length = _length(match[2], _count(match[1]))
    if match[3] in (None, " from now"):
        return Period(now + length, now + length)
    return Period(now - length, min(now, now - length + _length(match[2])))


def _weekday(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """on Saturday, next Friday"""
    direction = 1 if match[1] == "next" or (ahead and match[1] in (None, "this")) else -1
    skip = direction if match[1] in ("last", "next") else 0
    day = weekday(_CALENDAR.weekday(match[2]) or 0)
    return _whole("day", now + relativedelta(days=skip, weekday=day(direction)))


def _part_of_year(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """in March, last summer, June 2021"""
    which, name, year = match.groups()
    length = relativedelta(months=3 if name in _SEASONS else 1)
    start = _whole("year", now).start.replace(month=_SEASONS.get(name) or _CALENDAR.month(name) or 1)
    if year:
        offset = {"last year": -1, "this year": 0, "next year": 1}.get(year)
        start = start.replace(year=int(year) if offset is None else now.year + offset)
    elif which == "next" or (ahead and which is None):
        start += relativedelta(years=(start if which else start + length) <= now)
    elif which != "this":
        while (start + length if which else start) > now:
            start -= relativedelta(years=1)
    return Period(start, start + length)


def _year(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    return _whole("year", now.replace(year=int(match.group()), month=1, day=1))


def _date(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """3 May, 2024-05-03"""
    today = _whole("day", now).start
    day = parser.parse(match.group(), default=today, fuzzy=True)
    if not re.search(_YEAR, match.group()) and day != today and (day > today) != ahead:
        other = day + relativedelta(years=1 if ahead else -1)
        # "As of 3 May", said on 1 May, does not mean last year.
        day = day if abs(day - today) < timedelta(days=45) else other
    return _whole("day", day)


def _day_of_month(match: re.Match[str], now: datetime, ahead: bool) -> Period:
    """the 27th"""
    day = int(match[1])
    months = (day < now.day) if ahead else -(day > now.day)
    return _whole("day", (now + relativedelta(months=months)).replace(day=day))


_READERS = (
    (rf"(?:yesterday|today|tomorrow)(?: {_PART})?|tonight|(?:last|this) {_PART}", _near_day),
    (r"the other day|(?:over|at) the weekend", _lately),
    (r"(last|this past|this|next) (week|weekend|month|quarter|year)", _calendar_unit),
    (rf"(?:({_COUNT}) )?({_UNIT})s?( ago| back| from now)?", _distance),
    (rf"(?:(last|this past|this|next) )?({WEEKDAY})(?: {_PART})?", _weekday),
    (
        rf"(?:the |(last|this past|this|next) )?({MONTH}|{_SEASON})(?: (?:of )?({_YEAR}|\w+ year))?",
        _part_of_year,
    ),
    (_YEAR, _year),
    (r"(\d\d?)(?:st|nd|rd|th)", _day_of_month),
    (rf"{_DATE}|{_YEAR}-\d\d-\d\d|\d\d?/\d\d?/{_YEAR}", _date),
)
