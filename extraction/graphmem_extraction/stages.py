"""What the stages of extraction hand to each other, and what a reader and a linker must offer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from graphmem.core.protocol import Claim, KnownFact, Message
from graphmem.core.vocabulary import Category, Vocabulary

Span = tuple[int, int]
Verdict = Literal["confirms", "follows", "replaces", "ends", "corrects"]
CHANGES: tuple[Verdict, ...] = ("replaces", "ends", "corrects")

# A triple gets its slot from this confidence up.
SURE = 0.3


@dataclass(frozen=True, slots=True)
class Timing:
    """As in `Claim`."""

    valid_from: datetime | None = None
    period_end: datetime | None = None
    valid_to: datetime | None = None
    past: bool = False


@dataclass(frozen=True, slots=True)
class Triple:
    """The structure that a reader sees in a statement."""

    subject: str
    predicate: str
    value: str
    scope: str | None = None
    # The statement says that it is no longer so.
    over: bool = False
    timing: Timing = field(default_factory=Timing)
    value_span: Span | None = None
    # The earlier episodes that it took to read it.
    through: tuple[str, ...] = ()
    confidence: float = 1.0
    # The other predicates that it may have, under which earlier facts are looked for too.
    alternatives: tuple[str, ...] = ()
    # The message's other name for the subject. Its claim keeps that, in case the alias is taken back.
    called: str | None = None
    # What the subject and the value are to the speaker, if their names come with it: "my sister Ana".
    subject_tie: str | None = None
    value_tie: str | None = None

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def holds(self) -> bool:
        return not (self.over or self.timing.past)


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """A run of words that one person says in earnest, and that may be worth remembering."""

    speaker: str
    span: Span
    triples: Sequence[Triple] = ()
    # That it is worth remembering, and that it bears on something which was said earlier.
    confidence: float = 1.0
    changes: float = 0.0
    category: Category | None = None
    importance: float | None = None
    # The topic of its message, unless the speaker talks of themselves.
    about: str | None = None
    # The turn that it answers.
    before: Message | None = None
    # When a change that it tells of took effect, and when its note stops holding.
    timing: Timing = field(default_factory=Timing)
    expires: datetime | None = None
    # It says more than its triples do.
    says_more: bool = False
    # A language model read it, so it gives no note, and its triples need no linker to take a slot.
    trusted: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a reader made of one message."""

    statements: Sequence[Statement] = ()
    mentions: tuple[str, ...] = ()
    importance: float = 0.5
    # Most of it is in another language, or is not prose.
    unread: bool = False
    # The other names that it gives in so many words.
    aliases: Sequence[Claim] = ()

    @property
    def changes(self) -> float:
        return max((each.changes for each in self.statements), default=0.0)


@dataclass(frozen=True, slots=True)
class Link:
    """What a statement does to one stored fact or note. One that no link names is left alone."""

    statement: Statement
    fact: KnownFact
    verdict: Verdict
    probability: float
    # What repeats the fact, or takes its slot.
    successor: Triple | None = None
    # When the fact ended, if the linker knows better than the statement does.
    timing: Timing | None = None


# For each statement, the stored facts and notes that it may bear on, the likeliest first.
Candidates = dict[Statement, list[KnownFact]]


class Reader(Protocol):
    def read(
        self, messages: Sequence[Message], recent: Sequence[Message], vocabulary: Vocabulary
    ) -> Sequence[Reading]:
        """One reading for each message. `recent` and the earlier messages are the turns before it."""
        ...


class Linker(Protocol):
    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> Sequence[Link]: ...


def overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one[0] < other[1] and other[0] < one[1])
