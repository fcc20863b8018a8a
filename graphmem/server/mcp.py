"""The tools over MCP's streamable HTTP, with the keys and rights of the other routes."""

import json
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import anyio.to_thread
from mcp import types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from graphmem import Key, MemoryTools
from graphmem.errors import InvalidInputError
from graphmem.integrations.mcp import build_server
from graphmem.integrations.tool_schemas import TOOLS
from graphmem.server.backend import Backend
from graphmem.server.failures import ForbiddenError
from graphmem.server.logs import audited
from graphmem.server.rights import Right, has_right, require_reach, require_right

_RIGHTS = {"reads": Right.READ, "adds": Right.WRITE, "destroys": Right.AMEND}
_OPTIONS = ("namespace", "speaker", "also")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_ORIGINS = "GRAPHMEM_MCP_ORIGINS"


class McpEndpoint:
    """It keeps no session, so any replica answers any request, and each one's key is checked anew."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._transport = StreamableHTTPSessionManager(
            _offering_by_right(build_server(lambda context: context.request.state.tools)),
            json_response=True,
            stateless=True,
            max_request_body_size=backend.capacity.body,
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # The tools run in anyio's shared threads, of which one tenant must not be able to take all.
        anyio.to_thread.current_default_thread_limiter().total_tokens += self._backend.capacity.requests
        async with self._transport.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        _require_known_origin(request.headers.get("origin"))
        body = await request.body()
        self._check(request, body)
        options = _options(request)
        require_reach(request.state.key, options)
        request.state.namespace = options["namespace"]
        request.state.tools = _KeyedTools(self._backend, request.state.key, **options)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        await self._transport.handle_request(scope, again, send)

    def _check(self, request: Request, body: bytes) -> None:
        """Refuse a call here, since the SDK would answer with 200. What is malformed is left to the SDK."""
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            return
        match message:
            case {"id": int() | str() as id}:
                request.state.rpc_id = id
        match message:
            case {"method": "tools/call", "params": {"name": str(name)} as call}:
                require_right(request.state.key, _right(name))
                self._backend.require_short_texts(call.get("arguments"))


class _KeyedTools(MemoryTools):
    """The tools of one request."""

    def __init__(self, backend: Backend, key: Key, namespace: str, speaker: str, also: list[str]) -> None:
        super().__init__(backend.memory_for(key, namespace), speaker=speaker, read_only=also)
        self._key, self._namespace = key, namespace

    def run(self, name: str, arguments: str | Mapping[str, Any]) -> dict[str, Any]:
        require_right(self._key, _right(name))  # The SDK parses the body anew, and may read it otherwise.
        run = super().run
        if _right(name) is not Right.AMEND or isinstance(arguments, str):
            return run(name, arguments)
        named = {part: arguments.get(part) for part in ("id", "signal") if part in arguments}
        told = named | {"namespace": self._namespace}
        return audited(lambda: run(name, arguments), self._key, f"mcp.{name}", told)


def _right(tool: str) -> Right:
    return _RIGHTS[TOOLS[tool].effect] if tool in TOOLS else Right.READ


def _offering_by_right(server: Server[Any]) -> Server[Any]:
    """It lists only the tools that a request's key may call."""
    listing = server.get_request_handler("tools/list")
    assert listing

    async def allowed(context: Any, page: Any) -> types.ListToolsResult:
        listed: Any = await listing.handler(context, page)
        key = context.request.state.key
        return types.ListToolsResult(
            tools=[tool for tool in listed.tools if has_right(key, _right(tool.name))]
        )

    server.add_request_handler("tools/list", listing.params_type, allowed)
    return server


def _require_known_origin(origin: str | None) -> None:
    """Only a browser sends one. Agreeing with Host proves nothing, since a site can point its name at us."""
    if origin is None or origin.lower() in os.environ.get(_ORIGINS, "").lower().split():
        return
    with suppress(ValueError):
        if urlsplit(origin).hostname in _THIS_MACHINE:
            return
    raise ForbiddenError(
        f"Pages of this origin may not use /mcp. The service's {_ORIGINS} lists those that may."
    )


def _options(request: Request) -> dict[str, Any]:
    """The address chooses the namespace and the speaker, so that a model cannot."""
    query, (first, *others) = request.query_params, request.state.key.namespaces
    if query.keys() - {*_OPTIONS}:
        raise InvalidInputError(f"The address of /mcp takes only {', '.join(_OPTIONS)}.")
    if "namespace" not in query and (others or first.endswith("*")):
        raise InvalidInputError("This key reaches several namespaces. Choose one: /mcp?namespace=NAME.")
    return {
        "namespace": query.get("namespace", first),
        "speaker": query.get("speaker", "user"),
        "also": query.getlist("also"),
    }
