"""The decay tick and refining, on a schedule."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from graphmem.errors import InvalidInputError, UnavailableError

if TYPE_CHECKING:
    from graphmem import Memory, RefineReport, TickReport

    # Told the job ("tick" or "refine"), its namespace if it has one, and its report or its failure.
    Listener = Callable[[str, str | None, "TickReport | RefineReport | Exception"], object]

_log = logging.getLogger("graphmem")
_NAMES_PER_PAGE, _LONGEST_WAIT_SECONDS, _MOST_ROUNDS_SKIPPED = 1000, 60.0, 128


class Upkeep:
    """Runs the tick and, if the memory has a refiner, `refine`, each in a thread of its own.

    It looks after the memory's namespace and those in `also`, or with `everywhere` the whole database, in
    turns with other clients. A pause of None leaves a job out. Without a `listener`, it logs failures.
    """

    def __init__(
        self,
        memory: "Memory",
        *,
        tick_every: timedelta | None = timedelta(hours=1),
        refine_every: timedelta | None = timedelta(minutes=10),
        also: Sequence[str] = (),
        everywhere: bool = False,
        listener: "Listener | None" = None,
        stopping: threading.Event | None = None,
    ) -> None:
        for name, pause in (("tick_every", tick_every), ("refine_every", refine_every)):
            if pause is not None and not (isinstance(pause, timedelta) and pause > timedelta(0)):
                raise InvalidInputError(f"{name} must be a timedelta above zero, or None; got {pause!r}.")
        if isinstance(also, str):
            raise InvalidInputError("also must be a list of namespaces.")
        self._memory, self._tick_every, self._refine_every = memory, tick_every, refine_every
        self._names = None if everywhere else list(dict.fromkeys([memory.namespace, *also]))
        self._tell = listener or _log_failures
        self._stopping = stopping or threading.Event()
        self._rounds = RefiningRounds(self._tell, self._stopping)
        self._threads: list[threading.Thread] = []

    def start(self, *, after: timedelta = timedelta(0)) -> Self:
        """Both jobs are safe to cut short, so the process does not wait for them when it exits."""
        jobs = []
        if self._tick_every:
            pause = self._tick_every.total_seconds()
            # The database knows when its tick is due, so asking often costs little and a restart skips none.
            jobs.append((self._tick, pause if self._names else min(pause / 4, _LONGEST_WAIT_SECONDS)))
        if self._refine_every:
            jobs.append((self._refine, self._refine_every.total_seconds()))
        if not self._threads:
            self._threads = [
                threading.Thread(target=self._run, args=(*job, after.total_seconds()), daemon=True)
                for job in jobs
            ]
            for thread in self._threads:
                thread.start()
        return self

    def stop(self) -> None:
        """Wait for the tick or the stretch that is under way."""
        self._stopping.set()
        self.join()

    def join(self, timeout: float | None = None) -> None:
        for thread in self._threads:
            thread.join(timeout)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _run(self, job: Callable[[], None], pause: float, delay: float) -> None:
        if not (delay and self._stopping.wait(delay)):
            repeat(job, pause, self._stopping.wait)

    def _tick(self) -> None:
        assert self._tick_every
        names: Sequence[str | None] = [None] if self._names is None else self._names
        for name in names:
            report: TickReport | Exception | None
            try:
                if name is None:
                    report = self._memory.decay_tick_if_due(self._tick_every)
                else:
                    report = self._memory.for_namespace(name).decay_tick()
            except Exception as error:  # The schedule must outlast any one failure.
                report = error
            if report:
                self._tell("tick", name, report)

    def _refine(self) -> None:
        self._rounds.run(self._memory, self._names)


class _StoppedError(Exception):
    pass


class RefiningRounds:
    """Failures cost tokens too, so a namespace that has some sits out twice as many rounds each time."""

    def __init__(self, tell: "Listener", stopping: threading.Event | None = None) -> None:
        self._tell, self._stopping = tell, stopping or threading.Event()
        self._has_refiner: bool | None = None
        self._round = 0
        # By namespace, the round of its next try, and how many it last sat out.
        self._resting: dict[str, tuple[int, int]] = {}

    def run(self, memory: "Memory", names: Sequence[str] | None) -> None:
        """Refine these namespaces, or with None all. Without a refiner it does nothing."""
        self._round += 1
        try:
            if self._has_refiner is None:
                self._has_refiner = memory.stats().backlog is not None
            with suppress(_StoppedError):
                for name in (names or all_namespaces(memory)) if self._has_refiner else ():
                    self._go_on()
                    self._refine(memory.for_namespace(name))
        except Exception as error:  # The schedule must outlast any one failure.
            self._tell("refine", None, error)

    def _refine(self, memory: "Memory") -> None:
        name = memory.namespace
        due, rest = self._resting.get(name, (0, 0))
        if self._round < due:
            return
        report: RefineReport | Exception
        try:
            report = memory.refine(progress=self._go_on)
        except (_StoppedError, UnavailableError):
            raise
        except Exception as error:  # One namespace does not stop the others.
            report = error
        self._resting.pop(name, None)
        if isinstance(report, Exception) or (report.failed and report.backlog):
            rest = min(2 * rest or 1, _MOST_ROUNDS_SKIPPED)
            self._resting[name] = (self._round + rest + 1, rest)
        if isinstance(report, Exception) or report.read or report.failed:
            self._tell("refine", name, report)

    def _go_on(self, *progress: object) -> None:
        if self._stopping.is_set():
            raise _StoppedError


def repeat(job: Callable[[], object], pause: float, wait: Callable[[float], object]) -> None:
    """Begin the job every `pause` seconds, until `wait` returns something true."""
    while True:
        due = time.monotonic() + pause
        job()
        if wait(max(0.0, due - time.monotonic())):
            return


def all_namespaces(memory: "Memory") -> Iterator[str]:
    after = None
    while page := memory.namespaces(limit=_NAMES_PER_PAGE, after=after):
        yield from page
        after = page[-1]


def _log_failures(job: str, namespace: str | None, outcome: "TickReport | RefineReport | Exception") -> None:
    problems = [outcome] if isinstance(outcome, Exception) else getattr(outcome, "failed", {}).values()
    for problem in dict.fromkeys(map(str, problems)):
        _log.warning("graphmem's %s failed in %r: %s", job, namespace or "the database", problem)
