"""Running a search's statement so that an index which fails, or never answers, does not fail the search."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any
from weakref import WeakKeyDictionary

from graphmem.errors import ServerError, UnavailableError
from graphmem.store.connection import Connection, Row, Run

_log = logging.getLogger("graphmem")

# How long a statement has before its scan runs beside it. The first answer counts, so slowness is no failure.
# Neo4j does fall silent: it cannot send an error that has no message, and compiled Java throws such errors.
PATIENCE_SECONDS = 10.0
# A statement's first run may have to be planned, which takes long on a busy server that has just started.
_FIRST_RUN_FACTOR = 4
# How long a client then leaves the indexes alone, so that it does not wait, and warn, at every search.
_REST_SECONDS = 60.0


@dataclass(slots=True)
class _Experience:
    """What one client has seen of the indexes."""

    answered: set[str] = field(default_factory=set)
    scanning_until: float = 0.0

    @property
    def is_scanning(self) -> bool:
        return time.monotonic() < self.scanning_until


_experiences: WeakKeyDictionary[Connection, _Experience] = WeakKeyDictionary()


def read_with_fallback(connection: Connection, name: str, /, **parameters: Any) -> list[Row]:
    """`connection.read`, for a statement that uses the vector or full-text indexes."""
    return begin_with_fallback(connection, name, **parameters)()


def run_with_fallback(connection: Connection, name: str, /, **parameters: Any) -> list[Row]:
    """The same on a cluster's writer, which has all that any client has committed."""
    return _begin(connection, connection.run, name, parameters)()


def begin_with_fallback(connection: Connection, name: str, /, **parameters: Any) -> Callable[[], list[Row]]:
    """Starts a read. What it returns waits for the rows."""
    return _begin(connection, connection.read, name, parameters)


def _begin(connection: Connection, run: Run, name: str, parameters: Row) -> Callable[[], list[Row]]:
    seen = _experiences.setdefault(connection, _Experience())
    patience = PATIENCE_SECONDS * (1 if name in seen.answered else _FIRST_RUN_FACTOR)
    race = _Race(run, name, parameters, scan=(was_scanning := seen.is_scanning))

    def rows() -> list[Row]:
        scanned, found = race.finish(patience)
        seen.answered.add(name)
        # Another statement may have met the same fault meanwhile.
        if scanned and not (was_scanning or seen.is_scanning):
            seen.scanning_until = time.monotonic() + _REST_SECONDS
            _log.warning(
                "A search index failed, so searches scan their whole namespace, which is slower. "
                "If this goes on, run `graphmem check --repair`. %s",
                race.errors[0] if race.errors else f"Neo4j gave no answer in {patience:g} seconds.",
            )
        return found

    return rows


def scan_of(name: str) -> str:
    """The statement that gives the same columns as this one, without the vector and full-text indexes."""
    return f"scans/{name.rpartition('/')[2]}"


class _Race:
    """A statement and its scan. Each has a thread, since the driver cannot give up on a silent server."""

    def __init__(self, run: Run, name: str, parameters: Row, *, scan: bool) -> None:
        self._run, self._name, self._parameters = run, name, parameters
        self._outcomes: SimpleQueue[tuple[bool, list[Row] | BaseException]] = SimpleQueue()
        self._started = time.monotonic()
        self.errors: list[ServerError] = []
        self._start(scan)

    def finish(self, patience: float) -> tuple[bool, list[Row]]:
        """Whether the scan answered first, and the rows."""
        while True:
            left = max(0.0, self._started + patience - time.monotonic())
            try:
                scanned, outcome = self._outcomes.get(timeout=None if self._scanning else left)
            except Empty:
                self._start(True)
                continue
            if not isinstance(outcome, BaseException):
                return scanned, outcome
            if not isinstance(outcome, ServerError) or isinstance(outcome, UnavailableError):
                raise outcome
            self.errors.append(outcome)
            if scanned:
                # It fails without them too, so the indexes were not the cause.
                raise self.errors[0]
            if not self._scanning:
                self._start(True)

    def _start(self, scan: bool) -> None:
        self._scanning = scan
        threading.Thread(target=self._report, args=(scan,), name="graphmem-search", daemon=True).start()

    def _report(self, scan: bool) -> None:
        name = scan_of(self._name) if scan else self._name
        try:
            self._outcomes.put((scan, self._run(name, **self._parameters)))
        except BaseException as error:  # It is raised again in the caller's thread.
            self._outcomes.put((scan, error))
