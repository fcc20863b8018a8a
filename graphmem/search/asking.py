"""What the statements of one search have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graphmem.embedding.checked import Array
from graphmem.search.query import Query
from graphmem.search.request import Request
from graphmem.store.connection import Row, wire_vector
from graphmem.store.fallback import begin_with_fallback
from graphmem.store.space import Space
from graphmem.text.periods import DAWN


@dataclass(frozen=True, slots=True)
class Breadth:
    """How many candidates each source gives."""

    facts: int
    episodes: int
    worded: int
    leading: int

    @classmethod
    def of(cls, top_k: int) -> "Breadth":
        return cls(facts=20 + 2 * top_k, episodes=30 + 2 * top_k, worded=10 + top_k, leading=8)

    def widened(self, times: int) -> "Breadth":
        return replace(
            self, facts=self.facts * times, episodes=self.episodes * times, worded=self.worded * times
        )


# For memories that are fetched by id.
NARROW = Breadth(facts=1, episodes=1, worded=0, leading=0)


class Asking:
    def __init__(self, space: Space, request: Request, query: Query, now: datetime, vector: Array) -> None:
        self.space, self.request, self.query, self.now = space, request, query, now
        self.filter = request.selection.filter
        self.parameters: dict[str, Any] = {
            "vector": wire_vector(vector),
            "archived": request.selection.archived,
            "confidence": request.min_confidence,
            "filtered": bool(self.filter),
            "said_from": self.filter.since or DAWN,
            "begun_from": DAWN,
        }
        self._words = query.lucene(space.key)

    def begin(
        self, name: str, breadth: Breadth, ids: Sequence[str], asked: dict[str, Any], **parameters: Any
    ) -> Callable[[], Row]:
        """Starts the statement. What it returns waits for its row. Times go with what is `asked`, as text."""
        given: Row = self.parameters | parameters | {"space": self.space.key, "worded": breadth.worded}
        times = {key: given.pop(key).isoformat() for key in list(given) if isinstance(given[key], datetime)}
        usual = {"words": self._words if breadth.worded else "", "ids": list(ids), "needs": self.filter.needs}
        rows = begin_with_fallback(self.space.runtime.connection, name, asked=usual | asked | times, **given)
        return lambda: rows()[0]
