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
from graphmem.store.connection import Connection, Row, statement
from graphmem.store.scans import without_any_index, without_vector_indexes

_log = logging.getLogger("graphmem")

# Form 0 is the statement as it is written. Each later one needs less.
_REWRITES = {1: without_vector_indexes, 2: without_any_index}
_LAST_FORM = max(_REWRITES)
# How long a form has before the next one runs beside it. The first answer counts, so slowness is no failure.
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
    # The form that last helped, and until when statements start with that one.
    helped: int = 0
    until: float = 0.0

    @property
    def first_form(self) -> int:
        return self.helped if time.monotonic() < self.until else 0


_experiences: WeakKeyDictionary[Connection, _Experience] = WeakKeyDictionary()


def read_with_fallback(connection: Connection, name: str, /, **parameters: Any) -> list[Row]:
    """`connection.read`, for a statement that uses the vector or full-text indexes."""
    return begin_with_fallback(connection, name, **parameters)()


def begin_with_fallback(connection: Connection, name: str, /, **parameters: Any) -> Callable[[], list[Row]]:
    """Starts that read. What it returns waits for the rows."""
    seen = _experiences.setdefault(connection, _Experience())
    patience = PATIENCE_SECONDS * (1 if name in seen.answered else _FIRST_RUN_FACTOR)
    race = _Race(connection, name, parameters, first := seen.first_form)

    def rows() -> list[Row]:
        form, found = race.finish(patience)
        seen.answered.add(name)
        # Another statement may have met the same fault meanwhile.
        if form > max(first, seen.first_form):
            seen.helped, seen.until = form, time.monotonic() + _REST_SECONDS
            _log.warning(
                "A search index failed, so searches scan their whole namespace, which is slower. "
                "If this goes on, run `graphmem check --repair`. %s",
                race.errors[0] if race.errors else f"Neo4j gave no answer in {patience:g} seconds.",
            )
        return found

    return rows


class _Race:
    """The forms of one statement. Each has a thread, since the driver cannot give up on a silent server."""

    def __init__(self, connection: Connection, name: str, parameters: Row, first: int) -> None:
        self._connection, self._name, self._parameters = connection, name, parameters
        self._outcomes: SimpleQueue[tuple[int, list[Row] | BaseException]] = SimpleQueue()
        self.errors: list[ServerError] = []
        self._start(first)

    def finish(self, patience: float) -> tuple[int, list[Row]]:
        """The form that answered first, and its rows."""
        while True:
            left = max(0.0, self._started + patience - time.monotonic())
            try:
                form, outcome = self._outcomes.get(timeout=left if self._newest < _LAST_FORM else None)
            except Empty:
                self._start(self._newest + 1)
                continue
            if not isinstance(outcome, BaseException):
                return form, outcome
            if not isinstance(outcome, ServerError) or isinstance(outcome, UnavailableError):
                raise outcome
            self.errors.append(outcome)
            if form == _LAST_FORM:
                # It fails without them too, so the indexes were not the cause.
                raise self.errors[0]
            if form == self._newest:
                self._start(form + 1)

    def _start(self, form: int) -> None:
        self._newest, self._started = form, time.monotonic()
        threading.Thread(target=self._report, args=(form,), name="graphmem-search", daemon=True).start()

    def _report(self, form: int) -> None:
        try:
            self._outcomes.put((form, self._read(form)))
        except BaseException as error:  # It is raised again in the caller's thread.
            self._outcomes.put((form, error))

    def _read(self, form: int) -> list[Row]:
        if form not in _REWRITES:
            return self._connection.read(self._name, **self._parameters)
        text = _REWRITES[form](statement(self._name))
        return self._connection.run_text(text, self._parameters, write=False)
