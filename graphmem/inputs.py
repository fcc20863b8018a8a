"""Checks at the boundary: whatever passes here can be stored faithfully."""

import json
import math
import re
import reprlib
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timezone
from numbers import Real
from typing import Any, TypeVar

from dateutil.relativedelta import relativedelta
from pydantic import ValidationError

from graphmem import limits
from graphmem.errors import InvalidInputError

T = TypeVar("T")
Time = datetime | date | str
# What an open fact stores as its end, since the vector index cannot filter on "null or later".
OPEN = datetime(9999, 12, 31, tzinfo=UTC)
# Speakers whose words are kept, and state no fact.
MACHINE_ROLES = frozenset({"assistant", "system", "tool"})


def brief(value: object) -> str:
    """A value in a few characters, for an error."""
    try:
        return reprlib.repr(value)
    except ValueError:
        return "a number with thousands of digits"


def instant(value: Time, what: str) -> datetime:
    """A time in UTC. One without a zone is UTC already."""
    try:
        parsed = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
        if not isinstance(parsed, datetime):
            parsed = datetime.combine(parsed, time())
        utc = parsed.replace(tzinfo=UTC) if parsed.utcoffset() is None else parsed.astimezone(UTC)
        # Subclasses, such as pandas's, are not types that the driver knows.
        utc = datetime.combine(utc.date(), utc.time(), UTC)
    except (TypeError, ValueError, OverflowError):
        raise InvalidInputError(
            f"{what} must be a datetime, a date or an ISO 8601 string such as '2025-06-02', "
            f"from year 1 to 9999; got {brief(value)}."
        ) from None
    if utc >= OPEN:
        raise InvalidInputError(f"{what} must be before 9999-12-31. Leave an end out to keep a fact open.")
    return utc


def zoned(value: Time, what: str) -> datetime:
    """The same instant, on the clock on which it was given."""
    utc = instant(value, what)
    given = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    offset = given.utcoffset() if isinstance(given, datetime) else None
    return utc.astimezone(timezone(offset)) if offset else utc


def period(value: Time, what: str) -> tuple[datetime, datetime]:
    """The start and the end of a whole year ("2019"), month ("2019-03") or day, or of one microsecond."""
    written = value.strip() if isinstance(value, str) else str(value) if isinstance(value, date) else ""
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", written):
        start = instant(written + "-01" * (2 - written.count("-")), what)
        length = (relativedelta(years=1), relativedelta(months=1), relativedelta(days=1))[written.count("-")]
    else:
        start, length = instant(value, what), relativedelta(microseconds=1)
    return start, OPEN if start >= OPEN - length else start + length


def optional_instant(value: Time | None, what: str) -> datetime | None:
    return None if value is None else instant(value, what)


def string(value: object, what: str, limit: int | None = None) -> str:
    """Any text that is valid Unicode, the empty one included."""
    if not isinstance(value, str):
        raise InvalidInputError(f"{what} must be a string, not {type(value).__name__}.")
    if limit is not None and len(value) > limit:
        raise InvalidInputError(f"{what} has {len(value):,} characters; the limit is {limit:,}.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise InvalidInputError(
            f"{what} has a lone surrogate at position {error.start}, so it is not valid Unicode. "
            "Check how the text was decoded."
        ) from None
    return value


def text(value: object, what: str, limit: int = limits.NAME_CHARACTERS) -> str:
    checked = string(value, what, limit)
    if not checked.strip():
        raise InvalidInputError(f"{what} is empty. Give it some text.")
    return checked


def optional_text(value: object, what: str, limit: int = limits.NAME_CHARACTERS) -> str | None:
    return None if value is None else text(value, what, limit)


def value(given: object, what: str) -> str:
    """A fact's object: text, or a number as text."""
    if isinstance(given, int | float) and not isinstance(given, bool):
        if isinstance(given, float) and not math.isfinite(given):
            raise InvalidInputError(f"{what} is {given}. Give text or a finite number.")
        given = _digits(given, what)
    return text(given, what)


def _digits(number: float, what: str) -> str:
    try:
        return str(number)
    except ValueError:
        raise InvalidInputError(f"{what} is a number with too many digits. Give it as text.") from None


def share(value: object, what: str) -> float | None:
    """None, or a number from 0 to 1."""
    if value is None:
        return None
    if not isinstance(value, Real) or value < 0 or not value <= 1:
        raise InvalidInputError(f"{what} must be a number from 0 to 1; got {brief(value)}.")
    return float(value)


def choice(value: T, what: str, options: Sequence[object]) -> T:
    if value not in options:
        raise InvalidInputError(f"{what} must be one of {', '.join(map(repr, options))}; got {brief(value)}.")
    return value


def count(value: object, what: str, limit: int = 2**62) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise InvalidInputError(f"{what} must be a whole number of at least 1; got {brief(value)}.")
    if value > limit:
        raise InvalidInputError(f"{what} is {brief(value)}; the limit is {limit:,}.")
    return value


def json_object(value: object, what: str) -> dict[str, Any]:
    """A copy of a mapping that JSON gives back unchanged."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InvalidInputError(f"{what} must be a dict, not {type(value).__name__}.")
    copy: dict[str, Any] = _json_value(value, what, limits.METADATA_DEPTH)
    string(json.dumps(copy, ensure_ascii=False), f"{what} as JSON", limits.METADATA_CHARACTERS)
    return copy


def _json_value(value: object, path: str, depth: int) -> Any:
    if isinstance(value, Mapping | list | tuple) and depth == 0:
        raise InvalidInputError(f"{path[:60]}... is nested deeper than the limit of {limits.METADATA_DEPTH}.")
    if isinstance(value, Mapping):
        return {
            string(key, f"A key of {path}"): _json_value(item, f"{path}[{brief(key)}]", depth - 1)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_json_value(item, f"{path}[{index}]", depth - 1) for index, item in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidInputError(f"{path} is {value}, which JSON cannot hold. Use None or a string.")
    if isinstance(value, int):
        _digits(value, path)
    if value is None or isinstance(value, str | int | float):
        return value
    raise InvalidInputError(
        f"{path} is a {type(value).__name__}, which JSON cannot hold. Use a string, number, list or dict."
    )


def problems(error: ValidationError) -> str:
    """Every bad value that pydantic found, one a line."""
    lines = []
    for each in error.errors():
        where = ".".join(map(str, each["loc"]))
        cause = each["msg"].removeprefix("Value error, ")
        lines.append(f"\n  {where}: {cause} (got {brief(each['input'])})" if where else f"\n  {cause}")
    return "".join(lines)
