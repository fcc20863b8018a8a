"""Bringing every memory's half-life up to date with new settings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmem.core.records import Stored, StoredFact
from graphmem.store import memories
from graphmem.store.space import Write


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


def _pages(write: Write) -> Iterator[Sequence[Stored]]:
    yield from memories.all_facts(write)
    yield from memories.all_episodes(write)
