"""The little that ranking needs to know of a memory. Times are seconds since 1970."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphmem.core.curves import retained
from graphmem.core.settings import Policy

DAY = 86400.0


@dataclass(slots=True)
class Candidate:
    id: str
    text: str
    # As Neo4j gives it: (1 + cosine) / 2.
    closeness: float
    said_at: float
    strength_base: float
    # None while it is pinned.
    strength_since: float | None
    half_life: float

    def strength(self, policy: Policy, now: float) -> float:
        if self.strength_since is None or self.strength_since >= now:
            return self.strength_base
        return self.strength_base * retained(policy, (now - self.strength_since) / DAY / self.half_life)


@dataclass(slots=True)
class FactCandidate(Candidate):
    subject_id: str
    object_id: str
    predicate: str
    start: float
    end: float
    retracted: bool
    superseded: bool
    # Its latest sources.
    episode_ids: list[str]

    @property
    def slot(self) -> tuple[str, str]:
        """Its slot, whatever the scope."""
        return self.subject_id, self.predicate


class AssertedFact(NamedTuple):
    """A fact that an episode asserts."""

    fact: str
    closeness: float
    ended: bool
    # The episode that ended it.
    replacement: str | None


@dataclass(slots=True)
class EpisodeCandidate(Candidate):
    length: int
    speaker: str
    role: str
    thread: str | None
    importance: float
    previous: str | None
    # What an insight is drawn from.
    sources: list[str] | None
    mentions_named: bool
    statements: list[AssertedFact]

    @property
    def outdated(self) -> bool:
        return any(statement.ended for statement in self.statements)


@dataclass(slots=True)
class Pool:
    """All that one search has to choose from."""

    # The cosine that the query has with unrelated text.
    chance: float
    # The entities that the query names, by id, and where in its text. "I" and "we" are at (0, 0).
    named: dict[str, tuple[int, int]] = field(default_factory=dict)
    # By the stem of an alias that the query uses, the stems of the entity's own name.
    aliases: dict[str, frozenset[str]] = field(default_factory=dict)
    facts: dict[str, FactCandidate] = field(default_factory=dict)
    episodes: dict[str, EpisodeCandidate] = field(default_factory=dict)
    # Facts that the caller did not select, fetched because the query speaks of another time.
    unasked: set[str] = field(default_factory=set)

    def similarity(self, closeness: float) -> float:
        """0 for unrelated text and 1 for the same, whatever the model."""
        return max(0.0, (2 * closeness - 1 - self.chance) / max(1 - self.chance, 0.01))
