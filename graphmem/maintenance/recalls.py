"""Reinforcement from searches, written in batches so that a search never waits for it."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from multiprocessing.util import Finalize
from weakref import WeakValueDictionary

from graphmem.core.records import StoredFact
from graphmem.errors import GraphMemError, UnavailableError
from graphmem.forks import PerProcess
from graphmem.store import memories
from graphmem.store.space import Space, Write

_DELAY_SECONDS = 2.0
_log = logging.getLogger("graphmem")


@dataclass(frozen=True, slots=True)
class Returned:
    """The memories that one search returned."""

    ids: Sequence[str]
    at: datetime


class Recalls:
    """One client's unwritten recalls. They are written within seconds, and when the process exits."""

    def __init__(self) -> None:
        # Those noted before a fork are the parent's to write.
        self._queue = PerProcess(_RecallQueue)

    def note(self, space: Space, *recalls: Returned) -> None:
        self._queue.get().note(space, *recalls)

    def flush(self, space: Space) -> None:
        """Write this namespace's recalls, or wait for whoever does. It never waits for another namespace."""
        self._queue.get().flush(space)

    def close(self) -> None:
        self._queue.get().close()


class _RecallQueue:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Space, list[Returned]]] = {}
        # A namespace's turn is held while its batch is on the way, so that a caller who flushes waits for it.
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._timer: threading.Timer | None = None
        self._at_exit: Finalize | None = None
        self._closed = False
        self._lock = threading.Lock()  # Never held during a write.

    def note(self, space: Space, *recalls: Returned) -> None:
        with self._lock:
            if self._closed:
                return
            self._waiting.setdefault(space.key, (space, []))[1].extend(recalls)
            # Unlike atexit's, these also run at the end of a multiprocessing worker.
            self._at_exit = self._at_exit or Finalize(None, _unattended, [self.close], exitpriority=0)
            self._schedule()

    def flush(self, space: Space) -> None:
        with self._turn(space.key):
            with self._lock:
                _, recalls = self._waiting.pop(space.key, (space, []))
            try:
                if recalls:
                    space.write(partial(_reinforce, recalls))
            except UnavailableError:
                self.note(space, *recalls)
                raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            spaces = [space for space, _ in self._waiting.values()]
            under_way = list(self._turns.values())
            self._stand_down()
        try:
            for space in spaces:
                self.flush(space)
            for turn in under_way:
                with turn:
                    pass
        finally:
            self._waiting.clear()

    def _turn(self, key: str) -> threading.Lock:
        with self._lock:
            return self._turns.setdefault(key, threading.Lock())

    def _schedule(self) -> None:
        if self._timer is None:
            timer = threading.Timer(_DELAY_SECONDS, self._flush_due)
            timer.daemon = True
            timer.start()
            self._timer = timer

    def _stand_down(self) -> None:
        for pending in (self._timer, self._at_exit):
            if pending:
                pending.cancel()
        self._timer = self._at_exit = None

    def _flush_due(self) -> None:
        with self._lock:
            self._timer = None
            if self._closed:
                return
            spaces = [space for space, _ in self._waiting.values()]
            if not spaces and not self._turns:
                self._stand_down()
                return
            # If a write below is held up, the next timer takes the other namespaces.
            self._schedule()
        for space in spaces:
            if not self._turn(space.key).locked():
                _unattended(partial(self.flush, space))


def _unattended(flush: Callable[[], None]) -> None:
    try:
        flush()
    except GraphMemError as error:
        _log.warning("Could not write the reinforcement from recent searches: %s", error)


def _reinforce(recalls: Sequence[Returned], write: Write) -> None:
    stored = memories.read_memories(write, {id for recall in recalls for id in recall.ids})
    before = {memory.id: memory for memory in stored.values()}
    states = {id: memory.state for id, memory in before.items()}
    for recall in recalls:
        returned = [stored[id] for id in recall.ids if id in stored]
        facts = [each for each in returned if isinstance(each, StoredFact)]
        for memory in returned:
            together = isinstance(memory, StoredFact) and any(_linked(memory, other) for other in facts)
            states[memory.id] = states[memory.id].recalled(write.rules.policy, recall.at, together=together)
    memories.update(write, ((memory, replace(memory, state=states[id])) for id, memory in before.items()))
    if not stored:
        write.drop_if_empty()


def _linked(one: StoredFact, other: StoredFact) -> bool:
    return one.id != other.id and not {one.subject_id, one.object_id}.isdisjoint(
        (other.subject_id, other.object_id)
    )
