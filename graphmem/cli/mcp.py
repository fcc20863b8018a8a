"""`graphmem mcp`."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.options import Namespace, Rerank, open_memory
from graphmem.errors import GraphMemError
from graphmem.integrations.upkeep import Upkeep

if TYPE_CHECKING:
    from graphmem import Memory

# The upkeep waits this long, so that a client's first calls have the machine to themselves.
_FIRST_CALLS = timedelta(minutes=1)


def mcp(
    namespace: Namespace = "default",
    speaker: Annotated[str, typer.Option(help="Whose words the model passes on.")] = "user",
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMESPACE", help="Read this one too, and let the model write to it. May be repeated."
        ),
    ] = None,
    read_only: Annotated[
        list[str] | None, typer.Option(metavar="NAMESPACE", help="Read this one too. May be repeated.")
    ] = None,
    rerank: Rerank = True,
    as_json: Annotated[bool, typer.Option("--json", help="Changes nothing: MCP is JSON already.")] = False,
) -> None:
    """Serve the memory to an MCP client over stdio, and look after it meanwhile."""
    try:
        from graphmem.integrations.mcp import serve
    except ImportError as error:
        raise GraphMemError(str(error)) from None

    def open_with_upkeep(name: str) -> "Memory":
        memory = open_memory(name)
        Upkeep(memory, also=also or ()).start(after=_FIRST_CALLS)
        return memory

    serve(open_with_upkeep, namespace, speaker, also or (), read_only or (), rerank)
