"""What ranking knows of a memory, and all that one namespace offers it. Times are seconds since 1970."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from graphmem.core.settings import Rules
from graphmem.core.vocabulary import NOTED
from graphmem.search.query import Query

DAY = 86400.0
# Turns further apart than this are not one exchange.
PAUSE = timedelta(hours=6)


@dataclass(slots=True, kw_only=True)
class Candidate:
    id: str
    text: str
    # To the query: 0 for unrelated text and 1 for the same.
    similarity: float
    said_at: float
    strength: float = 1.0


@dataclass(slots=True, kw_only=True)
class FactCandidate(Candidate):
    subject: str
    subject_id: str
    object_id: str
    predicate: str
    start: float
    end: float
    category: str | None = None
    retracted: bool = False
    superseded: bool = False
    # Its latest sources.
    episode_ids: list[str] = field(default_factory=list)
    # False if it was fetched only because the query speaks of another time than the caller's.
    selected: bool = True

    @property
    def slot(self) -> tuple[str, str]:
        """Its slot, whatever the scope."""
        return self.subject_id, self.predicate

    @property
    def is_note(self) -> bool:
        return self.predicate == NOTED


class StatedFact(NamedTuple):
    """A fact that an episode asserts."""

    id: str
    similarity: float
    category: str | None = None
    ended: bool = False
    # The episode that ended it.
    replacement: str | None = None


@dataclass(slots=True, kw_only=True)
class EpisodeCandidate(Candidate):
    # Of a long episode, `text` has only the query's words.
    length: int
    speaker: str = "user"
    role: str = "user"
    thread: str | None = None
    importance: float = 0.5
    utc_offset: int = 0
    # The turn before it, and the end of that turn if somebody else spoke it.
    previous: str | None = None
    replies_to: str = ""
    # What an insight is drawn from.
    sources: list[str] | None = None
    # Its text has been edited, or has left its file. If edited, the episode with the new text.
    withdrawn: bool = False
    replaced_by: str | None = None
    # Which of a long text's passages is nearest to the query.
    passage: int = 0
    stated: list[StatedFact] = field(default_factory=list)

    @property
    def outdated(self) -> bool:
        return self.withdrawn or any(fact.ended for fact in self.stated)

    @property
    def successors(self) -> set[str]:
        """The episodes that took over from it, in whole or in part."""
        return set(filter(None, [self.replaced_by, *(fact.replacement for fact in self.stated)]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidates:
    """It holds all that scoring and ordering need, so those two ask the store nothing."""

    namespace: str
    query: Query
    rules: Rules
    # The time at which facts must hold: `as_of`, or now.
    moment: float
    # The caller asked for ended facts, whatever the query says.
    history: bool = False
    # The entities that the query names, by id, and where in its text. "I" and "we" are at (0, 0).
    named: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # By the stem of an alias that the query uses, the stems of the entity's own name.
    aliases: Mapping[str, frozenset[str]] = field(default_factory=dict)
    facts: Mapping[str, FactCandidate] = field(default_factory=dict)
    episodes: Mapping[str, EpisodeCandidate] = field(default_factory=dict)
