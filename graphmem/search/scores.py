"""A score as the sum of its signals' parts, and what each signal weighs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from graphmem.search.candidates import Candidate, EpisodeCandidate, FactCandidate

C = TypeVar("C", bound=Candidate)


@dataclass(frozen=True, slots=True)
class Weights:
    """docs/retrieval.md explains each. A weight of 0 turns its signal off."""

    # Evidence, each from 0 to 1.
    vector: float = 1.0
    text: float = 0.55
    # What a memory receives from others.
    graph: float = 0.6
    neighbours: float = 1.0
    # Each adds at most this share of the evidence, so none makes an unrelated memory relevant.
    names: float = 0.25
    time: float = 0.6
    importance: float = 0.2
    recency: float = 0.9
    # Neither of these two changes the order, unless a reranker is given.
    chance: float = 1.0
    reranker: float = 1.0
    # Scales the policy's `strength_weight`.
    strength: float = 1.0


@dataclass(slots=True)
class Scored(Generic[C]):
    memory: C
    parts: dict[str, float]
    # What its own words and meaning earn, and all parts together.
    own: float
    total: float
    # The stems of the query that its text holds.
    matched: frozenset[str]
    # The query's names of several words that it holds whole.
    phrases: frozenset[str] = frozenset()
    # The texts of the facts that lead to it from what the query names.
    path: Sequence[str] = ()
    strength: float = 1.0
    outdated: bool = False

    def add(self, signal: str, part: float) -> None:
        if part:
            self.parts[signal] = self.parts.get(signal, 0.0) + part
            self.total += part


ScoredFact = Scored[FactCandidate]
ScoredEpisode = Scored[EpisodeCandidate]
AnyScored = Scored[Any]


def best(scored: Mapping[str, Scored[C]], count: int | None = None) -> list[Scored[C]]:
    """Of two that tie, the later said leads."""
    return sorted(scored.values(), key=lambda each: (-each.total, -each.memory.said_at, each.memory.id))[
        :count
    ]
