"""What a language model must reply, and the extraction that its reply stands for."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from graphmem.core.identity import name_key
from graphmem.core.protocol import Claim, Extraction, KnownFact, Message

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Share = Annotated[float, Field(ge=0, le=1)]


class RepliedClaim(BaseModel):
    """Every field is required, though it may be null: strict structured output allows no defaults."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["assert", "stop", "alias"]
    subject: Name
    predicate: Name | None
    object: Name | None
    scope: Name | None
    replaces: Name | None
    past: bool
    valid_from: datetime | None
    period_end: datetime | None
    valid_to: datetime | None
    confidence: Share
    quote: str

    @field_validator(
        "predicate", "object", "scope", "replaces", "valid_from", "period_end", "valid_to", mode="before"
    )
    @classmethod
    def _blank_is_null(cls, value: "str | None") -> "str | None":
        return None if isinstance(value, str) and not value.strip() else value

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        parts = {
            "assert": self.predicate and self.object,
            "stop": self.predicate or self.object,
            "alias": self.object,
        }
        if not parts[self.kind]:
            raise ValueError(f"a claim of kind {self.kind} lacks its predicate or its object")
        if self.valid_from and self.valid_to and self.valid_to.date() < self.valid_from.date():
            raise ValueError("valid_to is before valid_from")
        return self


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    claims: list[RepliedClaim]
    mentions: list[Name]
    importance: Share


def extraction(
    reply: Reply, message: Message, recent: Sequence[Message], facts: Sequence[KnownFact]
) -> Extraction:
    claims = (
        Claim(
            **each.model_dump(exclude={"quote", "valid_from", "period_end", "valid_to"}),
            valid_from=_zoned(each.valid_from, message),
            period_end=_zoned(each.period_end, message),
            valid_to=_zoned(each.valid_to, message),
            span=_span(each.quote, message.text),
            resolved_through=_borrowed_from(each, message, recent, facts),
        )
        for each in reply.claims
    )
    named = (name for name in dict.fromkeys(reply.mentions) if name_key(name) in name_key(message.text))
    return Extraction(claims=tuple(claims), mentions=tuple(named), importance=reply.importance)


def _zoned(moment: datetime | None, message: Message) -> datetime | None:
    return moment.replace(tzinfo=message.at.tzinfo) if moment and moment.utcoffset() is None else moment


def _span(quote: str, text: str) -> tuple[int, int] | None:
    """A misquoted claim has the whole text as its span, so that erasing it leaves nothing behind."""
    start = text.find(quote) if quote.strip() else -1
    return (start, start + len(quote)) if start >= 0 else None


def _borrowed_from(
    claim: RepliedClaim, message: Message, recent: Sequence[Message], facts: Sequence[KnownFact]
) -> tuple[str, ...]:
    """The episodes that hold a name which the claim uses and its own message does not."""
    said = name_key(f"{message.speaker} we {message.text}")
    names = {name_key(name) for name in (claim.subject, claim.object, claim.scope, claim.replaces) if name}
    borrowed = {name for name in names if name not in said}
    found = {each.id for each in recent if any(name in name_key(each.text) for name in borrowed)}
    for fact in facts:
        if borrowed & {name_key(name) for name in (fact.subject, fact.object, fact.scope) if name}:
            found.update(fact.episode_ids[-1:])
    return tuple(sorted(found - {message.id}))
