"""What the statements for facts and for episodes have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem.core.curves import retained
from graphmem.core.settings import Policy
from graphmem.search.candidates import DAY
from graphmem.search.parse import Search
from graphmem.store.connection import Row, wire_vector
from graphmem.store.fallback import begin_with_fallback
from graphmem.text.periods import DAWN


@dataclass(frozen=True, slots=True)
class Breadth:
    """How many candidates each source gives."""

    facts: int
    episodes: int
    worded: int
    # Of the episodes from each source, how many bring the turns around them.
    leading: int

    @classmethod
    def of(cls, top_k: int, times: int = 1) -> "Breadth":
        return cls(times * (20 + 2 * top_k), times * (30 + 2 * top_k), times * (10 + top_k), leading=8)


BY_ID = Breadth(facts=1, episodes=1, worded=0, leading=0)


def shared_parameters(search: Search) -> dict[str, Any]:
    selection = search.request.selection
    return {
        "vector": wire_vector(search.vector),
        "archived": selection.archived,
        "confidence": search.request.min_confidence,
        "filtered": bool(selection.filter),
        "said_from": selection.filter.since or DAWN,
        "begun_from": DAWN,
    }


def begin(
    search: Search, name: str, breadth: Breadth, ids: Sequence[str], asked: dict[str, Any], **parameters: Any
) -> Callable[[], Row]:
    """Starts the statement. What it returns waits for its row. Times go with what is `asked`, as text."""
    space = search.space
    given: Row = shared_parameters(search) | parameters | {"space": space.key, "worded": breadth.worded}
    times = {key: given.pop(key).isoformat() for key in list(given) if isinstance(given[key], datetime)}
    usual = {
        "words": search.query.lucene(space.key) if breadth.worded else "",
        "ids": list(ids),
        "needs": search.request.selection.filter.needs,
    }
    rows = begin_with_fallback(space.runtime.connection, name, asked=usual | asked | times, **given)
    return lambda: rows()[0]


def candidate_fields(search: Search, policy: Policy, row: Row) -> Row:
    """A row's columns, with its similarity and its strength in the place of what those are computed from."""
    fields = dict(row)
    del fields["tags"]
    base, since, half_life = (fields.pop(name) for name in ("strength_base", "strength_since", "half_life"))
    # A pinned memory has no `since`.
    days = max(0.0, search.now.timestamp() - since) / DAY if since is not None else 0.0
    fields["strength"] = base * retained(policy, days / half_life) if days else base
    fields["similarity"] = search.similarity(fields.pop("closeness"))
    return fields
