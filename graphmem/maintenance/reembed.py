"""Moving a database to another embedding model, a batch at a time."""

import secrets
from collections import Counter
from functools import partial
from typing import Any

from graphmem.core.results import Counts, Progress
from graphmem.errors import ConflictError
from graphmem.store import memories
from graphmem.store.relevance import goal_properties, with_relevance
from graphmem.store.runtime import Runtime
from graphmem.store.space import Space, Write

_BATCH = 256


def reembed(runtime: Runtime, progress: Progress | None = None) -> Counts:
    """Other clients' adds and searches are refused until it ends. Run again, it goes on where it stopped."""
    connection, model = runtime.connection, runtime.encoder.name
    dimensions = len(runtime.encoder.query("dimensions"))
    move = connection.run("store/start_move", model=model, dimensions=dimensions, move=secrets.token_hex(8))[
        0
    ]["move"]
    totals: Counter[str] = Counter()
    while rows := connection.read("store/list_unmoved_namespaces", move=move):
        for row in rows:
            space = Space(runtime, row["name"])
            space.follow_stored_settings()
            goals = goal_properties(runtime.encoder, space.view().header.goals or [])
            while (step := space.write(partial(_next_batch, move, goals))) is not None:
                totals[step[0]] += step[1]
                if progress:
                    progress(totals.total(), None)
    connection.run("store/finish_move", move=move)
    return Counts(**totals)


def _next_batch(move: str, goals: dict[str, Any], write: Write) -> tuple[str, int] | None:
    """The namespace records the move, the kind of memory it has reached, and the last one done."""
    model = write.space.runtime.encoder.name
    if write.header.moving_to != model:
        raise ConflictError(f"Another `graphmem reembed` has taken over from this move to {model}.")
    write.header.update(goals | {"model": model, "moving_to": None})
    started, kind, after = write.header.reembedded or (None, "", "")
    if started != move:
        kind, after = "facts", ""
    if kind == "done":
        write.drop_if_empty()
        return None
    ids, last = (memories.fact_ids if kind == "facts" else memories.episode_ids)(write, after, _BATCH)
    (_embed_facts if kind == "facts" else _embed_episodes)(write, ids)
    reached = [kind, last] if last else ["episodes" if kind == "facts" else "done", ""]
    write.run("store/save_namespace", properties=goals | {"reembedded": [move, *reached]})
    return kind, len(ids)


def _embed_facts(write: Write, ids: list[str]) -> None:
    facts = memories.read_facts(write, ids)
    memories.embed_facts(write, facts)
    if write.header.goals:
        memories.update(write, zip(facts, with_relevance(write, facts), strict=True))


def _embed_episodes(write: Write, ids: list[str]) -> None:
    episodes = memories.read_episodes(write, ids)
    memories.embed_episodes(write, episodes)
    if write.header.goals:
        memories.update(write, zip(episodes, with_relevance(write, episodes), strict=True))
