"""Feeding an iterable of argument dicts to a write, one transaction for each batch."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from graphmem.core.results import AddResult
from graphmem.errors import GraphMemError, InvalidInputError
from graphmem.inputs import brief
from graphmem.ledger.reports import combined
from graphmem.store.space import Space

T = TypeVar("T")


class Parsed(list[T]):
    """What one item gave, and how many of its messages were `skipped` for having no text."""

    skipped = 0


def in_batches(
    space: Space,
    items: Iterable[Mapping[str, Any]],
    parse: Callable[..., list[T]],
    store: Callable[[Space, list[T]], AddResult],
    *,
    weight: Callable[[T], float],
) -> AddResult:
    """`parse` takes the time, an item's label, and its arguments. A batch is full at a weight of 1."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InvalidInputError(f"items must be a list or iterator of dicts, not {type(items).__name__}.")
    stored = skipped = 0

    def results() -> Iterator[AddResult]:
        nonlocal stored, skipped
        signature, batch, size = inspect.signature(partial(parse, None)), [], 0.0
        for index, item in enumerate(items):
            parsed = _parsed(partial(parse, space.now()), signature, index, item)
            batch += parsed
            skipped += parsed.skipped if isinstance(parsed, Parsed) else 0
            size += sum(map(weight, parsed))
            if size >= 1:
                yield store(space, batch)
                batch, size, stored = [], 0.0, index + 1
        if batch:
            yield store(space, batch)

    try:
        return combined(results()).model_copy(update={"skipped": skipped})
    except GraphMemError as error:
        done = f"Items 0 to {stored - 1} are stored. " if stored else ""
        raise type(error)(f"{error} {done}Items that have an id can be sent again.") from error.__cause__


def _parsed(parse: Callable[..., list[T]], signature: inspect.Signature, index: int, item: object) -> list[T]:
    if not isinstance(item, Mapping):
        raise InvalidInputError(f"In item {index}: it must be a dict, not {type(item).__name__}.")
    label = f"item {index}" + (f" (id {brief(item['id'])})" if item.get("id") is not None else "")
    try:
        signature.bind(label, **item)
    except TypeError as error:
        known = ", ".join(list(signature.parameters)[1:])
        raise InvalidInputError(f"In {label}: {error}. The keys are {known}.") from None
    try:
        return parse(label, **item)
    except InvalidInputError as error:
        raise InvalidInputError(f"In {label}: {error}") from None


def at_item(label: str, problem: object) -> str:
    return f"In {label}: {problem}" if label else str(problem)
