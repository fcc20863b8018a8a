"""What a prompt is made of: parts of messages, and the facts that a caller stated."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from graphmem.core.results import Episode, Fact
from graphmem.inputs import OPEN
from graphmem.prompt.spans import Span
from graphmem.text.secrets import holds_secret

# A namespace and an id in it.
Address = tuple[str, str]
# What names a secret stands at most this far before it.
_LABEL_CHARACTERS = 80


@dataclass(frozen=True, slots=True)
class Quote:
    """Two are equal if they are the same part of the same memory."""

    address: Address
    span: Span
    memory: Fact | Episode = field(compare=False)

    @classmethod
    def of(cls, namespace: str, memory: Fact | Episode, span: Span | None = None) -> "Quote":
        return cls((namespace, memory.id), span or (0, len(memory.text)), memory)

    @property
    def text(self) -> str:
        return self.memory.text[slice(*self.span)]

    @property
    def by_a_person(self) -> bool:
        return isinstance(self.memory, Fact) or self.memory.role == "user"

    @property
    def order(self) -> tuple[datetime, datetime, int]:
        """Of two that start together, the one that lasts comes later."""
        memory = self.memory
        if isinstance(memory, Episode):
            return memory.at, memory.at, memory.sequence
        return memory.valid_from or memory.valid_to or memory.recorded_at, memory.valid_to or OPEN, 0

    @property
    def secret(self) -> bool:
        if isinstance(self.memory, Fact):
            return states_secret(self.memory.text, self.memory.predicate, self.memory.object)
        lead = self.memory.text[max(0, self.span[0] - _LABEL_CHARACTERS) : self.span[0]]
        labelled = bool(lead) and holds_secret(lead + self.text) and not holds_secret(lead)
        return labelled or holds_secret(self.text)


def states_secret(text: str, predicate: str, object: str) -> bool:
    """For the parts of a fact."""
    return holds_secret(text) or holds_secret(object, predicate)


@dataclass(frozen=True, slots=True)
class Ending:
    """Something that a quote says, and that surely no longer holds."""

    how: Literal["until", "closed", "retracted", "edited", "withdrawn"]
    at: datetime | None = None
    # The value that ended. None if that is all that the quote says.
    what: str | None = None


@dataclass(slots=True)
class Links:
    """How one quote stands to others."""

    # What replaced, ended or surely followed its statements, and what may have followed them.
    later: list[Quote] = field(default_factory=list)
    perhaps: list[Quote] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
    # Whether all that it states has ended, surely or not.
    over: bool = False
    # The turn that it answers, if it cannot be understood alone.
    answers: Quote | None = None
    # The ids of the facts that it states.
    facts: list[str] = field(default_factory=list)
    # Whether one of those facts is a secret, which its words alone may not show.
    secret: bool = False
