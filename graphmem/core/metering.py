"""What a refiner offers if it counts the tokens that it spends."""

from typing import Protocol, Self, runtime_checkable

from graphmem.core.protocol import Extractor, ReadingError


class Usage(Protocol):
    @property
    def requests(self) -> int: ...

    @property
    def tokens(self) -> int: ...


@runtime_checkable
class Metered(Extractor, Protocol):
    @property
    def usage(self) -> Usage: ...

    def metered(self, cap: int | None) -> Self:
        """The same with a `usage` of its own, which sends no request that would take that past `cap`."""
        ...


class CapReachedError(ReadingError):
    """A request was not sent, since it would pass the cap."""
