"""What a refiner offers if it can write insights."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable


class Reflection(NamedTuple):
    text: str
    # The places, among the memories, of those that it rests on.
    cited: Sequence[int]


@runtime_checkable
class Reflecting(Protocol):
    def reflect(self, memories: Sequence[str]) -> Reflection | None:
        """What some of the memories show together, or None if they show nothing."""
        ...
