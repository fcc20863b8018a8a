"""The options that several commands share, and the `Memory` that they open."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphmem.errors import InvalidInputError

if TYPE_CHECKING:
    from graphmem import Memory

Namespace = Annotated[
    str, typer.Option("--namespace", "-n", envvar="GRAPHMEM_NAMESPACE", help="Whose memory.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Report what would change, and change nothing.")]
Everywhere = Annotated[bool, typer.Option("--all", help="In every namespace of the database.")]
Id = Annotated[str, typer.Argument(help="A fact's or an episode's id.")]
FactId = Annotated[str, typer.Argument(help="A fact's id.")]
AsOf = Annotated[str | None, typer.Option(metavar="TIME", help="What was true then.")]
KnownAt = Annotated[str | None, typer.Option(metavar="TIME", help="Only what had been recorded by then.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Only this speaker, session or metadata. May be repeated."),
]
Metadata = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Keep this with it. May be repeated.")
]
Importance = Annotated[float | None, typer.Option(help="From 0 (fades in days) to 1 (lasts years).")]
IncludeHistory = Annotated[bool, typer.Option("--include-history", help="Ended facts too.")]
IncludeArchived = Annotated[bool, typer.Option("--include-archived", help="Archived memories too.")]
MinConfidence = Annotated[float | None, typer.Option(help="Leave out what is less sure, from 0 to 1.")]
Reinforce = Annotated[bool, typer.Option(help="Count what is found as used.")]
Limit = Annotated[int | None, typer.Option(min=1, help="At most this many.")]
After = Annotated[str | None, typer.Option(help="The last one of the previous page.")]


def open_memory(namespace: str) -> "Memory":
    from graphmem import Memory

    return Memory(namespace)


def pairs(given: list[str] | None, option: str) -> dict[str, Any] | None:
    """KEY=VALUE arguments. A value is JSON if it reads as JSON, and else text, as a speaker or session is."""
    if not given:
        return None
    found: dict[str, Any] = {}
    for pair in given:
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise InvalidInputError(f"{option} takes KEY=VALUE, such as session=monday; got {pair!r}.")
        if key in found:
            raise InvalidInputError(f"{option} has {key!r} twice. Give each key once.")
        found[key] = value
        if key not in ("speaker", "session"):
            with suppress(ValueError, RecursionError):
                found[key] = json.loads(value)
    return found
