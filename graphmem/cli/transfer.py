"""`graphmem import` and `graphmem export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from graphmem.cli.options import AsJson, Namespace, open_space
from graphmem.cli.output import counted, progress, show, warn

Format = Literal["graphmem", "messages", "chatgpt", "mem0", "mcp-memory", "csv", "notes"]


def import_(
    file: Path,
    format: Annotated[Format | None, typer.Option(help="Default: told from the content.")] = None,
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="How to read 03/04/2025.", show_default=False),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Import the good records of a file that has bad ones.")
    ] = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Add an export, a chat history, facts or notes."""
    from graphmem.transfer.importing import import_file

    with open_space(namespace) as space, progress("Importing") as advance:
        report = import_file(space, file, format, day_first=day_first, skip_bad=skip_bad, progress=advance)
    for rejection in report.rejected:
        warn(rejection)
    added = f"{counted(report.episodes, 'episode')} and {counted(report.facts, 'fact')}"
    lines = [f"Imported {added} (format: {report.format})."]
    if report.skipped:
        lines.append(f"Already there: {counted(report.skipped, 'record')}.")
    if report.rejected:
        lines.append(f"Left out: {counted(len(report.rejected), 'bad record')}.")
    show(report, " ".join(lines), as_json)
    raise typer.Exit(1 if report.rejected else 0)


def export(file: Path, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Write a whole namespace to a JSON Lines file."""
    from graphmem.transfer.exporting import export_file

    with open_space(namespace) as space, progress("Exporting") as advance:
        report = export_file(space, file, advance)
    wrote = f"{counted(report.episodes, 'episode')} and {counted(report.facts, 'fact')}"
    show(report, f"Wrote {wrote} to {report.path}.", as_json)
