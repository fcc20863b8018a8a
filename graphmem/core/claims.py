"""A claim as the log holds it: what was said, and where today's schema and aliases place it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any, Literal, Self

from graphmem import inputs
from graphmem.core.identity import alias_keys, digest, name_key, new_claim_id, pair_key, scope_key, slot_key
from graphmem.core.properties import values
from graphmem.core.protocol import Claim
from graphmem.core.records import StoredFact
from graphmem.core.vocabulary import Category, Kind, Rule
from graphmem.errors import InvalidInputError

# The retraction of a stop that only followed from a replacement, and so leaves no fact of its own.
WITH_ITS_REPLACEMENT = "implied"


@dataclass(frozen=True, slots=True)
class LoggedClaim:
    """Besides an extractor's kinds there is `end`, by which `end_fact` overrules all up to `period_end`."""

    id: str
    kind: Literal["assert", "stop", "end", "alias", "retract", "follow"]
    subject: str
    valid_from: datetime
    said_at: datetime
    recorded_at: datetime
    # The counter's value for the statement, and this claim's place in it.
    seq: int = 0
    part: int = 0
    said_predicate: str | None = None
    object: str | None = None
    scope: str | None = None
    subject_kind: Kind | None = None
    object_kind: Kind | None = None
    period_end: datetime | None = None
    valid_to: datetime | None = None
    # Beside the timeline; and if `undated`, its `valid_from` only orders it.
    aside: bool = False
    undated: bool = False
    confidence: float = 1.0
    importance: float = 0.5
    episode: str | None = None
    span: list[int] | None = None
    quote: list[int] | None = None
    category: Category | None = None
    # The episodes that explained a pronoun in it, or stated the fact that it changes.
    resolved_through: list[str] | None = None
    # Its source's metadata as JSON, and the keys by which `where` matches that.
    metadata: str = "{}"
    tags: list[str] = field(default_factory=list)
    # For the stop that a replacement implies, or the alias that a name implies: the claim of that value.
    part_of: str | None = None
    # Shared by claims retracted together. It is the id of the claim that did it, if one did.
    retraction: str | None = None
    retracted_at: datetime | None = None
    # The extractor that read it. None if a caller stated it, or it was stored in format 1.
    extractor: str | None = None
    # Seconds east of UTC of the clock on which `valid_from` was meant.
    utc_offset: int | None = None

    # Derived. The entities and the predicate read in the canonical direction; a missing object is "".
    subject_id: str = ""
    object_id: str = ""
    predicate: str | None = None
    # Keys of its scope, of its slots (two if it is symmetric), and of the claims that can end one another.
    scope_key: str = ""
    slots: list[str] = field(default_factory=list)
    lane: str | None = None
    # A stop of a value that nothing asserted before it.
    alone: bool | None = None
    fact: str | None = None

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        return cls(**values(row, _FIELDS))

    def properties(self) -> dict[str, Any]:
        """An alias is found by its folded names, `subject_key` and `object_key`."""
        stored = {name: getattr(self, name) for name in (*_FIELDS, "pair")}
        stored |= alias_keys(self.subject, self.object) if self.kind == "alias" else {}
        return {name: value for name, value in stored.items() if value is not None}

    @property
    def pair(self) -> str | None:
        """The key of all claims between its two entities."""
        return pair_key(self.subject_id, self.object_id) if self.object_id else None

    @property
    def entities(self) -> tuple[str, ...]:
        return (self.subject_id, self.object_id) if self.object_id else (self.subject_id,)

    @property
    def latest(self) -> datetime:
        return self.period_end or self.valid_from

    @property
    def order(self) -> tuple[datetime, int, int]:
        return self.valid_from, self.seq, self.part

    @property
    def on_timeline(self) -> bool:
        return not (
            self.aside or self.alone or self.retraction or self.kind in ("alias", "retract", "follow")
        )

    @property
    def names_a_value(self) -> bool:
        return self.kind != "alias" and bool(self.predicate and self.object_id)

    def statement(self) -> tuple[Any, ...]:
        """What it says, apart from when and how it was recorded."""
        names = (self.subject, self.said_predicate, self.object, self.scope)
        return self.kind, *names, self.valid_from, self.period_end, self.valid_to, self.aside


_FIELDS = tuple(each.name for each in fields(LoggedClaim))


@dataclass(frozen=True, slots=True)
class Source:
    """Where claims come from: an episode, or a call that states them directly."""

    said_at: datetime
    importance: float = 0.5
    episode: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)


def logged(claim: Claim, source: Source, id: str | None = None) -> list[LoggedClaim]:
    """The claim, after the stop that its `replaces` implies."""
    _check(claim)
    said_at, offset = source.said_at.astimezone(UTC), (claim.valid_from or source.said_at).utcoffset()
    main = LoggedClaim(
        id=id or new_claim_id(),
        kind=claim.kind,
        subject=claim.subject.strip(),
        said_predicate=claim.predicate if claim.kind != "alias" else None,
        object=claim.object and claim.object.strip(),
        scope=claim.scope and claim.scope.strip(),
        subject_kind=claim.subject_kind,
        object_kind=claim.object_kind,
        said_at=said_at,
        recorded_at=said_at,
        utc_offset=int(offset.total_seconds()) if offset else None,
        confidence=claim.confidence,
        importance=source.importance if claim.importance is None else claim.importance,
        episode=source.episode,
        span=list(claim.span) if claim.span else None,
        quote=list(claim.quote or claim.span or ()) or None,
        category=claim.category,
        resolved_through=[each for each in claim.resolved_through if each != source.episode] or None,
        metadata=json.dumps(source.metadata, ensure_ascii=False),
        tags=source.tags,
        **_interval(claim, said_at),
    )
    if claim.kind != "assert" or main.aside or not claim.replaces:
        return [main]
    if name_key(claim.replaces) == name_key(main.object or ""):
        return [main]
    return [replacement_stop(main, claim.replaces.strip()), main]


def replacement_stop(new: LoggedClaim, old_value: str) -> LoggedClaim:
    return replace(new, id=f"{new.id}-stop", kind="stop", object=old_value, valid_to=None, part_of=new.id)


def with_aliases_tied(claims: Sequence[LoggedClaim]) -> list[LoggedClaim]:
    """An alias that was read from the same words as a fact ("my sister Ana") stands and falls with it."""
    facts = {tuple(each.span): each for each in claims if each.kind == "assert" and each.span}

    def tied(claim: LoggedClaim) -> LoggedClaim:
        fact = facts.pop(tuple(claim.span or ()), None) if claim.kind == "alias" else None
        return replace(claim, id=f"{fact.id}-alias", part_of=fact.id) if fact else claim

    return [tied(claim) for claim in claims]


def ending(fact: StoredFact, at: datetime, recorded_at: datetime) -> LoggedClaim:
    return LoggedClaim(
        id=new_claim_id(),
        kind="end",
        subject=fact.subject,
        said_predicate=fact.predicate,
        object=fact.object,
        scope=fact.scope,
        subject_id=fact.subject_id,
        object_id=fact.object_id,
        valid_from=at,
        said_at=recorded_at,
        recorded_at=recorded_at,
    )


def _check(claim: Claim) -> None:
    for what in ("subject", "predicate", "object", "scope", "replaces"):
        inputs.optional_text(getattr(claim, what), what)
    if claim.kind in ("assert", "retract", "follow") and not (claim.predicate and claim.object):
        raise InvalidInputError("A fact needs a subject, a predicate and an object.")
    if not (claim.object or (claim.kind == "stop" and claim.predicate)):
        raise InvalidInputError("An alias needs an object, and a stop needs a predicate or an object.")


def _interval(claim: Claim, said_at: datetime) -> dict[str, Any]:
    start = inputs.optional_instant(claim.valid_from, "valid_from")
    period_end = inputs.optional_instant(claim.period_end, "period_end")
    end = inputs.optional_instant(claim.valid_to, "valid_to")
    if start is None or (period_end and period_end <= start):
        period_end = None
    if claim.kind != "assert":
        return {"valid_from": start or end or said_at, "period_end": period_end}
    if start and end and end < start:
        raise InvalidInputError(f"valid_to ({end.isoformat()}) is before valid_from ({start.isoformat()}).")
    if claim.past:
        end = end or period_end or max(said_at, start or said_at)
    if end and (claim.past or end == start or (start is None and end <= said_at)):
        return {"valid_from": start or end, "valid_to": end, "aside": True, "undated": start is None}
    if end and period_end and period_end >= end:
        period_end = None
    return {"valid_from": start or said_at, "period_end": period_end, "valid_to": end}


def timeline_lane(subject_id: str, rule: Rule, scope_key: str, object_id: str) -> str:
    """A lane holds the claims that are computed together: a one-value slot's, or else one value's."""
    if rule.one and not rule.symmetric:
        return slot_key(subject_id, rule.name, scope_key)
    sides = sorted((subject_id, object_id)) if rule.symmetric else [subject_id, object_id]
    return digest(sides, rule.name, scope_key)


def placed(claim: LoggedClaim, rule: Rule | None, subject_id: str, object_id: str) -> LoggedClaim:
    """The claim with its slots and lane, given its entities in the canonical direction."""
    scope = scope_key(claim.scope)
    sides = [subject_id, object_id] if rule and rule.symmetric and object_id else [subject_id]
    predicate = rule.name if rule else None
    claim = replace(
        claim,
        subject_id=subject_id,
        object_id=object_id,
        predicate=predicate,
        scope_key=scope,
        slots=list(dict.fromkeys(slot_key(side, predicate, scope) for side in sides)) if rule else [],
    )
    return replace(claim, lane=rule and _lane(claim, rule))


def _lane(claim: LoggedClaim, rule: Rule) -> str | None:
    if claim.retraction == WITH_ITS_REPLACEMENT or claim.kind in ("retract", "follow"):
        return None
    if not claim.object_id and (rule.symmetric or not rule.one or not claim.on_timeline):
        return None
    lane = timeline_lane(claim.subject_id, rule, claim.scope_key, claim.object_id)
    if claim.on_timeline:
        return lane
    # Each fact beside the timeline has a lane to itself.
    value = sorted((claim.subject_id, claim.object_id))
    if claim.retraction:
        return digest(lane, value, claim.retraction)
    if claim.alone:
        return digest(lane, value, "alone")
    return digest(lane, value, claim.undated, str(claim.valid_from), str(claim.valid_to))
