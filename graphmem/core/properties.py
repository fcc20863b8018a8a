"""Stored properties as Python values."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

TIMES = frozenset(
    {
        "archived_at",
        "at",
        "boosted_at",
        "confirmed_at",
        "last_accessed",
        "period_end",
        "recorded_at",
        "retracted_at",
        "said_at",
        "strength_since",
        "valid_from",
        "valid_to",
        "withdrawn_at",
    }
)


def time(value: Any) -> datetime:
    """A time as a statement returns it: an ISO string, or the driver's own type."""
    parsed: datetime = datetime.fromisoformat(value) if isinstance(value, str) else value.to_native()
    return parsed.astimezone(UTC)


def values(row: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """The named properties that the row has."""
    return {
        name: time(value) if name in TIMES else value
        for name in names
        if (value := row.get(name)) is not None
    }


def with_text_times(properties: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """The driver takes longer over one time than over all else in a record, so the statement parses these."""
    return {**properties, **{name: properties[name].isoformat() for name in names if name in properties}}


def present(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """What to set. Setting a property of a vector index, even to its old value, indexes the vector again."""
    return {name: value for name, value in after.items() if before[name] != value or name == "strength"}
