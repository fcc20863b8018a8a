"""The tools as an MCP server: `build_server` makes it for any transport, and `serve` runs it on stdio."""

import json
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from graphmem.errors import GraphMemError
from graphmem.integrations.opening import LazyMemory
from graphmem.integrations.tool_schemas import TOOLS, Offer

try:
    import anyio.to_thread
    from mcp import types
    from mcp.server import Server
    from mcp.server.stdio import stdio_server
except ImportError as error:
    raise ImportError("The MCP server needs the MCP SDK: pip install 'graphmem[mcp]'") from error

if TYPE_CHECKING:
    from graphmem import Memory, MemoryTools

_INSTRUCTIONS = (
    "Long-term memory of this user or project. Call profile at the start, recall before answering anything "
    "that depends on what was said before, and remember when you are told something that will matter later: "
    "a fact, a change, an instruction, a decision or a task."
)


def serve(
    open: Callable[[str], "Memory"],
    namespace: str,
    speaker: str,
    also: Sequence[str] = (),
    read_only: Sequence[str] = (),
    rerank: bool = True,
) -> None:
    """Until standard input closes. The handshake waits for no server, model or download."""
    memory = LazyMemory(lambda: open(namespace))

    def tools(context: object) -> "MemoryTools":
        opened = memory.get()
        from graphmem import MemoryTools

        return MemoryTools(opened, speaker=speaker, also=also, read_only=read_only, rerank=rerank)

    server = build_server(tools, Offer.of(namespace, also, read_only))

    async def run() -> None:
        # From here on the SDK sends whatever else is written to stdout to stderr.
        async with stdio_server() as (reader, writer):
            threading.Thread(target=_open_early, args=(memory,), daemon=True).start()
            await server.run(reader, writer, server.create_initialization_options())

    try:
        anyio.run(run)
    finally:
        # A download that is still under way is not waited for. The next start takes it up.
        if memory.is_open:
            with suppress(GraphMemError):
                memory.close()


def _open_early(memory: LazyMemory) -> None:
    try:
        memory.get()
    except GraphMemError as error:
        print(f"graphmem: {error} Each tool call tries again.", file=sys.stderr, flush=True)


def build_server(tools: Callable[[Any], "MemoryTools"], offer: Offer | None = None) -> Server[Any]:
    """`tools` gives those of one call, from the SDK's context of its request. It runs in a worker thread."""

    def answer(context: object, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return tools(context).run(name, arguments)

    async def list_tools(context: object, page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_described(offer or Offer()))

    async def call_tool(context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await anyio.to_thread.run_sync(
                answer, context, call.name, call.arguments or {}, abandon_on_cancel=True
            )
        except GraphMemError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = json.dumps(result, ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    return Server(
        "graphmem",
        version=version("graphmem"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _described(offer: Offer) -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=tool.description(),
            input_schema=tool.parameters(offer.namespaces_for(tool)),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.effect == "reads",
                destructive_hint=tool.effect == "destroys",
                open_world_hint=False,
            ),
        )
        for name, tool in TOOLS.items()
    ]
