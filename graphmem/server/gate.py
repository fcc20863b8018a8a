"""What every request passes before its body is read: the key, the limits and the log."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from prometheus_client import Gauge
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem import Key
from graphmem.errors import ServerError, UnavailableError
from graphmem.server import failures, logs
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity
from graphmem.server.failures import BusyError, TooLargeError

# These tell nothing of any tenant. Every other path needs a key, whether or not it has a route.
OPEN_PATHS = ("/healthz", "/metrics", "/openapi.json", "/docs")
PAGE_FILES = "/docs/files"
# How nginx logs a request whose client left before the answer.
_CLIENT_LEFT = 499


class Gate:
    """ASGI middleware. It leaves the request's `Key` in `request.state.key`."""

    def __init__(self, app: ASGIApp, backend: Backend, paths: Collection[str]) -> None:
        self._app, self._backend, self._paths = app, backend, paths
        self._requests, self._subscriptions = (
            _Places(kind, backend.capacity, backend.metrics.in_flight.labels(kind))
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
            await send(message)

        try:
            await self._admit(scope, receive, noting)
        except ClientDisconnect:
            pass
        except Exception as error:  # Whatever it is, the caller gets an answer and the log no text.
            response = failures.answer(error)
            if response.status_code >= 500:
                logs.fault("failure", error, call=self._call(scope))
            if status == _CLIENT_LEFT:
                await response(scope, receive, noting)
        finally:
            self._record(scope, status, time.perf_counter() - began)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, call, capacity = Headers(scope=scope), self._call(scope), self._backend.capacity
        key = scope.setdefault("state", {})["key"] = await self._key(headers)
        limit = capacity.upload if call == "import_file" and is_upload(headers) else capacity.body
        _require_within(int(headers.get("content-length", 0)), limit)
        with (self._subscriptions if call == "subscribe" else self._requests).taken(key):
            await self._app(scope, _counting(receive, limit), send)

    async def _key(self, headers: Headers) -> Key:
        try:
            return await self._backend.authenticate(headers.get("authorization", ""))
        except ServerError as error:
            # Its own message has the database's address, which is not for a stranger.
            raise UnavailableError("The key cannot be checked, since Neo4j does not answer.") from error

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


class _Places:
    """Room for some requests at once, of which one key may take only a part. Only the event loop uses it."""

    def __init__(self, kind: str, capacity: Capacity, gauge: Gauge) -> None:
        self._kind, self._capacity, self._gauge = kind, capacity, gauge
        self._by_key: Counter[str] = Counter()

    @contextmanager
    def taken(self, key: Key) -> Iterator[None]:
        if self._by_key[key.id] >= (limit := self._capacity.requests_per_key):
            raise BusyError(f"This key is at its limit of {limit:,} open {self._kind}. Try again shortly.")
        if self._by_key.total() >= (limit := self._capacity.requests):
            raise BusyError(f"The service is at its limit of {limit:,} open {self._kind}. Try again shortly.")
        self._by_key[key.id] += 1
        try:
            with self._gauge.track_inprogress():
                yield
        finally:
            self._by_key -= Counter([key.id])


def is_upload(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")


def _is_open(path: str) -> bool:
    return path in OPEN_PATHS or path.startswith(f"{PAGE_FILES}/")


def _counting(receive: Receive, limit: int) -> Receive:
    """A body that comes in chunks does not say its length ahead."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _require_within(size, limit)
        return message

    return counted


def _require_within(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"The body is over this service's limit of {limit:,} bytes. Send it in parts.")
