"""What the rules produce: a claim before its time and its place among the known facts are settled."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from graphmem_extraction.reading.known import Fact
from graphmem_extraction.syntax.phrases import Phrase

Sort = Literal["speaker", "person", "name", "thing"]
Aspect = Literal["state", "event", "description"]


@dataclass(frozen=True, slots=True)
class Referent:
    """Whom or what some words mean. A "name" may be a person, a firm or a product."""

    name: str
    sort: Sort = "thing"
    # The episodes that it took to tell.
    through: tuple[str | None, ...] = ()
    gender: str | None = None
    plural: bool = False
    span: tuple[int, int] | None = None
    # It was the subject of its clause.
    subject: bool = False

    @property
    def animate(self) -> bool:
        return self.sort in ("speaker", "person")

    def at(self, phrase: Phrase) -> Self:
        return replace(self, span=phrase.span)

    def via(self, *episodes: str | None) -> Self:
        return replace(self, through=self.through + episodes)


@dataclass(slots=True)
class Statement:
    subject: Referent
    predicate: str | None
    value: Referent | None
    scope: str | None = None
    kind: Literal["assert", "stop", "alias"] = "assert"
    replaces: str | None = None
    # A state in the past tense is over. What an event brought about still holds, and so does a name's
    # description, whatever its clause goes on to deny or to date.
    aspect: Aspect = "state"
    # Its rule has dealt with negation and chosen the slot.
    settled: bool = False
    confidence: float = 0.9
    through: tuple[str | None, ...] = ()

    @property
    def object(self) -> str:
        return self.value.name if self.value else ""

    def as_event(self) -> "Statement":
        return replace(self, aspect="event")

    def into(self, fact: Fact) -> "Statement":
        """The same, in a known fact's slot."""
        subject = replace(self.subject, name=fact.subject)
        through = (*self.through, fact.episode)
        return replace(self, subject=subject, predicate=fact.predicate, scope=fact.scope, through=through)

    def replacing(self, fact: Fact) -> "Statement":
        return replace(
            self.into(fact), replaces=fact.object, settled=True, confidence=min(self.confidence, 0.8)
        )


def ending(fact: Fact, cause: Referent) -> Statement:
    """The stop of a known fact, which `cause` names in its own words."""
    value = replace(cause, name=fact.object)
    subject = Referent(fact.subject, through=(fact.episode,))
    return Statement(subject, fact.predicate, value, fact.scope, "stop", aspect="event", settled=True)
