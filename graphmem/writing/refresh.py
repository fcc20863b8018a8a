"""Bringing every memory's half-life up to date with new settings or goals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmem.core.records import Stored, StoredFact
from graphmem.store import memories
from graphmem.store.relevance import relevance
from graphmem.store.views import Write


def refresh_half_lives(write: Write) -> None:
    for page in _pages(write):
        episodes = [each.id for each in page if not isinstance(each, StoredFact)]
        rows = write.each("store/read_episode_topics", ids=episodes)
        topics = {row["id"]: (row["names"], row["predicates"]) for row in rows}
        topics |= {f.id: ([f.subject, f.object], [f.predicate]) for f in page if isinstance(f, StoredFact)}
        days = (write.rules.usual_half_life(*topics[each.id]) for each in page)
        states = (replace(each.state, usual_half_life=value) for each, value in zip(page, days, strict=True))
        changed = ((each, replace(each, state=state)) for each, state in zip(page, states, strict=True))
        memories.update(write, changed, always=["half_life"])


def refresh_relevance(write: Write) -> None:
    for page in _pages(write):
        shares = [0.0] * len(page)
        if write.header.goals:
            vectors = memories.read_embeddings(write, (each.id for each in page))
            shares = relevance(write, [vectors[each.id] for each in page])
        changed = (
            (each, replace(each, state=replace(each.state, goal_relevance=share)))
            for each, share in zip(page, shares, strict=True)
            if share != each.state.goal_relevance
        )
        memories.update(write, changed)


def _pages(write: Write) -> Iterator[Sequence[Stored]]:
    yield from memories.all_facts(write)
    yield from memories.all_episodes(write)
