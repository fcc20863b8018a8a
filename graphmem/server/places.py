"""How many requests are let in at once, and whose."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Gauge

from graphmem import Key
from graphmem.server.capacity import Capacity
from graphmem.server.failures import BusyError


class Places:
    """Room for some requests at once, of which one key may take only a part. Only the event loop uses it."""

    def __init__(self, kind: str, capacity: Capacity, gauge: Gauge) -> None:
        self._kind, self._capacity, self._gauge = kind, capacity, gauge
        self._open: Counter[str] = Counter()
        self._working: Counter[str] = Counter()

    @contextmanager
    def of_key(self, key: Key) -> Iterator[None]:
        """One of the key's own places, which a request holds from its first byte."""
        if self._open[key.id] >= (limit := self._capacity.requests_per_key):
            raise BusyError(f"This key is at its limit of {limit:,} open {self._kind}. Try again shortly.")
        with _counted(self._open, key), self._gauge.track_inprogress():
            yield

    @contextmanager
    def shared(self, key: Key) -> Iterator[None]:
        """One of the places that all keys share. The last eighth is kept for keys that hold few."""
        limit = self._capacity.requests
        free = limit - self._working.total()
        if free <= min(limit // 8, self._working[key.id]):
            raise BusyError(f"The service is at its limit of {limit:,} open {self._kind}. Try again shortly.")
        with _counted(self._working, key):
            yield


@contextmanager
def _counted(counts: Counter[str], key: Key) -> Iterator[None]:
    counts[key.id] += 1
    try:
        yield
    finally:
        counts.subtract([key.id])
        if not counts[key.id]:
            del counts[key.id]
