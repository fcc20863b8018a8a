"""Facts and episodes as they are stored, and as callers see them."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from datetime import datetime, timedelta, timezone
from typing import Any, Self

from graphmem.core.identity import tags, thread_key
from graphmem.core.lasting import lasts
from graphmem.core.properties import time, values
from graphmem.core.protocol import Message
from graphmem.core.results import Episode, Fact
from graphmem.core.settings import Policy
from graphmem.core.strength import Strength, confidence
from graphmem.core.vocabulary import Category
from graphmem.inputs import OPEN


@dataclass(frozen=True, slots=True)
class StoredFact:
    id: str
    subject: str
    object: str
    subject_id: str
    object_id: str
    predicate: str
    text: str
    # As on its claims.
    lane: str
    slots: list[str]
    # Its place in time: the start, or the end if the start is unknown.
    position: datetime
    valid_to: datetime
    recorded_at: datetime
    confirmed_at: datetime
    retracted: bool
    # Confidence from its claims alone.
    evidence: float
    episode_ids: list[str]
    metadata: str
    # The `where` keys of each source, joined by spaces.
    tags: list[str]
    state: Strength
    scope: str | None = None
    valid_from: datetime | None = None
    # The claim that took over. Its fact, which may change, is looked up on reading.
    successor: str | None = None
    superseded_by: str | None = field(default=None, compare=False)
    # The facts that were joined into it. The property `joined` marks that there are some, for an index.
    former_ids: list[str] | None = None
    # That of its first claim.
    utc_offset: int | None = None
    # Where its statement stands in the first of its episodes. The words are read from there, so that
    # erasure has one text to blank.
    quote: list[int] | None = None
    words: str | None = field(default=None, compare=False)
    category: Category | None = None
    # The sources of the duplicates that were fused into it.
    fused_sources: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        return cls(**values({**row, "position": time(row["position"])}, _FACT_FIELDS), state=Strength.of(row))

    def properties(self, policy: Policy, now: datetime) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in _FACT_FIELDS if name not in _LOOKED_UP}
        marks = {"joined": bool(self.former_ids) or None, "validity": self._validity()}
        return own | marks | self.state.properties(policy, now)

    def _validity(self) -> str | None:
        """Browser's caption can show a property and cannot compare times, so this is true at any time."""
        if self.retracted:
            return "retracted"
        if self.valid_to != OPEN:
            return f"until {self.valid_to.date()}"
        if self.valid_from and self.valid_from > self.recorded_at:
            return f"from {self.valid_from.date()}"
        return None

    def holds_at(self, moment: datetime) -> bool:
        return self.position <= moment < self.valid_to

    def confidence(self, policy: Policy, now: datetime) -> float:
        days = 0.0 if lasts(self.state.importance, self.predicate) else (now - self.confirmed_at) / _DAY
        return confidence(self.evidence, self.state.feedback, days, policy)

    def public(self, policy: Policy, now: datetime) -> Fact:
        return Fact(
            subject=self.subject,
            predicate=self.predicate,
            object=self.object,
            scope=self.scope,
            words=self.words,
            category=self.category,
            valid_from=self.valid_from,
            valid_to=None if self.valid_to == OPEN else self.valid_to,
            superseded_by=self.superseded_by,
            retracted=self.retracted,
            confirmed_at=self.confirmed_at,
            episode_ids=list(dict.fromkeys([*self.episode_ids, *self.fused_sources])),
            **_remembered(self, policy, now),
        )


@dataclass(frozen=True, slots=True)
class StoredEpisode:
    id: str
    text: str
    speaker: str
    role: str
    at: datetime
    recorded_at: datetime
    metadata: str
    # The namespace's counter when it was added.
    seq: int
    # Orders pages. For an id that graphmem made it is the id, so paging outlives that episode's erasure.
    position: str
    state: Strength
    session: str | None = None
    # Whether the caller gave this message its time, and its importance.
    dated: bool = False
    rated: bool = False
    unread: bool | None = None
    blanked: bool | None = None
    # For an insight, the memories that it is drawn from.
    sources: list[str] | None = None
    # The speaker's seconds east of UTC, if the time came with a zone. `at` itself is in UTC.
    utc_offset: int | None = None
    # What it is about where it names no subject.
    topic: str | None = None
    # The file that it was imported from, and for a note the other files that have it too.
    source: str | None = None
    other_sources: list[str] | None = None
    # When its text was edited or left its file, and the episode that holds the new text.
    withdrawn_at: datetime | None = None
    replaced_by: str | None = None
    # It took the place of an earlier text.
    edited: bool | None = None
    # The extractor that read it, or failed to; `TOLD` if its caller gave its facts. None if unknown.
    read_by: str | None = None
    # It speaks of a change, so it is read again when an earlier message arrives late.
    may_change: bool | None = None

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        return cls(**values(row, _EPISODE_FIELDS), state=Strength.of(row))

    def properties(self, policy: Policy, now: datetime) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in _EPISODE_FIELDS}
        thread = None if self.sources else thread_key(self.session)
        keys = {"thread": thread, "tags": self.tags}
        return own | keys | self.state.properties(policy, now)

    @property
    def tags(self) -> list[str]:
        return tags({"speaker": self.speaker, "session": self.session}, json.loads(self.metadata))

    @property
    def titled_text(self) -> str:
        return titled(self.text, self.speaker, self.topic, self.metadata)

    @property
    def local_at(self) -> datetime:
        """When it was said, on the speaker's own clock."""
        return (
            self.at.astimezone(timezone(timedelta(seconds=self.utc_offset))) if self.utc_offset else self.at
        )

    @property
    def message(self) -> Message:
        return Message(
            id=self.id,
            text=self.text,
            at=self.local_at,
            speaker=self.speaker,
            topic=self.topic,
            role=self.role,
            session=self.session,
        )

    def confidence(self, policy: Policy, now: datetime) -> float:
        days = 0.0 if lasts(self.state.importance) else (now - self.at) / _DAY
        return confidence(1.0, self.state.feedback, days, policy)

    def public(self, policy: Policy, now: datetime) -> Episode:
        return Episode(
            speaker=self.speaker,
            role=self.role,
            session=self.session,
            at=self.at,
            sequence=self.seq,
            topic=self.topic,
            source=self.source,
            withdrawn_at=self.withdrawn_at,
            replaced_by=self.replaced_by,
            **_remembered(self, policy, now),
        )


Stored = StoredFact | StoredEpisode
TOLD = "caller"

_DAY = timedelta(days=1)
_FACT_FIELDS = tuple(each.name for each in fields(StoredFact) if each.name != "state")
_EPISODE_FIELDS = tuple(each.name for each in fields(StoredEpisode) if each.name != "state")
_LOOKED_UP = ("subject", "object", "object_id", "superseded_by", "fused_sources", "words")
REQUIRED_FACT_PROPERTIES = [
    each.name
    for each in (*fields(StoredFact), *fields(Strength))
    if each.default is each.default_factory is MISSING and each.name not in (*_LOOKED_UP, "state")
]


def titled(text: str, speaker: str, topic: str | None, metadata: str) -> str:
    """What search knows an episode by: "Database: Postgres" says little without what stood above it."""
    heading = json.loads(metadata).get("heading") if '"heading"' in metadata else None
    titles = [each[:100] for each in (topic, heading) if isinstance(each, str) and each not in ("", speaker)]
    return f"{', '.join(dict.fromkeys(titles))}: {text}" if titles else text


def _remembered(memory: Stored, policy: Policy, now: datetime) -> dict[str, Any]:
    state = memory.state
    return {
        "id": memory.id,
        "text": memory.text,
        "recorded_at": memory.recorded_at,
        "metadata": json.loads(memory.metadata),
        "strength": state.at(policy, now),
        "importance": state.importance,
        "confidence": memory.confidence(policy, now),
        "access_count": state.access_count,
        "last_accessed": state.last_accessed,
        "archived": state.archived_at is not None,
        "pinned": state.pinned,
        "held": state.hold is not None,
        "utc_offset": memory.utc_offset,
    }
