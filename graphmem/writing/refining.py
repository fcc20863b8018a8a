"""Having the refiner read what only the first extractor has, a stretch to a transaction."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from graphmem.core.metering import CapReachedError, Metered
from graphmem.core.protocol import Extractor
from graphmem.core.records import TOLD, StoredEpisode
from graphmem.core.results import Progress, RefineReport
from graphmem.errors import InvalidInputError
from graphmem.ledger.windows import EARLIEST
from graphmem.store import memories
from graphmem.store.space import Space, View
from graphmem.writing.extracting import Outcome, extractor_name
from graphmem.writing.rereading import LISTED, Tally, read_again, unbroken

_STRETCH = 48


def backlog(view: View, *, force: bool = False) -> int | None:
    """How many episodes `refine` would read. None without a refiner."""
    refiner = view.space.runtime.refiner
    if refiner is None:
        return None
    return int(view.run("refining/count_backlog", **_readers(refiner, force))[0]["episodes"])


def required_refiner(space: Space) -> Extractor:
    if space.runtime.refiner is None:
        raise InvalidInputError(
            "There is no refiner. Pass Memory(refiner=LLMExtractor(...)), or set GRAPHMEM_REFINER_MODEL and "
            "GRAPHMEM_REFINER_URL."
        )
    return space.runtime.refiner


def refine(
    space: Space, *, force: bool, dry_run: bool, max_tokens: int | None, progress: Progress | None
) -> RefineReport:
    """An episode records who read it last, so a second call passes over what the first one finished."""
    refiner = required_refiner(space)
    if isinstance(refiner, Metered):
        refiner = refiner.metered(max_tokens)
    elif max_tokens is not None:
        raise InvalidInputError("max_tokens needs a refiner that counts tokens: an LLMExtractor.")
    reading = copy.copy(space)
    reading.runtime = replace(space.runtime, extractor=refiner)
    tally, stopped, done = Tally(), None, 0
    warnings: list[str] = []
    total = (progress and backlog(space.view(), force=force)) or 0
    for ids in _due(reading, refiner, force):
        batch = read_again(reading, ids, dry_run=dry_run, refining=True)
        outcomes = batch.outcomes
        batch.failed = {
            id: str(outcomes[id].failure or problem)
            for id, problem in batch.failed.items()
            if not isinstance(outcomes[id].failure, CapReachedError)
        }
        tally.add(batch)
        read = {id: each for id, each in outcomes.items() if not each.problem}
        warnings = [*warnings, *(line for id, each in read.items() for line in each.warnings(id))][:LISTED]
        done += len(ids)
        if progress:
            progress(done, max(done, total))
        if stopped := _reason_to_stop(list(outcomes.values())):
            break
    usage = refiner.usage if isinstance(refiner, Metered) else None
    return RefineReport(
        extractor=extractor_name(refiner),
        warnings=warnings,
        requests=usage.requests if usage else 0,
        tokens=usage.tokens if usage else 0,
        backlog=backlog(space.view()) or 0,
        stopped=stopped,
        dry_run=dry_run,
        **tally.fields(),
    )


def _reason_to_stop(outcomes: list[Outcome]) -> str | None:
    """A failure that no message is the cause of would only happen again, and so would a run of them."""
    failed = [each for each in outcomes if each.failure]
    if general := [each for each in failed if not each.is_isolated_failure]:
        return str(general[0].failure)
    return str(failed[0].failure) if len(failed) == len(outcomes) >= _STRETCH else None


def _due(space: Space, refiner: Extractor, force: bool) -> Iterator[list[str]]:
    """Ids in the order they were said, in groups that the refiner can read at once."""
    at, seq, limit = EARLIEST, -1, getattr(refiner, "stretch", _STRETCH)
    readers = _readers(refiner, force)
    while rows := (view := space.view()).run("refining/list_backlog", at=at, seq=seq, limit=limit, **readers):
        episodes: list[StoredEpisode] = memories.read_episodes(view, (row["id"] for row in rows))
        if episodes:
            at, seq = episodes[-1].at, episodes[-1].seq
            yield from filter(None, unbroken(space, episodes))


def _readers(refiner: Extractor, force: bool) -> dict[str, Any]:
    """Another model, or another release of the refiner, is no reason to pay for the same text again."""
    return {"told": TOLD, "kind": extractor_name(refiner).partition("/")[0], "force": force}
