"""Cutting a stream into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], weight: Callable[[T], float]) -> Iterator[list[T]]:
    """A batch is full at a weight of 1."""
    batch: list[T] = []
    size = 0.0
    for item in items:
        batch.append(item)
        size += weight(item)
        if size >= 1:
            yield batch
            batch, size = [], 0.0
    if batch:
        yield batch
