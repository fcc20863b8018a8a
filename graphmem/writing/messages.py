"""The arguments of `add`, checked and turned into one draft for each message."""

import json
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graphmem import inputs, limits
from graphmem.core.identity import new_episode_id
from graphmem.core.protocol import MACHINE_ROLES, Claim, Message
from graphmem.core.settings import Policy
from graphmem.core.vocabulary import Category
from graphmem.errors import InvalidInputError
from graphmem.writing.batches import Parsed
from graphmem.writing.blanking import blank_claim, blank_json, blank_text
from graphmem.writing.chat import Turn, turns
from graphmem.writing.facts import told_claims
from graphmem.writing.notes import categorised

Content = str | Sequence[Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Draft:
    """An episode that is about to be stored. `label` names it in an error."""

    message: Message
    position: str
    metadata: str
    importance: float | None
    dated: bool
    label: str
    # What the caller says that it states, in place of what the extractor would read.
    told: tuple[Claim, ...] | None = None
    # The file that it comes from.
    source: str | None = None
    # Whether secrets were taken out of its message, and out of any part of it.
    blanked: bool = False
    had_secret: bool = False

    @property
    def has_own_id(self) -> bool:
        return self.message.id != self.position

    def without_secrets(self, policy: Policy) -> "Draft":
        """Its id, speaker and session are the caller's means to find it again, and stay as they are."""
        texts = {
            name: blank_text(policy, text)
            for name in ("text", "topic")
            if (text := getattr(self.message, name))
        }
        clean = replace(
            self,
            message=self.message.model_copy(update=texts),
            metadata=json.dumps(blank_json(policy, json.loads(self.metadata)), ensure_ascii=False),
            told=self.told and tuple(blank_claim(policy, claim) for claim in self.told),
        )
        if clean == self:
            return self
        return replace(clean, blanked=self.blanked or clean.message != self.message, had_secret=True)


class _Positions:
    """Ids that sort in the order they were made. The time in them is only for that order."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last = 0

    def __call__(self) -> str:
        with self._lock:
            self._last = max(self._last + 1, time.time_ns() // 1000)
            return new_episode_id(self._last)


new_position = _Positions()


def drafts(
    now: datetime,
    label: str = "",
    /,
    *,
    content: Content,
    speaker: str = "user",
    at: inputs.Time | None = None,
    session: str | None = None,
    topic: str | None = None,
    id: str | None = None,
    importance: float | None = None,
    metadata: Mapping[str, Any] | None = None,
    facts: Sequence[Mapping[str, Any]] | None = None,
    category: Category | None = None,
) -> Parsed[Draft]:
    speaker = inputs.text(speaker, "speaker", limits.ID_CHARACTERS)
    said_at = None if at is None else inputs.zoned(at, "at")
    session = inputs.optional_text(session, "session", limits.ID_CHARACTERS)
    topic = inputs.optional_text(topic, "topic", limits.ID_CHARACTERS)
    id = inputs.optional_text(id, "id", limits.ID_CHARACTERS)
    importance = inputs.share(importance, "importance")
    stored_metadata = json.dumps(inputs.json_object(metadata, "metadata"), ensure_ascii=False)

    if isinstance(content, str):
        role = speaker.casefold() if speaker.casefold() in MACHINE_ROLES else "user"
        said = [Turn(inputs.text(content, "content", limits.TEXT_CHARACTERS), role, speaker, id, said_at)]
    else:
        said = turns(content, speaker, id)
    if sum(len(turn.text) for turn in said) > limits.CHARACTERS_PER_ADD:
        raise InvalidInputError(
            f"The messages exceed the limit of {limits.CHARACTERS_PER_ADD:,} characters. Use add_many."
        )

    if facts is not None and not (isinstance(content, str) and said[0].role == "user"):
        raise InvalidInputError("facts goes with one text, said by a person. Add chat messages without it.")
    told = None if facts is None else told_claims(facts)
    if category is not None:
        told = categorised(said, told, category, importance)

    def draft(turn: Turn) -> Draft:
        position = new_position()
        message = Message(
            id=turn.id or position,
            text=turn.text,
            at=turn.at or said_at or now,
            speaker=turn.speaker,
            role=turn.role,
            session=session,
            topic=topic,
        )
        where = ", ".join(filter(None, (label, turn.label)))
        return Draft(message, position, stored_metadata, importance, turn.at is not None, where, told)

    parsed = Parsed(map(draft, said))
    if not isinstance(content, str):
        parsed.skipped = len(content) - len({turn.label for turn in said})
    return parsed
