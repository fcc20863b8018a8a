"""Commands on the claims behind the facts: `why` and `reread`."""

from typing import Annotated

import typer

from graphmem.cli.options import AsJson, DryRun, FactId, Namespace, open_memory
from graphmem.cli.output import counted, print_json, progress, say, show, table, warn
from graphmem.cli.tables import changed_facts, fact_totals


def why(id: FactId, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Show the claims that state a fact and those that ended it, with their words."""
    with open_memory(namespace) as memory:
        grounds = memory.why(id)
    if as_json:
        print_json(grounds)
        return
    say(grounds.fact.text)
    rows = (
        (effect, claim.said_at, claim.words, claim.extractor, claim.confidence, claim.episode_id)
        for effect, claims in (("states it", grounds.claims), ("ends it", grounds.ended_by))
        for claim in claims
    )
    table(("claim", "said", "words", "read by", "confidence", "episode"), rows, empty="No claims.")
    for fact in grounds.replaced:
        say(f"It replaced {fact.id}: {fact.text}")


def reread(
    force: Annotated[bool, typer.Option("--force", help="Also what this extractor has read before.")] = False,
    dry_run: DryRun = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Read the stored episodes again with today's extractor. Run again, it resumes."""
    with open_memory(namespace) as memory, progress("Reading") as advance:
        report = memory.reread(force=force, dry_run=dry_run, progress=advance)
    for id, error in report.failed.items():
        warn(f"Episode {id!r} keeps its old reading, since the extractor failed: {error}")
    lines = [f"{kind}: {fact.text}" for kind, fact in changed_facts(report)] if dry_run else []
    totals = fact_totals(report)
    lines.append(
        f"{'Would read' if dry_run else 'Read'} {counted(report.read, 'episode')} again. Facts: {totals}."
    )
    if report.spared:
        lines.append(
            f"Spared {counted(len(report.spared), 'episode')}: held, withdrawn or given with their facts."
        )
    show(report, "\n".join(lines), as_json)
    raise typer.Exit(1 if report.failed else 0)
