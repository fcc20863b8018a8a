"""Feeding an iterable of argument dicts to a write, one transaction for each batch."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from graphmem.core.results import AddResult
from graphmem.errors import GraphMemError, InvalidInputError
from graphmem.inputs import brief
from graphmem.ledger.reports import combined
from graphmem.store.space import Space

T = TypeVar("T")
Finish = Callable[[], AddResult]


class Parsed(list[T]):
    """What one item gave, and how many of its messages were `skipped` for having no text."""

    skipped = 0


def in_batches(
    space: Space,
    items: Iterable[Mapping[str, Any]],
    parse: Callable[..., list[T]],
    begin: Callable[[Space, list[T]], Finish],
    *,
    weight: Callable[[T], float],
    overlap: bool = False,
) -> AddResult:
    """`parse` takes the time, an item's label, and its arguments. A batch is full at a weight of 1.

    With `overlap`, each batch is begun before the one ahead of it is finished.
    """
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InvalidInputError(f"items must be a list or iterator of dicts, not {type(items).__name__}.")
    stored = skipped = 0

    def begun() -> Iterator[tuple[Finish, int]]:
        """Each batch, and how many items are stored once it is."""
        nonlocal skipped
        signature, batch, size = inspect.signature(partial(parse, None)), [], 0.0
        for index, item in enumerate(items):
            parsed = _parsed(partial(parse, space.now()), signature, index, item)
            batch += parsed
            skipped += parsed.skipped if isinstance(parsed, Parsed) else 0
            size += sum(map(weight, parsed))
            if size >= 1:
                yield begin(space, batch), index + 1
                batch, size = [], 0.0
        if batch:
            yield begin(space, batch), index + 1

    def results() -> Iterator[AddResult]:
        nonlocal stored
        for finish, count in _one_ahead(begun()) if overlap else begun():
            yield finish()
            stored = count

    try:
        return combined(results()).model_copy(update={"skipped": skipped})
    except GraphMemError as error:
        done = f"Items 0 to {stored - 1} are stored. " if stored else ""
        raise type(error)(f"{error} {done}Items that have an id can be sent again.") from error.__cause__


def _one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Yield each item after the next has been made. If making one fails, yield the last before raising."""
    held: list[T] = []
    try:
        for item in items:
            yield from held
            held = [item]
    except Exception:
        yield from held
        raise
    yield from held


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


def erased_warning(ids: Sequence[str]) -> list[str]:
    """One warning for all the ids, or an empty list if there are none."""
    warning = (
        f"Skipped what was erased before, with the ids {brief(list(ids))}. To store it all the same, "
        "give it a new id."
    )
    return [warning] if ids else []
