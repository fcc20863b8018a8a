"""Commands that strengthen, weaken, archive and erase."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graphmem.cli.options import AsJson, DryRun, Id, Namespace, Where, open_memory, where_filter
from graphmem.cli.output import cell, counted, progress, show
from graphmem.cli.tables import show_memory, tick_line
from graphmem.errors import InvalidInputError

if TYPE_CHECKING:
    from graphmem import ErasureReport


def access(id: Id, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Say that a memory was useful, which strengthens it."""
    with open_memory(namespace) as memory:
        show_memory(memory.access(id), as_json)


def weaken(
    id: Id,
    signal: Annotated[
        Literal["unhelpful", "outdated", "wrong"],
        typer.Argument(help="'outdated' also ends a fact, and 'wrong' retracts it."),
    ] = "unhelpful",
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Lower a memory's strength."""
    with open_memory(namespace) as memory:
        show_memory(memory.weaken(id, signal), as_json)


def pin(id: Id, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Stop a memory's decay."""
    with open_memory(namespace) as memory:
        show_memory(memory.pin(id), as_json)


def unpin(id: Id, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Let a pinned memory decay again."""
    with open_memory(namespace) as memory:
        show_memory(memory.unpin(id), as_json)


def hold(
    id: Id,
    reason: Annotated[str, typer.Argument(help="Shown to whoever tries to erase it.")],
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Forbid a memory's deletion."""
    with open_memory(namespace) as memory:
        show_memory(memory.hold(id, reason), as_json)


def release(id: Id, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Lift a hold."""
    with open_memory(namespace) as memory:
        show_memory(memory.release(id), as_json)


def restore(id: Id, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Bring a memory back from the archive."""
    with open_memory(namespace) as memory:
        show_memory(memory.restore(id), as_json)


def decay(dry_run: DryRun = False, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Refresh stored strengths, and archive what has faded."""
    with open_memory(namespace) as memory, progress("Decaying") as advance:
        report = memory.decay_tick(dry_run=dry_run, progress=advance)
    show(report, tick_line(report), as_json)


def consolidate(dry_run: DryRun = False, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Fuse near-duplicates, cap clusters, and draw insights."""
    with open_memory(namespace) as memory, progress("Consolidating") as advance:
        report = memory.consolidate(dry_run=dry_run, progress=advance)
    lead = "Would fuse {}, archive {} and draw {}." if dry_run else "Fused {}, archived {} and drew {}."
    headline = lead.format(
        counted(len(report.fused), "duplicate"),
        counted(len(report.capped), "episode"),
        counted(len(report.insights), "insight"),
    )
    show(report, "\n".join([headline, *(f"  {cell(text)}" for text in report.insights)]), as_json)


def forget(
    id: Annotated[str | None, typer.Argument(help="A fact's or an episode's id.")] = None,
    entity: Annotated[str | None, typer.Option(help="All that names this person or thing.")] = None,
    within: Annotated[
        list[str] | None,
        typer.Option(help="With --entity: in all these namespaces, such as 'acme/*'. May be repeated."),
    ] = None,
    where: Where = None,
    everything: Annotated[bool, typer.Option("--everything", help="The whole namespace.")] = False,
    dry_run: DryRun = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Erase for good: a memory, an entity, a selection or a namespace."""
    if [id is not None, entity is not None, bool(where), everything].count(True) != 1:
        raise InvalidInputError(
            "Say what to erase with exactly one of: an id, --entity, --where, --everything."
        )
    if within:
        if entity is None:
            raise InvalidInputError("--within goes with --entity.")
        _forget_everywhere(entity, within, dry_run, as_json)
        return
    with open_memory(namespace) as memory:
        if id is not None:
            report = memory.forget(id, dry_run=dry_run)
        elif entity is not None:
            report = memory.forget_entity(entity, dry_run=dry_run)
        else:
            report = memory.forget_all(where=where_filter(where), dry_run=dry_run)
    show(report, _erasure_text(report), as_json)


def _forget_everywhere(entity: str, within: list[str], dry_run: bool, as_json: bool) -> None:
    with open_memory("default") as memory:
        report = memory.forget_everywhere(entity, within=within, dry_run=dry_run)
    lines = [f"{name}: {_erasure_text(each)}" for name, each in report.namespaces.items()]
    lines += [f"{name} failed: {error}" for name, error in report.failed.items()]
    show(report, "\n".join(lines) or "None of those namespaces names it.", as_json)
    raise typer.Exit(1 if report.failed else 0)


def _erasure_text(report: "ErasureReport") -> str:
    erased = f"{counted(len(report.facts), 'fact')} and {counted(len(report.episodes), 'episode')}"
    lists = {
        "Words blanked in": report.blanked,
        "True again": [cell(fact.text) for fact in report.reopened],
        "Name taken out of": list(map(str, report.settings)),
        "Still mentioned in": [f"{id} ({report.reasons[id]})" for id in report.still_mentioned_in],
        "Still in the name of": ["the namespace"] * report.in_namespace_name,
        "Spared by a hold": report.held,
    }
    details = (f"{title}: {', '.join(items)}" for title, items in lists.items() if items)
    return "\n".join([f"{'Would erase' if report.dry_run else 'Erased'} {erased}.", *details])
