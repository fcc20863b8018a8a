"""`graphmem import` and `graphmem export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from graphmem.cli.options import AsJson, Namespace, open_memory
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
    with open_memory(namespace) as memory, progress("Importing") as advance:
        report = memory.import_file(
            file, format=format, day_first=day_first, skip_bad=skip_bad, progress=advance
        )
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
    with open_memory(namespace) as memory, progress("Exporting") as advance:
        report = memory.export_file(file, progress=advance)
    wrote = f"{counted(report.episodes, 'episode')} and {counted(report.facts, 'fact')}"
    show(report, f"Wrote {wrote} to {report.path}.", as_json)
