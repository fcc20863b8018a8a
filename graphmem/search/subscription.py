"""New memories that match a query, as they are written by any process."""

import re
import threading
import time
from collections import deque
from typing import Self

from graphmem import inputs
from graphmem.core.results import Hit
from graphmem.errors import InvalidInputError
from graphmem.search.fetch.tries import fetch_ids
from graphmem.search.filtering import require_understood
from graphmem.search.hits import Loader
from graphmem.search.matching import OWN_MATCH
from graphmem.search.parse import parse
from graphmem.search.request import Request
from graphmem.search.scored import best
from graphmem.search.scoring import Scorer, score
from graphmem.store.space import Space

MIN_SCORE = 0.3
_SETTLING_SECONDS = 2.0
_BATCH = 100
# Whether a memory matches must not depend on what was written along with it.
_OWN_WORDS = Scorer(OWN_MATCH)
_NUMBERED = re.compile(r"f-[0-9a-f]{14}")
# A memory's number, kind and id.
_Written = tuple[int, str, str]


class Subscription:
    """The memories added since it was opened that match its query, oldest first.

    It holds only its place in the namespace's counter, and asks for more while a caller waits. So nothing is
    lost or piled up between reads. Iteration ends when it is closed, which any thread may do.
    """

    POLL_SECONDS = 0.2

    def __init__(self, space: Space, request: Request, min_score: float) -> None:
        self._space, self._min_score = space, inputs.share(min_score, "min_score") or 0.0
        self._request = request
        view = space.view()
        view.require_model()
        require_understood([view], request.selection.filter)
        # All up to this value of the counter has been seen. A later value, and when it was first read.
        self._settled: int = view.header.counter or 0
        self._unsettled: tuple[int, float] | None = None
        self._seen: set[_Written] = set()
        self._waiting: list[_Written] = []
        self._ready: deque[Hit] = deque()
        self._closed = threading.Event()
        self._reading = threading.Lock()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Hit:
        if (hit := self.get()) is None:
            raise StopIteration
        return hit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        self._closed.set()

    def get(self, timeout: float | None = None) -> Hit | None:
        """The next hit, or None after `timeout` seconds or once it is closed. 0 looks without waiting."""
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise InvalidInputError(
                f"timeout must be None or a number of seconds from 0 up; got {timeout!r}."
            )
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not self.closed:
            with self._reading:
                while not self._ready and not self.closed and self._read_on():
                    pass
                if self._ready:
                    return self._ready.popleft()
            if (left := deadline - time.monotonic()) <= 0:
                break
            self._closed.wait(min(self.POLL_SECONDS, left))
        return None

    def _read_on(self) -> bool:
        """Score the next of what was written. Returns whether there was any."""
        if not self._waiting:
            self._look()
        batch = self._waiting[:_BATCH]
        if batch:
            facts, episodes = ([id for _, each, id in batch if each == kind] for kind in ("fact", "episode"))
            fetched = fetch_ids(parse(self._space, self._request), facts, episodes)
            hits = Loader(self._request).first(
                best(score(fetched.candidates, _OWN_WORDS).rows), _BATCH, [fetched]
            )
            found = {hit.id: hit for _, hit in hits if hit.score >= self._min_score}
            self._ready += (found[id] for _, _, id in batch if id in found)
            del self._waiting[:_BATCH]
        return bool(batch)

    def _look(self) -> None:
        """A reader can see a commit's counter before its memories, so the latest stretch is read again."""
        started = time.monotonic()
        for row in self._space.runtime.connection.read(
            "search/written_since",
            space=self._space.key,
            counter=self._settled,
            first_fact=f"f-{self._settled + 1:014x}",
        ):
            written = {(number, "episode", id) for number, id in row["episodes"]}
            written |= {(int(id[2:16], 16), "fact", id) for id in row["facts"] if _NUMBERED.match(id)}
            self._waiting, self._seen = sorted(written - self._seen), written
            if self._unsettled is None:
                self._unsettled = row["counter"], time.monotonic()
            elif started - self._unsettled[1] > _SETTLING_SECONDS:
                self._settled, self._unsettled = self._unsettled[0], None
