"""The service's upkeep, in turns with the other replicas, and what it logs of it."""

from datetime import timedelta
from functools import partial

from graphmem import RefineReport, TickReport, Upkeep
from graphmem.server import logs
from graphmem.server.backend import Backend


def start_ticking(backend: Backend, every: timedelta) -> Upkeep:
    """Until the service stops. With a refiner, it refines too."""
    listener = partial(_record, backend)
    return Upkeep(
        backend.memory, tick_every=every, everywhere=True, listener=listener, stopping=backend.stopping
    ).start()


def _record(
    backend: Backend, job: str, namespace: str | None, outcome: TickReport | RefineReport | Exception
) -> None:
    if isinstance(outcome, Exception):
        if job == "tick":
            backend.metrics.ticks.labels("failed").inc()
        logs.fault(job, outcome, **({"namespace": namespace} if namespace else {}))
    elif isinstance(outcome, RefineReport):
        # A server's error may quote a message, so failures are only counted.
        counts = outcome.model_dump(include={"read", "requests", "tokens", "backlog"})
        logs.event(job, namespace=namespace, **counts, failed=len(outcome.failed))
    else:
        failed = list(getattr(outcome, "failed", ()))
        backend.metrics.ticks.labels("partial" if failed else "done").inc()
        logs.event(job, **outcome.model_dump(include={"decayed", "archived", "forgotten"}), failed=failed)
