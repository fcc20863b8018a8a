"""Setting a namespace's goals, and weighing its memories against them, a batch to a transaction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graphmem.core.records import Stored
from graphmem.core.results import Progress
from graphmem.store import memories
from graphmem.store.relevance import goal_properties, relevance
from graphmem.store.space import Space, Write
from graphmem.writing.blanking import blank_text

BATCH = 1000


def set_goals(space: Space, goals: Sequence[str], progress: Progress | None) -> None:
    view = space.view()
    blanked = [blank_text(view.rules.policy, goal) for goal in goals]
    properties = goal_properties(space.runtime.encoder, blanked)

    def start(write: Write) -> tuple[int, bool]:
        write.require_model()
        _store(write, properties)
        return _weigh_batch(write)

    totals = memories.totals(view) if progress else {}
    done, more = space.write(start)
    while True:
        if progress:
            progress(done, max(done, totals["facts"] + totals["episodes"]))
        if not more:
            return
        count, more = space.write(_weigh_batch)
        done += count


def finish_weighing(space: Space) -> None:
    """Go on where a `set_goals` was cut short."""
    while space.write(_weigh_batch)[1]:
        pass


def replace_goals(write: Write, properties: dict[str, Any]) -> None:
    """All in the caller's transaction."""
    _store(write, properties)
    while _weigh_batch(write)[1]:
        pass


def _store(write: Write, goals: dict[str, Any]) -> None:
    _save(write, goals | {"reweighed": ["facts", ""]})


def _save(write: Write, properties: dict[str, Any]) -> None:
    write.run("store/save_namespace", properties=properties)
    write.header.update(properties)


def _weigh_batch(write: Write) -> tuple[int, bool]:
    """Returns how many it weighed, and whether more are due. It weighs none during a re-embedding."""
    count = 0
    while write.header.reweighed and not write.header.moving_to:
        if count >= BATCH:
            return count, True
        kind, after = write.header.reweighed
        ids, last = (memories.fact_ids if kind == "facts" else memories.episode_ids)(write, after, BATCH)
        _weigh(
            write, memories.read_facts(write, ids) if kind == "facts" else memories.read_episodes(write, ids)
        )
        _save(write, {"reweighed": [kind, last] if last else ["episodes", ""] if kind == "facts" else None})
        count += len(ids)
    return count, False


def _weigh(write: Write, page: Sequence[Stored]) -> None:
    vectors = memories.read_embeddings(write, (each.id for each in page)) if write.header.goals else {}
    shares = dict(zip(vectors, relevance(write, list(vectors.values())), strict=True))
    changed = (
        (each, replace(each, state=replace(each.state, goal_relevance=share)))
        for each in page
        if (share := shares.get(each.id, 0.0)) != each.state.goal_relevance
    )
    memories.update(write, changed)
