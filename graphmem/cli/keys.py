"""`graphmem keys ...`: the API keys of the service."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from graphmem.cli.durations import DURATION, duration
from graphmem.cli.options import AsJson
from graphmem.cli.output import print_json, show, table, warn

app = typer.Typer(help="Make, list and revoke the keys that `graphmem serve` accepts.", no_args_is_help=True)


@app.command()
def create(
    namespaces: Annotated[
        list[str],
        typer.Option("--namespace", "-n", help="One that it may use, or many: 'acme/*'. May be repeated."),
    ],
    name: Annotated[str | None, typer.Option(help="What the logs call it. Default: its id.")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="It changes nothing.")] = False,
    expires: Annotated[
        str | None, typer.Option(metavar="WHEN", help="A time, or how long it works, such as 90d.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print it once."""
    from graphmem import Keys

    end: datetime | str | None = expires
    if expires and DURATION.fullmatch(expires):
        end = datetime.now(UTC) + duration(expires, "--expires")
    with Keys() as keys:
        made = keys.create(namespaces, name=name, read_only=read_only, expires_at=end)
    show(made, made.key, as_json)
    if not as_json:
        warn(f"Keep this key now: only its hash is stored. Its id is {made.id}.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show every key's rights, the expired and revoked ones too."""
    from graphmem import Keys

    with Keys() as keys:
        found = keys.list()
    if as_json:
        print_json(found)
        return
    table(
        ["id", "name", "namespaces", "rights", "created", "expires", "revoked"],
        (
            [
                *(key.id, key.name, ", ".join(key.namespaces), "read" if key.read_only else "read, write"),
                *(key.created_at, key.expires_at, key.revoked_at),
            ]
            for key in found
        ),
        empty="No keys. Make one with `graphmem keys create`.",
    )


@app.command()
def revoke(key: Annotated[str, typer.Argument(help="Its id or its name.")], as_json: AsJson = False) -> None:
    """Stop a key from working, on every replica and for good."""
    from graphmem import Keys

    with Keys() as keys:
        revoked = keys.revoke(key)
    show(revoked, f"Revoked {revoked.name}.", as_json)
