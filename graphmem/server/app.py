"""The service as an ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from graphmem.server import failures
from graphmem.server.backend import Backend
from graphmem.server.gate import MCP_PATH, PAGE_FILES, Gate
from graphmem.server.health import add_health_routes
from graphmem.server.mcp import McpEndpoint
from graphmem.server.routes import add_routes
from graphmem.server.ui.app import Page
from graphmem.server.ui.doors import KeyDoor

_DESCRIPTION = (
    "Long-term memory for AI agents. Each call takes `namespace` and the arguments of the Python call of "
    "the same name. A time is ISO 8601, and UTC if it has no zone. MCP is at `/mcp`, with the same keys."
)


def create_app(backend: Backend) -> FastAPI:
    mcp = McpEndpoint(backend)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with mcp.running():
            yield

    app = FastAPIOffline(
        title="graphmem",
        description=_DESCRIPTION,
        version="1",
        lifespan=lifespan,
        redoc_url=None,
        static_url=PAGE_FILES,
        # The page would otherwise show a badge from its makers' host.
        swagger_ui_parameters={"validatorUrl": None},
        # FastAPI's own logs for OpenTelemetry quote what failed, which may be a memory.
        telemetry={"logs": False},
        strict_content_type=False,
        redirect_slashes=False,
        exception_handlers={
            RequestValidationError: failures.bad_arguments,
            HTTPException: failures.bad_request,
        },
    )
    paths = add_routes(app, backend)
    add_health_routes(app, backend)
    app.add_route(MCP_PATH, mcp, methods=["POST"])  # type: ignore[arg-type]
    app.add_middleware(Gate, backend=backend, paths={*paths, MCP_PATH})
    app.add_middleware(Page, backend=backend, door=KeyDoor(backend))
    return app
