"""A search's arguments, checked."""

from dataclasses import dataclass, field
from typing import Literal, Self

from graphmem import inputs, limits
from graphmem.retrieval.scores import Weights
from graphmem.retrieval.selection import Selection

Kind = Literal["fact", "episode"]


@dataclass(frozen=True, slots=True)
class Request:
    query: str
    top_k: int
    kind: Kind | None
    selection: Selection
    min_confidence: float
    weights: Weights = field(default_factory=Weights)

    @classmethod
    def of(
        cls,
        query: str,
        top_k: int = 10,
        kind: Kind | None = None,
        selection: Selection | None = None,
        min_confidence: float | None = None,
    ) -> Self:
        return cls(
            inputs.text(query, "query", limits.QUERY_CHARACTERS),
            inputs.count(top_k, "top_k", limits.TOP_K),
            inputs.choice(kind, "kind", ("fact", "episode", None)),
            selection or Selection.of(),
            inputs.share(min_confidence, "min_confidence") or 0.0,
        )

    @property
    def filtered(self) -> bool:
        """Whether it asks for something that the vector index cannot filter on."""
        return bool(self.selection.tags or self.selection.known_at or self.min_confidence)
