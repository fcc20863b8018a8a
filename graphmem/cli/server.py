"""`graphmem server ...` and `graphmem setup`. Each command imports what it needs, so `--help` stays quick."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphmem.errors import InvalidInputError

if TYPE_CHECKING:
    from graphmem.local import LocalServer

app = typer.Typer(
    help="Run the private Neo4j that graphmem uses when it is given no URI.", no_args_is_help=True
)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def setup(
    server: Annotated[
        bool, typer.Option(help="Also Java and Neo4j, which a server of your own spares.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Download all that graphmem needs, so that it works offline from now on."""
    from graphmem import local

    cache = local.setup(server=server)
    _show({"cache": str(cache)}, f"Ready. The downloads are in {cache}.", as_json)


@app.command()
def start(as_json: AsJson = False) -> None:
    """Start the server. Restart it if it runs an older Neo4j or older procedures."""
    from graphmem import warm_local_server

    _server().start(renew=True)
    warm_local_server()
    status(as_json=as_json)


@app.command()
def stop(as_json: AsJson = False) -> None:
    """Stop the server. Its data stays."""
    stopped = _server().stop()
    _show({"stopped": stopped}, "Stopped." if stopped else "The server was not running.", as_json)


@app.command()
def status(
    show_password: Annotated[bool, typer.Option("--show-password", help="Print the password too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether the server runs, and how to reach it."""
    found = _server().status()
    shown = ["uri", "username", *(["password"] if show_password else []), "browser_url"]
    fields = {
        "running": found.running,
        **{name: getattr(found.address, name) if found.address else None for name in shown},
        "pid": found.pid,
        "version": found.version,
        "outdated": found.outdated,
        "problem": found.problem,
        "home": str(found.home),
    }
    lines = [f"{name:<12} {value}" for name, value in fields.items() if value and not isinstance(value, bool)]
    if found.problem:
        headline = "The database is down. Check the free disk space, then run `graphmem server start`."
    elif not found.running:
        headline = "Not running. Start it with `graphmem server start`."
    elif found.address is None:
        headline = "Starting or stopping. See `graphmem server logs`."
    else:
        headline = (
            "Running, but out of date. Renew it with `graphmem server start`."
            if found.outdated
            else "Running."
        )
    _show(fields, "\n".join([headline, *lines]), as_json)


@app.command()
def logs(
    lines: Annotated[int, typer.Option("--lines", min=1, help="How many, from the end.")] = 100,
    as_json: AsJson = False,
) -> None:
    """Print what Neo4j has said since it was last started."""
    text = _server().logs(lines)
    _show({"lines": text.splitlines()}, text or "The server has not been started yet.", as_json)


@app.command()
def plugin(file: Annotated[Path, typer.Argument(help="The jar to write.")], as_json: AsJson = False) -> None:
    """Write the jar with graphmem's procedures, for the plugins folder of a server of your own."""
    from graphmem.local.extensions import write_plugin
    from graphmem.local.jars import Release

    write_plugin(file, Release.read())
    _show({"file": str(file)}, f"Wrote {file}. Put it in Neo4j's plugins folder and restart Neo4j.", as_json)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file to write.")], as_json: AsJson = False
) -> None:
    """Write every namespace to a file. The server is down meanwhile."""
    _server().backup(file)
    _show({"file": str(file), "bytes": file.stat().st_size}, f"Wrote {file}.", as_json)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `graphmem server backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard the data that is there.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put a backup in place of all the server's data. The server is down meanwhile."""
    server = _server()
    if server.has_data() and not replace:
        raise InvalidInputError(
            f"{server.home} has data, which restoring would discard. Add --replace to do so."
        )
    server.restore(file)
    _show({"file": str(file)}, f"Restored {file}.", as_json)


@app.command()
def purge(as_json: AsJson = False) -> None:
    """Rewrite the store and its logs, so that no file holds erased text. The server is down meanwhile."""
    _server().purge()
    _show(
        {"purged": True},
        "Rewrote the store, its indexes and its logs. Earlier backups are unchanged.",
        as_json,
    )


def _server() -> "LocalServer":
    from graphmem.local import LocalServer

    return LocalServer()


def _show(fields: dict[str, Any], text: str, as_json: bool) -> None:
    typer.echo(json.dumps(fields, indent=2) if as_json else text)
