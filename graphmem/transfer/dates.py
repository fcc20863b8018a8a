"""Dates as people and programs write them. An ambiguous one is refused."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from reprlib import repr as brief

from dateutil import parser

from graphmem import inputs
from graphmem.errors import InvalidInputError

NO_VALUE = frozenset(
    {"", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "unknown"}
)
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[./\u5e74] ?(\d{1,2}) ?[./\u6708] ?(\d{1,2})[.\u65e5]?")
# dateutil reads GMT+1 as POSIX does, an hour behind, and everyone else means an hour ahead.
_ZONE_PREFIX = re.compile(r"(GMT|UTC)(?=[+-]\d)|\([^)]*\)$")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Java and Neo4j name the zone after its offset.
_ZONE_NAME = re.compile(r"(?<=[Z\d])\[[\w/+:-]+\]$")
HOW_TO_SAY = "Say which with --day-first or --month-first (day_first=)."


class AmbiguousDateError(InvalidInputError):
    """It is a date, and could be either of two."""


def read_time(value: object, what: str, day_first: bool | None) -> datetime | None:
    """ISO 8601, Unix time, or a date in figures or English words. One with no zone is UTC."""
    text = "" if value is None else " ".join(str(value).split())
    if text.casefold() in NO_VALUE:
        return None
    try:
        return inputs.zoned(_parsed(_ZONE_NAME.sub("", text), day_first), what)
    except AmbiguousDateError as error:
        raise AmbiguousDateError(f"{what} is {text!r}, {error}. {HOW_TO_SAY}") from None
    except (ValueError, ArithmeticError):
        raise InvalidInputError(
            f"{what} is {brief(text)}, which is not a date with a year and a known zone. "
            "Write it as 2025-06-02 or 2025-06-02T14:30+02:00."
        ) from None


def order_shown(values: Iterable[object]) -> bool | None:
    """Whether the day comes first, if some dates can be read only one way, and all of those agree."""
    dates = (_YEAR_LAST.search(value) for value in values if isinstance(value, str))
    # With two digits for the year, 24/03/05 could also start with it.
    pairs = ((int(date[1]), int(date[3])) for date in dates if date and len(date[4]) == 4)
    orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
    return orders.pop() if len(orders) == 1 else None


def in_utc(time: datetime | None) -> datetime | None:
    """For ids, which must not depend on the zone in which a time is written."""
    return time and time.astimezone(UTC)


def _parsed(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return _EPOCH + timedelta(seconds=float(text))
    if re.fullmatch(r"\d{13}", text):
        return _EPOCH + timedelta(milliseconds=int(text))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if len(text) > 100 or re.fullmatch(r"(?!\d{4}$|\d{14}$)\d+([.,]\d+)?", text):
        raise ValueError(text)
    text = _YEAR_FIRST.sub(r"\1-\2-\3", _ZONE_PREFIX.sub("", text))
    text = _YEAR_LAST.sub(lambda match: _reordered(match, day_first), text)
    has_year = bool(re.search(r"(?<![\d+])\d{4}", text))
    one, other = (
        parser.parse(
            text,
            default=datetime(year, 1, 1, tzinfo=UTC),
            dayfirst=bool(day_first) and not has_year,
            tzinfos=_zone,
        )
        for year in (2000, 2004)
    )
    if one != other:
        raise ValueError(text)
    if not has_year and day_first is None:
        raise AmbiguousDateError("in which the year could come first or last")
    return one


def _reordered(match: re.Match[str], day_first: bool | None) -> str:
    first, second, year = int(match[1]), int(match[3]), match[4]
    if day_first is None:
        if len(year) == 2 or (first != second and max(first, second) <= 12):
            raise AmbiguousDateError("in which the day or the month could come first")
        day_first = first > 12
    day, month = (first, second) if day_first else (second, first)
    return datetime(parser.parserinfo().convertyear(int(year)), month, day, tzinfo=UTC).date().isoformat()


def _zone(name: str | None, offset: int | None) -> int:
    """A name such as CST stands for several zones."""
    if name and offset is None:
        raise ValueError(name)
    return offset or 0
