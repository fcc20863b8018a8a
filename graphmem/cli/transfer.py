"""`graphmem import` and `graphmem export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graphmem.cli.options import AsJson, DryRun, Namespace, open_memory
from graphmem.cli.output import cell, counted, progress, show, warn

if TYPE_CHECKING:
    from graphmem import ImportReport

Format = Literal[
    "graphmem",
    "messages",
    "chatgpt",
    "claude",
    "claude-code",
    "codex",
    "whatsapp",
    "telegram",
    "mcp-memory",
    "csv",
    "notes",
    "slack",
    "discord",
    "mem0",
]
_LISTED = 8


def import_(
    file: Annotated[list[Path], typer.Argument(help="Files, folders or zips.")],
    format: Annotated[Format | None, typer.Option(help="Default: told from the content.")] = None,
    me: Annotated[str | None, typer.Option(metavar="NAME", help="The speaker who is the user.")] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to record as the file's name. Default: its path.")
    ] = None,
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="How to read 03/04/2025.", show_default=False),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Import the good records of a file that has bad ones.")
    ] = False,
    dry_run: DryRun = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Add an export, a chat history, facts or notes."""
    with open_memory(namespace) as memory, progress("Importing") as advance:
        report = memory.import_file(
            file,
            format=format,
            source=source,
            me=me,
            day_first=day_first,
            skip_bad=skip_bad,
            dry_run=dry_run,
            progress=advance,
        )
    for problem in (*report.rejected, *report.warnings):
        warn(problem)
    lines = [*_preview(report), *_rest(report)] if dry_run else [_outcome(report), *_rest(report)]
    show(report, "\n".join(lines), as_json)
    raise typer.Exit(1 if report.rejected else 0)


def _outcome(report: "ImportReport") -> str:
    added = f"{counted(report.episodes, 'episode')} and {counted(report.facts, 'fact')}"
    return f"Imported {added} (format: {report.format})."


def _preview(report: "ImportReport") -> list[str]:
    stated = f" and {counted(report.facts, 'stated fact')}" if report.facts else ""
    speakers = [f"{cell(name)} ({count:,})" for name, count in report.speakers.items()]
    dates = f"{cell(report.first_at)} to {cell(report.last_at)}" if report.first_at else "none, so today's"
    return [
        f"Nothing was written. This would import {counted(report.episodes, 'episode')}{stated}.",
        f"Format: {report.format}",
        *([f"Speakers: {_some(speakers)}"] if speakers else []),
        f"Dates: {dates}",
        "Some of the facts:" if report.sample_facts else "No facts were found in the first messages.",
        *(f"  {cell(fact)}" for fact in report.sample_facts),
    ]


def _rest(report: "ImportReport") -> list[str]:
    ended = "" if report.dry_run else f", which ended {counted(report.ended, 'fact')}"
    kinds = [f"{cell(kind)} ({count:,})" for kind, count in report.left_out.items()]
    lines = (
        (report.skipped, f"Already there: {counted(report.skipped, 'record')}."),
        (report.withdrawn, f"No longer in their file: {counted(report.withdrawn, 'note')}{ended}."),
        (report.rejected, f"Left out: {counted(len(report.rejected), 'bad record')}."),
        (kinds, f"Nothing to keep in: {_some(kinds)}."),
        (report.ignored_files, f"Not read: {_some([cell(name) for name in report.ignored_files])}."),
    )
    return [line for applies, line in lines if applies]


def _some(names: list[str]) -> str:
    return ", ".join(names[:_LISTED]) + (
        f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    )


def export(file: Path, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Write a whole namespace to a JSON Lines file."""
    with open_memory(namespace) as memory, progress("Exporting") as advance:
        report = memory.export_file(file, progress=advance)
    wrote = f"{counted(report.episodes, 'episode')} and {counted(report.facts, 'fact')}"
    show(report, f"Wrote {wrote} to {report.path}.", as_json)
