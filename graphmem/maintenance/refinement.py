"""Refining in turns, so that two clients do not pay for the same stretch."""

from graphmem import inputs
from graphmem.core.results import Progress, RefineReport
from graphmem.maintenance import lease
from graphmem.store.space import Space
from graphmem.writing import refining
from graphmem.writing.extracting import extractor_name

BUSY = "Another client is refining this namespace."


def refine(
    space: Space, *, force: bool, dry_run: bool, max_tokens: int | None, progress: Progress | None
) -> RefineReport:
    name = extractor_name(refining.required_refiner(space))
    cap = None if max_tokens is None else inputs.count(max_tokens, "max_tokens")
    with lease.refining(space) as taken:
        if taken:
            return refining.refine(space, force=force, dry_run=dry_run, max_tokens=cap, progress=progress)
    left = refining.backlog(space.view()) or 0
    return RefineReport(extractor=name, backlog=left, stopped=BUSY, dry_run=dry_run)
