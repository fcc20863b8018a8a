"""What an extractor is handed and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol, runtime_checkable

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from graphmem import inputs
from graphmem.core.vocabulary import Category, Kind, Vocabulary
from graphmem.errors import GraphMemError

MACHINE_ROLES = inputs.MACHINE_ROLES

# Among candidates, the predicate that says which entity one of a lookup's names is an alias of.
ALSO_CALLED = "also_called"


class Message(BaseModel):
    """One thing said. `id` is its episode's, and `at` is on the speaker's clock."""

    model_config = ConfigDict(frozen=True)

    id: str
    text: str
    at: AwareDatetime
    speaker: str = "user"
    role: str = "user"
    session: str | None = None
    # What it is about where it names no subject, such as the heading above a note.
    topic: str | None = None


class Claim(BaseModel):
    """One statement read from a message.

    An `assert` says that a value holds. A `stop` says that it no longer does: with no predicate it ends
    the subject's every fact with that object ("sold the kayak"), with no scope it reaches every scope,
    and with no object it ends whatever a one-value slot holds. An `alias` says that `object` is another
    name of `subject`. A `retract` says that a fact which was stated earlier was never true. A `follow`
    says that the message has later news of such a fact, and ends nothing.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    subject: str = Field(min_length=1)
    predicate: str | None = None
    object: str | None = None
    scope: str | None = None
    kind: Literal["assert", "stop", "alias", "retract", "follow"] = "assert"
    # The value of the same slot that this one takes over from.
    replaces: str | None = None
    # When it takes effect; the message's own time if None.
    valid_from: AwareDatetime | None = None
    # Set for a loose date: the claim takes effect somewhere in [valid_from, period_end).
    period_end: AwareDatetime | None = None
    valid_to: AwareDatetime | None = None
    # Said of the past: an ended fact beside the timeline. Without `valid_from` its start is unknown, and
    # without `valid_to` it had ended by the message's time.
    past: bool = False
    # What the statement demands of each name, where the vocabulary does not already say.
    subject_kind: Kind | None = None
    object_kind: Kind | None = None
    confidence: float = Field(default=1.0, ge=0, le=1)
    # None takes the message's importance.
    importance: float | None = Field(default=None, ge=0, le=1)
    # Character offsets of the words that state it, which erasing the fact blanks. None is the whole text.
    span: tuple[int, int] | None = None
    # Offsets of the whole statement, which is the fact's `words`. None takes `span`.
    quote: tuple[int, int] | None = None
    category: Category | None = None
    # Other episodes that it was resolved through. Erasing one has this message read again.
    resolved_through: tuple[str, ...] = ()


class Extraction(BaseModel):
    """All that was read from one message."""

    model_config = ConfigDict(frozen=True)

    claims: tuple[Claim, ...] = ()
    # Names in the text, whether or not a claim uses them.
    mentions: tuple[str, ...] = ()
    # How much the message matters: 0 fades in days, 0.5 in months, 1 in years.
    importance: float = Field(default=0.5, ge=0, le=1)
    # It speaks of a change, so it is read again if a message that was said before it arrives later.
    may_change: bool = False
    # What the caller should know of this reading.
    warnings: tuple[str, ...] = ()
    # A model would not read it, and `warnings` says why. It is not asked again.
    refused: bool = False


@dataclass(frozen=True, slots=True)
class KnownFact:
    """A stored fact that the messages may refer to."""

    subject: str
    predicate: str
    object: str
    scope: str | None = None
    current: bool = True
    episode_ids: tuple[str, ...] = ()
    id: str | None = None
    valid_from: datetime | None = None
    # For a candidate that was found by its vector, its cosine with the nearest of the lookup's texts.
    closeness: float | None = None
    # As in `Fact`.
    words: str | None = None
    category: Category | None = None


@dataclass(frozen=True, slots=True)
class Lookup:
    """Which facts one message may bear on, of those that held `at` its time."""

    at: datetime
    # Those nearest in meaning to each of these texts.
    texts: tuple[str, ...] = ()
    # The best matches for these words.
    words: tuple[str, ...] = ()
    # The latest values of each subject and predicate.
    slots: tuple[tuple[str, str], ...] = ()
    # Those on these names, and on the longer names that begin with them.
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Context:
    """What was known before the first of the messages."""

    vocabulary: Vocabulary
    # The latest earlier messages of the same sessions, oldest first.
    recent: Sequence[Message] = ()
    # Facts on the speakers and on things that the messages name, oldest first.
    facts: Sequence[KnownFact] = ()
    # Sentence embeddings: texts to a float32 array with one unit row each.
    embed: Callable[[Sequence[str]], Any] | None = None
    # For each lookup, a few dozen facts out of all that are stored. Without it, `facts` is all there is.
    candidates: Callable[[Sequence[Lookup]], Sequence[Sequence[KnownFact]]] | None = None


@runtime_checkable
class Extractor(Protocol):
    """Reads claims from text. Its `name`, if it has one, is recorded with each; otherwise its class's."""

    def extract(self, messages: Sequence[Message], context: Context) -> Sequence[Extraction]:
        """Return one extraction for each message, in order. Earlier messages are context for later ones."""
        ...


class ReadingError(GraphMemError):
    """An extractor's failure that says which messages it concerns, so that none of a batch is read twice."""

    # For each message of the batch, its extraction or its own failure.
    results: Sequence[Extraction | Exception] = ()
    # The message itself is the cause, so the ones after it may well be read.
    isolated = False


def speaker_lead(speaker: str) -> str:
    """What stands before a speaker's words where they are embedded."""
    return "" if speaker == "user" or speaker in MACHINE_ROLES else f"{speaker[:100]}: "
