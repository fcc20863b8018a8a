"""The JSON value of a key-value item: its text, and whether it passes a filter."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from graphmem import inputs

# Under these keys a string is prose, and its key adds nothing.
_PROSE = frozenset({"text", "content", "memory", "data", "fact", "note", "message"})
_OPERATORS = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


def wording(value: Mapping[str, Any], selected: Sequence[str] | None) -> str:
    """The selected texts, or else a line for each leaf: "favourite food: pizza"."""
    lines = _lines(inputs.json_object(value, "value"), "") if selected is None else selected
    return "\n".join(line for line in lines if line.strip())


def _lines(value: object, key: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _lines(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _lines(item, key)
    elif value not in (None, ""):
        yield str(value) if key in _PROSE else f"{key.replace('_', ' ')}: {value}"


def matches(value: object, wanted: Mapping[str, Any] | None) -> bool:
    """Equality on the keys that are named, at any depth, or a comparison such as {"$gt": 4}."""
    return all(_passes(value, name, expected) for name, expected in (wanted or {}).items())


def _passes(value: Any, name: str, expected: Any) -> bool:
    if name.startswith("$"):
        compare = _OPERATORS[inputs.choice(name, "A filter's operator", list(_OPERATORS))]
        try:
            return bool(compare(value, expected))
        except TypeError:
            return False
    if not isinstance(value, Mapping):
        return False
    if isinstance(expected, Mapping):
        return matches(value.get(name), expected)
    return bool(value.get(name) == (list(expected) if isinstance(expected, tuple) else expected))
