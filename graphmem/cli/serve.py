"""`graphmem serve`."""

from typing import Annotated

import typer

from graphmem.cli.durations import duration
from graphmem.cli.options import AsJson
from graphmem.cli.output import print_json, say
from graphmem.errors import GraphMemError
from graphmem.server.capacity import MEGABYTE, Capacity

_USUAL = Capacity()


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 is all.")] = "127.0.0.1",
    tick_every: Annotated[
        str, typer.Option(metavar="PAUSE", help="Between decay ticks: 30s, 15m, 1h, 1d or never.")
    ] = "1h",
    max_body_mb: Annotated[int, typer.Option(min=1, help="Of one JSON body.")] = _USUAL.body // MEGABYTE,
    max_upload_mb: Annotated[int, typer.Option(min=1, help="Of one import.")] = _USUAL.upload // MEGABYTE,
    max_text: Annotated[int, typer.Option(min=1, help="Characters of one text in a body.")] = _USUAL.text,
    max_requests: Annotated[int, typer.Option(min=1, help="In flight at once.")] = _USUAL.requests,
    max_requests_per_key: Annotated[
        int, typer.Option(min=1, help="In flight at once for one key.")
    ] = _USUAL.requests_per_key,
    as_json: AsJson = False,
) -> None:
    """Serve every call over HTTP, and MCP at /mcp, to the holders of keys."""
    every = None if tick_every == "never" else duration(tick_every, "--tick-every")
    capacity = Capacity(
        body=max_body_mb * MEGABYTE,
        upload=max_upload_mb * MEGABYTE,
        text=max_text,
        requests=max_requests,
        requests_per_key=max_requests_per_key,
    )
    try:
        from graphmem.server.running import run
    except ModuleNotFoundError as error:
        raise GraphMemError(f"The service needs {error.name}: pip install 'graphmem[server]'") from None

    def announce(url: str) -> None:
        if as_json:
            print_json({"url": url}, indent=None)
        else:
            say(f"Listening on {url}. The calls are described at {url}/docs.")

    run(host, port, capacity, every, announce)
