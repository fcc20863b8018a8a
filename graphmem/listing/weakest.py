"""Memories in the order in which they fade."""

from graphmem.core.results import Episode, Fact
from graphmem.search.request import Kind
from graphmem.store import memories
from graphmem.store.space import View


def weakest(view: View, kind: Kind, archived: bool, limit: int, offset: int) -> list[Fact | Episode]:
    """The stored strength chooses the page, and the strength of this moment orders it."""
    rows = view.run(f"review/weakest_{kind}s", archived=archived, now=view.now, limit=limit, offset=offset)
    read = memories.read_facts if kind == "fact" else memories.read_episodes
    found = [each.public(view.rules.policy, view.now) for each in read(view, (row["id"] for row in rows))]
    return sorted(found, key=lambda each: each.strength)
