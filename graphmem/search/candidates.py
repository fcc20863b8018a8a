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
    utc_offset: int | None
    # Its text has been edited, or has left its file. If edited, the episode with the new text.
    withdrawn: bool
    replaced_by: str | None
    # Which of a long text's passages is nearest to the query.
    passage: int
    statements: list[AssertedFact]
    mentions_named: bool

    @property
    def outdated(self) -> bool:
        return self.withdrawn or any(statement.ended for statement in self.statements)

    @property
    def successors(self) -> set[str]:
        """The episodes that took over from it, in whole or in part."""
        return set(filter(None, [self.replaced_by, *(each.replacement for each in self.statements)]))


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
    # The seconds east of UTC of the clock by which the query's time was read.
    utc_offset: int = 0
    # The candidates of the other namespaces in the search. They count only in a word's rarity.
    elsewhere: list[Candidate] = field(default_factory=list)
    # By id, what a reranker thinks of a memory, from 0 to 1.
    merits: dict[str, float] = field(default_factory=dict)

    def similarity(self, closeness: float) -> float:
        """0 for unrelated text and 1 for the same, whatever the model."""
        return max(0.0, (2 * closeness - 1 - self.chance) / max(1 - self.chance, 0.01))
