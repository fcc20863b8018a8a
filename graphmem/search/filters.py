"""`where`, `since` and `until`: which sources a read asks for. Nothing here does I/O."""

import json
import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, NamedTuple, Self

from graphmem import inputs, limits
from graphmem.core.identity import tags
from graphmem.errors import InvalidInputError

ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}
OPERATORS = ("eq", "ne", *ORDERS, "in", "nin", "contains", "icontains")
_LOGIC: dict[str, Callable[[Iterator[bool]], bool]] = {
    "AND": all,
    "OR": any,
    "NOT": lambda each: not any(each),
}
# Other stores' operators. Under a key, these are hardly meant as nested metadata.
_FOREIGN = (
    "between",
    "like",
    "ilike",
    "regex",
    "exists",
    "startswith",
    "endswith",
    "not",
    "not_in",
    "all",
    "any",
)
# Unless the metadata has such a key, these stand for when it was said. The second is Mem0's name.
SAID = ("at", "created_at")
_ANYTHING = "*"
# Mem0's filters call the session this, and put metadata keys in a dict under the other.
_RUN, _METADATA = "run_id", "metadata"


class Provenance(NamedTuple):
    """One source of a memory: an episode, or a call that stated a fact."""

    at: datetime
    tags: Collection[str]
    metadata: Mapping[str, Any]
    # Its speaker and session, if it is an episode.
    own: Mapping[str, Any]

    def values(self, key: str) -> list[Any]:
        return [each[name] for each in (self.own, self.metadata) for name in _names(key) if name in each]

    def ordered(self, key: str) -> list[Any]:
        """What a bound on the key is compared with."""
        return self.values(key) or [self.at] * (key in SAID)


class Test(NamedTuple):
    """One operator of a filter, wherever in it that stands. A plain value is `eq`."""

    key: str
    operator: str
    operand: Any


class Doubt(NamedTuple):
    """A part of a filter that means nothing, unless metadata of just that shape is stored."""

    key: str
    value: Any
    problem: str
    # Whether it reads as an operator even where nothing has the key.
    evident: bool


Condition = Callable[[Provenance], bool]


@dataclass(slots=True)
class Filter:
    """A memory passes if one of its sources meets every condition."""

    # The tags of `where` as it is written. A source that has them all passes, whatever they look like.
    literal: list[str] = field(default_factory=list)
    # What the store can test, which lets through all that may pass: see `_need`.
    needs: list[dict[str, Any]] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    has_operators: bool = False
    since: datetime | None = None
    until: datetime | None = None
    _where: Mapping[str, Any] = field(default_factory=dict)
    _condition: Condition = lambda _: True

    @classmethod
    def of(
        cls,
        where: Mapping[str, Any] | None = None,
        since: inputs.Time | None = None,
        until: inputs.Time | None = None,
    ) -> Self:
        checked = inputs.json_object(_bounds_as_text(where, limits.METADATA_DEPTH), "where")
        made = cls(tags(checked), [need for each in checked.items() if (need := _need(*each))])
        made._where, made._condition = checked, made._all_of(checked)
        if since is not None:
            made.since = inputs.period(since, "since")[0]
        if until is not None:
            made.until = inputs.period(until, "until")[1]
        if made.since and made.until and made.until <= made.since:
            raise InvalidInputError(f"until ({until}) is before since ({since}).")
        return made

    def __bool__(self) -> bool:
        return bool(self.literal or self.since or self.until)

    @property
    def is_plain(self) -> bool:
        """Whether `equals` asks for exactly the `literal` tags."""
        return not self.has_operators and self._where.keys().isdisjoint((_RUN, _METADATA))

    def passes(self, source: Provenance) -> bool:
        if (self.since and source.at < self.since) or (self.until and source.at >= self.until):
            return False
        return all(tag in source.tags for tag in self.literal) or self._condition(source)

    def equals(self, source: Provenance) -> bool:
        """Whether the source has each value of `where` as a whole. A list or a star is only itself."""
        return _has_all(source, self._where)

    def passes_by_tags(self, sources: Sequence[str]) -> bool:
        """Whether the sources' tags, each source's joined by spaces, prove that one passes."""
        timeless = not (self.since or self.until)
        return timeless and any(all(tag in source for tag in self.literal) for source in sources)

    def _all_of(self, where: Mapping[str, Any]) -> Condition:
        conditions = [self._entry(key, value) for key, value in where.items()]
        return lambda source: all(each(source) for each in conditions)

    def _entry(self, key: str, wanted: Any) -> Condition:
        (tag,) = tags({key: wanted})
        if key in _LOGIC:
            condition = self._logic(key, wanted)
        else:
            condition = self._all_of(wanted) if _wraps_keys(key, wanted) else self._on_key(key, wanted)
        return lambda source: tag in source.tags or condition(source)

    def _logic(self, name: str, given: Any) -> Condition:
        members = [given] if isinstance(given, dict) else given
        if not _are_filters(members):
            return self._doubted(name, given, f"{name} takes a list of filters, none of them empty")
        self.has_operators = True
        conditions = [self._all_of(each) for each in members]
        return lambda source: _LOGIC[name](each(source) for each in conditions)

    def _on_key(self, key: str, wanted: Any) -> Condition:
        if key.lstrip("$").upper() in _LOGIC and _are_filters(wanted):
            return self._doubted(key, wanted, f"write it as {key.lstrip('$').upper()}")
        if not isinstance(wanted, dict):
            self.tests.append(Test(key, "eq", None if wanted == _ANYTHING else wanted))
        if wanted == _ANYTHING:
            return lambda source: any(each is not None for each in source.values(key))
        if not isinstance(wanted, dict):
            return _among(key, wanted if isinstance(wanted, list) else [wanted])
        if unknown := [name for name in wanted if name not in OPERATORS] or not wanted:
            evident = key in ("speaker", "session", *SAID) or any(map(_looks_like_operator, wanted))
            cause = f"{unknown[0]!r} is no operator" if isinstance(unknown, list) else "it is empty"
            return self._doubted(key, wanted, f"{cause}. Use {', '.join(OPERATORS)}", evident=evident)
        if problem := next(filter(None, (_bad_operand(key, *each) for each in wanted.items())), None):
            return self._doubted(key, wanted, problem)
        self.has_operators = True
        self.tests += [Test(key, *each) for each in wanted.items()]
        conditions = [_operation(key, *each) for each in wanted.items()]
        return lambda source: all(each(source) for each in conditions)

    def _doubted(self, key: str, value: Any, problem: str, *, evident: bool = True) -> Condition:
        message = f"where does not understand {brief(key)}: {brief(value)}: {problem}."
        self.doubts.append(Doubt(key, value, message, evident))
        return lambda _: False


def _names(key: str) -> tuple[str, ...]:
    return (key, "session") if key == _RUN else (key,)


def _tags(key: str, values: Iterable[Any]) -> list[str]:
    return tags(*({name: each} for each in values for name in _names(key)))


def _wraps_keys(key: str, wanted: Any) -> bool:
    return key == _METADATA and isinstance(wanted, dict) and not wanted.keys() <= set(OPERATORS)


def _has_all(source: Provenance, where: Mapping[str, Any]) -> bool:
    return all(
        any(tag in source.tags for tag in _tags(key, [wanted]))
        or (_wraps_keys(key, wanted) and _has_all(source, wanted))
        for key, wanted in where.items()
    )


def stored_key(key: str) -> str:
    """How a key starts in stored metadata, up to its value."""
    return f"{json.dumps(key, ensure_ascii=False)}: "


def _need(key: str, wanted: Any) -> dict[str, Any] | None:
    """For a key with given values: a source has one of the `tags`, or its metadata holds `listed`."""
    if key in _LOGIC or wanted == _ANYTHING or (key in SAID and isinstance(wanted, dict)):
        return None
    if _wraps_keys(key, wanted):
        return None
    values: Any = wanted if isinstance(wanted, list) else []
    if isinstance(wanted, dict) and wanted.keys() <= set(OPERATORS):
        values = [wanted["eq"]] if "eq" in wanted else wanted.get("in")
        if not isinstance(values, list):
            return None
    return {"tags": _tags(key, [wanted, *values]), "listed": f"{stored_key(key)}["}


def _are_filters(members: Any) -> bool:
    return bool(
        isinstance(members, list) and members and all(each and isinstance(each, dict) for each in members)
    )


def _looks_like_operator(name: str) -> bool:
    known = (*OPERATORS, *_FOREIGN)
    return not name[:1].isalnum() or bool(get_close_matches(name.lower(), known, cutoff=0.8))


def _bad_operand(key: str, name: str, operand: Any) -> str | None:
    if name in ("in", "nin") and not isinstance(operand, list):
        return f"{name} takes a list"
    if name in ORDERS and not (isinstance(operand, str) or is_number(operand)):
        return f"{name} takes a number, a text or a time"
    if name in ORDERS and key in SAID and isinstance(operand, str) and not as_period(operand):
        return f"{name} takes an ISO 8601 time here, such as '2025-06-02'"
    if name == "icontains" and not isinstance(operand, str):
        return "icontains takes a text"
    if name == "contains" and isinstance(operand, list):
        return "contains takes one value. For any of several use in, and for all of them AND"
    return None


def _operation(key: str, name: str, operand: Any) -> Condition:
    if name in ORDERS:
        return _compared(key, name, operand)
    if name in ("contains", "icontains"):
        return lambda source: any(
            _contains(each, operand, name == "icontains") for each in source.values(key)
        )
    among = _among(key, operand if name in ("in", "nin") else [operand])
    return among if name in ("eq", "in") else lambda source: not among(source)


def _among(key: str, values: Sequence[Any]) -> Condition:
    """The key's value, or an item of its list, is one of these."""
    wanted = set(_tags(key, values))

    def condition(source: Provenance) -> bool:
        items = (item for value in source.values(key) if isinstance(value, list) for item in value)
        return not wanted.isdisjoint([*source.tags, *_tags(key, items)])

    return condition


def _contains(value: Any, part: Any, any_case: bool) -> bool:
    if any_case:
        texts = value if isinstance(value, list) else [value]
        return any(isinstance(each, str) and part.casefold() in each.casefold() for each in texts)
    if isinstance(value, list):
        return any(each == part and is_number(each) == is_number(part) for each in value)
    return isinstance(value, str) and isinstance(part, str) and part in value


def _compared(key: str, name: str, bound: Any) -> Condition:
    """Numbers compare with numbers, times as instants, and other texts by their characters."""
    compare, span = ORDERS[name], as_period(bound) if isinstance(bound, str) else None

    def holds(value: Any) -> bool:
        if span and (own := as_period(value) if isinstance(value, str | datetime) else None):
            # "After 3 March" starts when that day ends, and "up to 3 March" takes it in.
            edge = span[name in ("gt", "lte")]
            return own[0] >= edge if name in ("gt", "gte") else own[0] < edge
        alike = is_number(value) if is_number(bound) else isinstance(value, str)
        return alike and compare(value, bound)

    return lambda source: any(map(holds, source.ordered(key)))


def as_period(value: str | datetime) -> tuple[datetime, datetime] | None:
    with suppress(InvalidInputError):
        return inputs.period(value, "A time")
    return None


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _bounds_as_text(value: Any, depth: int) -> Any:
    """A comparison may be given a date or a datetime, which JSON does not hold."""
    if depth and isinstance(value, Mapping):
        return {
            key: each.isoformat()
            if key in ORDERS and isinstance(each, date)
            else _bounds_as_text(each, depth - 1)
            for key, each in value.items()
        }
    if depth and isinstance(value, list | tuple):
        return [_bounds_as_text(each, depth - 1) for each in value]
    return value
