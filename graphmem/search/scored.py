"""A candidate with its features, and its score as the sum of named parts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from graphmem.search.candidates import Candidate, Candidates, EpisodeCandidate, FactCandidate

C = TypeVar("C", bound=Candidate)


@dataclass(slots=True)
class Scored(Generic[C]):
    memory: C
    namespace: str
    # The stems of the query that its text holds, each with its share of the query.
    matched: Mapping[str, float]
    # How well its own words and meaning match. Features of the memories around it build on this.
    own: float
    features: dict[str, float]
    # Its share of the query's names that must be held whole.
    whole_names: float = 0.0
    outdated: bool = False
    # The texts of the facts that lead to it from what the query names.
    path: Sequence[str] = ()
    parts: dict[str, float] = field(default_factory=dict)
    total: float = 0.0

    @property
    def address(self) -> tuple[str, str]:
        return self.namespace, self.memory.id

    def add(self, name: str, part: float) -> None:
        if part:
            self.parts[name] = self.parts.get(name, 0.0) + part
            self.total += part

    def copy(self) -> "Scored[C]":
        """One whose score can change while this one's stays."""
        unchanging = self.memory, self.namespace, self.matched, self.own, self.features, self.whole_names
        return Scored(*unchanging, self.outdated, self.path, dict(self.parts), self.total)


ScoredFact = Scored[FactCandidate]
ScoredEpisode = Scored[EpisodeCandidate]
AnyScored = Scored[Any]


@dataclass(frozen=True, slots=True)
class Table:
    """One namespace's candidates, scored, by id."""

    candidates: Candidates
    facts: dict[str, ScoredFact]
    episodes: dict[str, ScoredEpisode]

    @property
    def rows(self) -> list[AnyScored]:
        return [*self.facts.values(), *self.episodes.values()]

    @property
    def top(self) -> float:
        return max((row.total for row in self.rows), default=0.0)

    def copy(self) -> "Table":
        facts = {id: row.copy() for id, row in self.facts.items()}
        return Table(self.candidates, facts, {id: row.copy() for id, row in self.episodes.items()})


def best(rows: Iterable[Scored[C]]) -> list[Scored[C]]:
    """Of two that tie, the later said leads."""
    return sorted(rows, key=lambda each: (-each.total, -each.memory.said_at, each.memory.id))
