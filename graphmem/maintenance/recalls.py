"""Reinforcement from searches, written in batches so that a search never waits for it."""

import atexit
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from graphmem.core.records import StoredFact
from graphmem.errors import GraphMemError, UnavailableError
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.store.views import Write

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
        self._waiting: dict[str, tuple[Space, list[Returned]]] = {}
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()
        # Held while a batch is on its way, so that a caller who flushes waits for it too.
        self._writing = threading.Lock()

    def note(self, space: Space, *recalls: Returned) -> None:
        with self._lock:
            self._waiting.setdefault(space.key, (space, []))[1].extend(recalls)
            if self._timer is None:
                self._timer = threading.Timer(_DELAY_SECONDS, self._flush_unattended)
                self._timer.daemon = True
                self._timer.start()
                atexit.register(self._flush_unattended)

    def flush(self, space: Space) -> None:
        with self._writing:
            with self._lock:
                _, recalls = self._waiting.pop(space.key, (space, []))
            try:
                if recalls:
                    space.write(partial(_reinforce, recalls))
            except UnavailableError:
                self.note(space, *recalls)
                raise

    def flush_all(self) -> None:
        with self._lock:
            spaces = [space for space, _ in self._waiting.values()]
            self._stop_timer()
        for space in spaces:
            self.flush(space)
        with self._writing:
            return

    def close(self) -> None:
        try:
            self.flush_all()
        finally:
            with self._lock:
                self._waiting.clear()
                self._stop_timer()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
            atexit.unregister(self._flush_unattended)

    def _flush_unattended(self) -> None:
        try:
            self.flush_all()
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
