"""`graphmem mcp`."""

from typing import Annotated

import typer

from graphmem.cli.options import Namespace
from graphmem.errors import GraphMemError


def mcp(
    namespace: Namespace = "default",
    speaker: Annotated[str, typer.Option(help="Whose words the model passes on.")] = "user",
    as_json: Annotated[bool, typer.Option("--json", help="Changes nothing: MCP is JSON already.")] = False,
) -> None:
    """Serve the memory to an MCP client over stdio."""
    try:
        from graphmem.integrations.mcp import serve
    except ImportError as error:
        raise GraphMemError(str(error)) from None
    serve(namespace, speaker)
