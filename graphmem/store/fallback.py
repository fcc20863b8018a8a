"""Running a search's statement so that an index which fails, or never answers, does not fail the search."""

import logging
import threading
import time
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
PATIENCE_SECONDS = 10.0
# How long a client then leaves the indexes alone, so that it does not wait, and warn, at every search.
REST_SECONDS = 60.0
# For each client, the form that last helped, and until when it starts with that one.
_resting: WeakKeyDictionary[Connection, tuple[int, float]] = WeakKeyDictionary()


def read_with_fallback(connection: Connection, name: str, /, **parameters: Any) -> list[Row]:
    """`connection.read`, for a statement that uses the vector or full-text indexes."""
    helped, until = _resting.get(connection, (0, 0.0))
    first = helped if time.monotonic() < until else 0
    race = _Race(connection, name, parameters)
    form, rows = race.run(first)
    if form > first:
        _resting[connection] = form, time.monotonic() + REST_SECONDS
        _log.warning(
            "A search index failed, so searches scan their whole namespace, which is slower. "
            "Run `graphmem check --repair`. %s",
            race.errors[0] if race.errors else f"Neo4j gave no answer in {PATIENCE_SECONDS:g} seconds.",
        )
    return rows


class _Race:
    """The forms of one statement. Each has a thread, since the driver cannot give up on a silent server."""

    def __init__(self, connection: Connection, name: str, parameters: Row) -> None:
        self._connection, self._name, self._parameters = connection, name, parameters
        self._outcomes: SimpleQueue[tuple[int, list[Row] | BaseException]] = SimpleQueue()
        self.errors: list[ServerError] = []

    def run(self, first: int) -> tuple[int, list[Row]]:
        """The form that answered first, and its rows."""
        newest = self._start(first)
        while True:
            try:
                form, outcome = self._outcomes.get(timeout=PATIENCE_SECONDS if newest < _LAST_FORM else None)
            except Empty:
                newest = self._start(newest + 1)
                continue
            if not isinstance(outcome, BaseException):
                return form, outcome
            if not isinstance(outcome, ServerError) or isinstance(outcome, UnavailableError):
                raise outcome
            self.errors.append(outcome)
            if form == _LAST_FORM:
                # It fails without them too, so the indexes were not the cause.
                raise self.errors[0]
            if form == newest:
                newest = self._start(newest + 1)

    def _start(self, form: int) -> int:
        threading.Thread(target=self._report, args=(form,), name="graphmem-search", daemon=True).start()
        return form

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
