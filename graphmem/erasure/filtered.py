"""What an erasure by filter asks for. A filter that may not mean what it says is refused."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain
from reprlib import repr as brief
from typing import Any

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode
from graphmem.erasure import targets
from graphmem.erasure.targets import Target
from graphmem.errors import InvalidInputError
from graphmem.ledger.log import scan_claims
from graphmem.search import filtering
from graphmem.search.filters import ORDERS, SAID, Filter, Provenance, Test, as_period, is_number
from graphmem.store import memories
from graphmem.store.space import Write
from graphmem.writing.conversation import earlier_versions

_KEYS_SHOWN = 20


def erasure_filter(where: Mapping[str, Any] | None) -> Filter:
    filter = Filter.of(where)
    if where is not None and not filter:
        raise InvalidInputError("where is empty. To erase the whole namespace, leave it out.")
    return filter


def filtered_target(write: Write, filter: Filter) -> Target:
    if not filter:
        return Target(everything=True)
    filtering.require_understood([write], filter)
    # The store can find plain values by itself, and a match proves that the keys exist.
    target = targets.matching(write, filter.literal) if filter.is_plain else Target()
    if not (target.episodes or target.claims):
        target = _scanned(write, filter)
    # An earlier text may have had other metadata.
    versions = [version for episode in target.episodes for version in earlier_versions(write, episode)]
    target.episodes = list({each.id: each for each in (*target.episodes, *versions)}.values())
    return target


def _scanned(write: Write, filter: Filter) -> Target:
    """With no operator a value must be equal as a whole, since what is erased cannot come back."""
    matches = filter.passes if filter.has_operators else filter.equals
    # An insight has no metadata of its sources. It goes when one of them does.
    episodes = (each for page in memories.all_episodes(write) for each in page if not each.sources)
    # Aliases, and ends or retractions that a call made, carry no metadata, so NOT would match them all.
    stated = (
        each for each in scan_claims(write) if not each.episode and (each.kind == "assert" or each.part_of)
    )
    target, sources, matched = Target(), [], []
    records: Iterable[StoredEpisode | LoggedClaim] = chain(episodes, stated)
    for record in records:
        sources.append(source := filtering.provenance(record))
        if matches(source):
            matched.append(source)
            if isinstance(record, StoredEpisode):
                target.episodes.append(record)
            else:
                target.claims.append(record)
    for test in filter.tests if sources else ():
        if problem := _problem(test, sources, matched):
            raise InvalidInputError(f"Nothing was erased, since {problem}")
    return target


def _problem(test: Test, sources: Sequence[Provenance], matched: Sequence[Provenance]) -> str | None:
    """A test that can hold for nothing, under `ne` or `NOT`, would hold for everything."""
    key, operator, operand = test
    if not (stored := _values(test, sources)):
        if key in SAID:
            return f"{key!r} is a moment, and takes only {', '.join(ORDERS)}."
        keys = {
            name
            for each in sources
            for name, value in (*each.own.items(), *each.metadata.items())
            if value is not None
        }
        known = ", ".join(map(brief, sorted({"at", *keys})[:_KEYS_SHOWN]))
        return f"no memory has a value for the key {brief(key)} of where. The keys in use are {known}."
    # A bound must also fit all that would be erased, or a time could be compared by its letters.
    doomed = _values(test, matched) if operator in ORDERS else []
    for each in operand if isinstance(operand, list) else [operand]:
        odd = [value for value in doomed if not _comparable(value, operator, each)]
        if odd or not any(_comparable(value, operator, each) for value in stored):
            example = (odd or stored)[0]
            example = example.isoformat() if isinstance(example, datetime) else example
            return (
                f"where compares {brief(key)} with {brief(each)}, and it holds values such as "
                f"{brief(example)}. Give one of the "
                "same kind. A time is written as '2025-06-02', and takes gt, gte, lt or lte."
            )
    return None


def _values(test: Test, sources: Sequence[Provenance]) -> list[Any]:
    held = (each.ordered(test.key) if test.operator in ORDERS else each.values(test.key) for each in sources)
    return [value for values in held for value in values if value is not None]


def _comparable(value: Any, operator: str, operand: Any) -> bool:
    if operand is None or isinstance(value, dict):
        return True
    if isinstance(value, list):
        return operator not in ORDERS and (
            not value or any(_comparable(each, operator, operand) for each in value)
        )
    if operator in ORDERS:
        return _kind(value) == _kind(operand)
    if operator in ("contains", "icontains"):
        return _type(value) == _type(operand)
    # A day never equals a moment in it.
    return _type(value) == _type(operand) and (_is_moment(operand) or not _is_moment(value))


def _type(value: Any) -> type:
    return float if is_number(value) else type(value)


def _kind(value: Any) -> type:
    return datetime if isinstance(value, str) and as_period(value) else _type(value)


def _is_moment(value: Any) -> bool:
    return _kind(value) is datetime and ":" in str(value)
