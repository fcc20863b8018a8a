"""What the stages of extraction hand to each other, and what a reader and a linker must offer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import Vocabulary

Span = tuple[int, int]
Verdict = Literal["confirms", "replaces", "ends", "corrects"]


@dataclass(frozen=True, slots=True)
class Timing:
    """As in `Claim`."""

    valid_from: datetime | None = None
    period_end: datetime | None = None
    valid_to: datetime | None = None
    past: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """One thing that a message says, before it is held against the stored facts."""

    subject: str
    predicate: str
    value: str
    scope: str | None = None
    # The message says that it is no longer so; that it takes over from something; that it lasts only days.
    over: bool = False
    new: bool = False
    brief: bool = False
    timing: Timing = field(default_factory=Timing)
    # The characters of its value, and those that erasing it blanks. None is the whole text.
    value_span: Span | None = None
    span: Span | None = None
    # The earlier episodes that it took to read it.
    through: tuple[str, ...] = ()
    # How likely it is true to the text, and, if true, worth keeping; and how long it should be remembered.
    confidence: float = 1.0
    worth: float = 1.0
    importance: float | None = None
    # The message's other name for the subject. Its claim keeps that, in case the alias is taken back.
    called: str | None = None
    # It follows "I think"; it is all that a short sentence says.
    hedged: bool = False
    simple: bool = False
    # What the keeper weighs. Without it, the figures above stand.
    evidence: tuple[float, ...] | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of a message that one person says in earnest."""

    speaker: str
    span: Span
    # What of the turn before it answers.
    before: str = ""
    # How likely it is to change something that was said earlier.
    changes: float = 0.0
    # The predicates of the facts that it is likeliest to change.
    touches: Sequence[str] = ()
    # When each of its clauses says that it took effect.
    timings: Sequence[tuple[Span, Timing]] = ()
    # All of it is a rumour or a maybe, or is said of nobody, so it changes nothing.
    disowned: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a reader made of one message."""

    statements: Sequence[Statement] = ()
    excerpts: Sequence[Excerpt] = ()
    mentions: tuple[str, ...] = ()
    importance: float = 0.5
    # Most of it is in another language, or is not prose.
    unread: bool = False
    # The other names that it gives in so many words.
    aliases: Sequence[Claim] = ()

    @property
    def changes(self) -> float:
        return max((excerpt.changes for excerpt in self.excerpts), default=0.0)


@dataclass(frozen=True, slots=True)
class Link:
    """What a message does to one stored fact. A fact that no link names is left alone."""

    fact: KnownFact
    verdict: Verdict
    probability: float
    # The statement that repeats the fact or takes its place.
    statement: Statement | None = None
    # For an end with no such statement: the words that say so, and when.
    span: Span | None = None
    timing: Timing = field(default_factory=Timing)


class Reader(Protocol):
    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> Sequence[Reading]:
        """One reading for each message. `recent` and the earlier messages are the turns before it."""
        ...


class Linker(Protocol):
    def link(
        self, message: Message, reading: Reading, candidates: Sequence[KnownFact], vocabulary: Vocabulary
    ) -> Sequence[Link]:
        """The links that it is sure of. `reading` has its doubtful statements too."""
        ...


def overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one[0] < other[1] and other[0] < one[1])
