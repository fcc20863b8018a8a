"""`/healthz` and `/metrics`."""

import asyncio
from typing import Literal

import anyio.to_thread
from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from graphmem.errors import GraphMemError, UnavailableError
from graphmem.server import failures
from graphmem.server.backend import Backend

_PATIENCE_SECONDS = 3.0


class Health(BaseModel):
    status: Literal["ok"]


def add_health_routes(app: FastAPI, backend: Backend) -> None:
    probe = _Probe(backend)

    @app.get(
        "/healthz",
        operation_id="healthz",
        tags=["operations"],
        response_model=Health,
        responses={503: {"model": failures.Failure}},
    )
    async def healthz() -> Health | Response:
        """Whether Neo4j answers. It needs no key."""
        if await probe.succeeds():
            return Health(status="ok")
        return failures.answer(UnavailableError("Neo4j does not answer."))

    @app.get("/metrics", operation_id="metrics", tags=["operations"], response_class=Response)
    async def metrics() -> Response:
        """Figures for Prometheus. It needs no key."""
        return Response(generate_latest(backend.metrics.registry), media_type=CONTENT_TYPE_LATEST)


class _Probe:
    """A read retries for a minute while Neo4j is away, so all who ask meanwhile share the one."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._asking: asyncio.Task[bool] | None = None

    async def succeeds(self) -> bool:
        if self._asking is None or self._asking.done():
            # Not in the calls' threads, since a service that is busy is still healthy.
            self._asking = asyncio.create_task(anyio.to_thread.run_sync(self._ask))
        done, _ = await asyncio.wait([self._asking], timeout=_PATIENCE_SECONDS)
        return any(task.result() for task in done)

    def _ask(self) -> bool:
        try:
            self._backend.memory.settings()
        except GraphMemError:
            return False
        return True
