"""A search's arguments, checked."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, Self

from graphmem import inputs, limits
from graphmem.errors import InvalidInputError
from graphmem.search.reranking import Reranker
from graphmem.search.selection import Selection

Kind = Literal["fact", "episode"]


@dataclass(frozen=True, slots=True)
class Request:
    query: str
    top_k: int
    kind: Kind | None
    selection: Selection
    min_confidence: float
    min_score: float = 0.0
    reranker: Reranker | None = None

    @classmethod
    def of(
        cls,
        query: str,
        top_k: int = 10,
        kind: Kind | None = None,
        selection: Selection | None = None,
        min_confidence: float | None = None,
        min_score: float | None = None,
        reranker: Reranker | None = None,
    ) -> Self:
        if min_score is not None and not (isinstance(min_score, Real) and float(min_score) >= 0):
            raise InvalidInputError(f"min_score must be a number from 0 up; got {min_score!r}.")
        if reranker is not None and not isinstance(reranker, Reranker):
            raise InvalidInputError(
                "reranker must have a method score(query, texts), as CrossEncoderReranker has."
            )
        return cls(
            inputs.text(query, "query", limits.QUERY_CHARACTERS),
            inputs.count(top_k, "top_k", limits.TOP_K),
            inputs.choice(kind, "kind", ("fact", "episode", None)),
            selection or Selection.of(),
            inputs.share(min_confidence, "min_confidence") or 0.0,
            float(min_score or 0),
            reranker,
        )

    @property
    def filtered(self) -> bool:
        """Whether it asks for something that the vector index cannot filter on."""
        return bool(self.selection.filter or self.selection.known_at or self.min_confidence)
