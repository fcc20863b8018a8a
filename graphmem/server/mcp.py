"""The tools over MCP's streamable HTTP, with the keys and rights of the other routes."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import anyio.to_thread
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from graphmem import Key, MemoryTools
from graphmem.errors import InvalidInputError
from graphmem.integrations.mcp import build_server
from graphmem.integrations.tool_schemas import TOOLS
from graphmem.server.backend import Backend
from graphmem.server.failures import ForbiddenError, TooLargeError, status_of
from graphmem.server.logs import audited
from graphmem.server.rights import Right, require_reach, require_right

_RIGHTS = {"reads": Right.READ, "adds": Right.WRITE, "destroys": Right.AMEND}
_OPTIONS = ("namespace", "speaker", "also")


class McpEndpoint:
    """It keeps no session, so any replica answers any request, and each one's key is checked anew."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._transport = StreamableHTTPSessionManager(
            build_server(lambda context: context.request.state.tools),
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
        request = Request(scope)
        options = _options(request)
        require_reach(request.state.key, options)
        request.state.namespace = options["namespace"]
        tools = request.state.tools = _KeyedTools(self._backend, request.state.key, **options)

        async def with_status(message: Message) -> None:
            if tools.refusal and "status" in message:
                message["status"] = status_of(tools.refusal)
            await send(message)

        await self._transport.handle_request(scope, receive, with_status)


class _KeyedTools(MemoryTools):
    """The tools of one request. The SDK answers any tool's error with 200, so `refusal` keeps the cause."""

    def __init__(self, backend: Backend, key: Key, namespace: str, speaker: str, also: list[str]) -> None:
        super().__init__(backend.memory_for(key, namespace), speaker=speaker, read_only=also)
        self._backend, self._key, self._namespace = backend, key, namespace
        self.refusal: Exception | None = None

    def run(self, name: str, arguments: str | Mapping[str, Any]) -> dict[str, Any]:
        right = _RIGHTS[TOOLS[name].effect] if name in TOOLS else Right.READ
        try:
            require_right(self._key, right)
            self._backend.require_short_texts(arguments)
        except (ForbiddenError, TooLargeError) as error:
            self.refusal = error
            raise
        run = super().run
        if right is not Right.AMEND or isinstance(arguments, str):
            return run(name, arguments)
        named = {part: arguments.get(part) for part in ("id", "signal") if part in arguments}
        told = named | {"namespace": self._namespace}
        return audited(lambda: run(name, arguments), self._key, f"mcp.{name}", told)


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
