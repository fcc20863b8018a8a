"""`graphmem mcp`."""

from typing import Annotated

import typer

from graphmem.cli.options import Namespace, Rerank, open_memory
from graphmem.errors import GraphMemError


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
    """Serve the memory to an MCP client over stdio."""
    try:
        from graphmem.integrations.mcp import serve
    except ImportError as error:
        raise GraphMemError(str(error)) from None
    serve(open_memory, namespace, speaker, also or (), read_only or (), rerank)
