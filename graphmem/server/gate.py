"""What every request passes before its body is read: the key, the limits and the log."""

import time
from collections.abc import Collection
from contextlib import ExitStack

import anyio
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem import Key
from graphmem.errors import ServerError, UnavailableError
from graphmem.server import bodies, failures, logs
from graphmem.server.backend import Backend
from graphmem.server.places import Places

# These tell nothing of any tenant. Every other path needs a key, whether or not it has a route.
OPEN_PATHS = ("/healthz", "/metrics", "/openapi.json", "/docs")
PAGE_FILES = "/docs/files"
MCP_PATH = "/mcp"
# How nginx logs a request whose client left before the answer.
_CLIENT_LEFT = 499


class Gate:
    """ASGI middleware. It leaves the request's `Key` in `request.state.key`."""

    def __init__(self, app: ASGIApp, backend: Backend, paths: Collection[str]) -> None:
        self._app, self._backend, self._paths = app, backend, paths
        self._requests, self._subscriptions = (
            Places(kind, backend.capacity, backend.metrics.in_flight.labels(kind))
            for kind in ("requests", "subscriptions")
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_open(scope["path"]):
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), _CLIENT_LEFT

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            with anyio.move_on_after(self._backend.capacity.patience) as waiting:
                await send(message)
            if waiting.cancelled_caught:  # A client that does not read would hold its place for ever.
                raise ClientDisconnect

        try:
            await self._admit(scope, receive, noting)
        except ClientDisconnect:
            pass
        except Exception as error:  # Whatever it is, the caller gets an answer and the log no text.
            response = self._refusal(scope, error)
            if response.status_code >= 500:
                logs.fault("failure", error, call=self._call(scope))
            if status == _CLIENT_LEFT:
                await response(scope, receive, noting)
        finally:
            self._record(scope, status, time.perf_counter() - began)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, call, capacity = Headers(scope=scope), self._call(scope), self._backend.capacity
        key = scope.setdefault("state", {})["key"] = await self._key(headers)
        uploading = call.endswith("import_file") and bodies.is_upload(headers)
        limit = capacity.upload if uploading else capacity.body
        bodies.require_within(int(headers.get("content-length", 0)), limit)
        places = self._subscriptions if call == "subscribe" else self._requests
        with places.of_key(key), ExitStack() as working:
            # Until its body has arrived, a request costs other keys nothing.
            body = bodies.limited(
                receive, limit, capacity.patience, lambda: working.enter_context(places.shared(key))
            )
            await self._app(scope, body, send)

    async def _key(self, headers: Headers) -> Key:
        try:
            return await self._backend.authenticate(headers.get("authorization", ""))
        except ServerError as error:
            # Its own message has the database's address, which is not for a stranger.
            raise UnavailableError("The key cannot be checked, since Neo4j does not answer.") from error

    def _refusal(self, scope: Scope, error: Exception) -> Response:
        if scope["path"] == MCP_PATH:
            return failures.rpc_answer(error, scope.get("state", {}).get("rpc_id"))
        return failures.answer(error)

    def _call(self, scope: Scope) -> str:
        """An unknown path could be any text, so it is neither logged nor made a label."""
        path: str = scope["path"]
        return path.rpartition("/")[2] if path in self._paths else "unknown"

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        call, state, metrics = self._call(scope), scope.get("state", {}), self._backend.metrics
        metrics.requests.labels(call, status).inc()
        metrics.seconds.labels(call).observe(seconds)
        who = {"key": key.name, "key_id": key.id} if (key := state.get("key")) else {}
        where = {"namespace": state["namespace"]} if "namespace" in state else {}
        logs.event("request", call=call, status=status, ms=round(seconds * 1000, 1), **who, **where)


def _is_open(path: str) -> bool:
    return path in OPEN_PATHS or path.startswith(f"{PAGE_FILES}/")
