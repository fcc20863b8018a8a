"""Labelled chats, as LABELS.md describes them."""

from dataclasses import dataclass, field
from typing import NamedTuple

# Offsets in a message. Negative ones count back through a line break into the turn before it.
Span = tuple[int, int]


class Fact(NamedTuple):
    # None is the speaker.
    subject: Span | None
    predicate: str
    value: Span
    scope: Span | None
    flags: tuple[str, ...]


class Link(NamedTuple):
    verdict: str
    # Places in the chat, the turn and the statement. With no fact, the whole statement is meant.
    turn: int
    statement: int
    fact: int | None


class Statement(NamedTuple):
    span: Span
    # "?" where only the facts were labelled, and the span is just the sentence around them.
    kind: str
    importance: int
    facts: list[Fact]
    links: list[Link]


@dataclass(eq=False)
class Turn:
    speaker: str
    text: str
    # The turn that it answers, if somebody else spoke last in its session.
    before: str = ""
    statements: list[Statement] = field(default_factory=list)

    def words(self, span: Span) -> str:
        shift = len(self.before) + 1
        return f"{self.before}\n{self.text}"[span[0] + shift : span[1] + shift]


class Question(NamedTuple):
    text: str
    answers: list[int]


@dataclass
class Chat:
    id: str
    turns: list[Turn] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
