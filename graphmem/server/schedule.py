"""The decay tick on a schedule, in turns with the other replicas."""

import threading
from datetime import timedelta

from graphmem.server import logs
from graphmem.server.backend import Backend

_LONGEST_WAIT_SECONDS = 60.0


def start_ticking(backend: Backend, every: timedelta) -> threading.Thread:
    """Until the service stops. A tick is safe to cut short, so the process need not wait for one."""
    thread = threading.Thread(target=_tick_until_stopped, args=(backend, every), daemon=True)
    thread.start()
    return thread


def _tick_until_stopped(backend: Backend, every: timedelta) -> None:
    # The database knows when one is due, so asking often costs little and a restart skips none.
    wait = min(every.total_seconds() / 4, _LONGEST_WAIT_SECONDS)
    while True:
        _tick(backend, every)
        if backend.stopping.wait(wait):
            return


def _tick(backend: Backend, every: timedelta) -> None:
    try:
        report = backend.memory.decay_tick_if_due(every)
    except Exception as error:  # The schedule must outlast any one failure.
        backend.metrics.ticks.labels("failed").inc()
        logs.fault("tick", error)
        return
    if report:
        backend.metrics.ticks.labels("partial" if report.failed else "done").inc()
        counts = report.model_dump(include={"decayed", "archived", "forgotten"})
        logs.event("tick", **counts, failed=list(report.failed))
