"""Changing what is true without new text: ends, corrections, retractions and aliases. Each is a claim."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from graphmem.core.claims import WITH_ITS_REPLACEMENT, LoggedClaim, Source, ending, logged
from graphmem.core.identity import entity_key, new_claim_id
from graphmem.core.protocol import Claim
from graphmem.core.records import StoredFact
from graphmem.errors import ConflictError, InvalidInputError, NotFoundError
from graphmem.inputs import OPEN
from graphmem.ledger import committing, planning
from graphmem.ledger.entities import Aliases, entities_called
from graphmem.ledger.log import alias_claims, claims_of, implied_stops
from graphmem.ledger.planning import Plan
from graphmem.ledger.reach import Edit
from graphmem.store.space import Write
from graphmem.writing.blanking import blank_claim, secret_warning
from graphmem.writing.facts import STATED_CONFIDENCE


def applied(write: Write, edit: Edit) -> Plan:
    plan = planning.plan(write, edit)
    committing.commit(write, plan)
    return plan


def end(write: Write, fact: StoredFact, at: datetime) -> Plan:
    """End the fact at that time, unless it has ended by then."""
    if at >= fact.valid_to:
        return applied(write, Edit())
    if fact.valid_from and at < fact.valid_from:
        raise InvalidInputError(
            f"The fact starts at {fact.valid_from.isoformat()}, so it cannot end at {at.isoformat()}. "
            "To change its start, use correct()."
        )
    claims = claims_of(write, [fact])
    if not claims[0].on_timeline:
        return correct(write, fact, valid_to=at)
    last_said = max(claim.latest for claim in claims if claim.kind == "assert")
    claim = replace(ending(fact, at, write.now), period_end=last_said if last_said > at else None)
    return applied(write, Edit.of(new=planning.stamped(write, [claim])))


def retract(write: Write, claims: Sequence[LoggedClaim]) -> Plan:
    """Mark these claims as never having been true."""
    return applied(write, _retraction(write, claims, implied_stops(write, claims), new_claim_id()))


def correct(
    write: Write,
    fact: StoredFact,
    *,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
    scope: str | None = None,
    valid_from: datetime | None = None,
    valid_to: datetime | None = None,
) -> Plan:
    """Retract the fact's claims, and state it again with these parts changed. An empty scope is none."""
    if fact.retracted:
        raise InvalidInputError(
            f"The fact {fact.id} is already retracted. State the right one with add_fact()."
        )
    claims = claims_of(write, [fact])
    stops = implied_stops(write, claims)
    # An end that another value caused is computed again. One that was stated carries over.
    stated_end = any(claim.kind != "assert" or claim.valid_to for claim in claims) and fact.valid_to != OPEN
    same_slot = subject is None and predicate is None
    restated = Claim(
        subject=subject or fact.subject,
        predicate=predicate or fact.predicate,
        object=object or fact.object,
        scope=fact.scope if scope is None else scope.strip() or None,
        valid_from=valid_from or fact.valid_from,
        valid_to=valid_to or (fact.valid_to if stated_end else None),
        past=claims[0].aside and not (valid_to and valid_to > write.now),
        replaces=next(
            (stop.object for stop in stops if stop.predicate == fact.predicate and same_slot), None
        ),
        confidence=STATED_CONFIDENCE,
        category=fact.category,
    )
    source = Source(write.now, fact.state.stated_importance, tags=claims[0].tags)
    clean = blank_claim(write.rules.policy, restated)
    new = [
        replace(claim, metadata=fact.metadata, subject_id=fact.subject_id, object_id=fact.object_id)
        for claim in logged(clean, source)
    ]
    edit = _retraction(write, claims, stops, new[-1].id)
    edit.new |= {claim.id: claim for claim in planning.stamped(write, new)}
    plan = planning.plan(write, edit)
    if clean != restated:
        plan.warnings.append(secret_warning("In the correction"))
    for index, revision in enumerate(plan.revisions):
        if revision.newly_stated and not revision.origins:
            state = replace(revision.fact.state, pinned=fact.state.pinned, hold=fact.state.hold)
            plan.revisions[index] = replace(revision, fact=replace(revision.fact, state=state))
    committing.commit(write, plan)
    return plan


def _retraction(write: Write, claims: Iterable[LoggedClaim], stops: Iterable[LoggedClaim], id: str) -> Edit:
    marks = [*((stop, WITH_ITS_REPLACEMENT) for stop in stops), *((claim, id) for claim in claims)]
    marks = [(claim, mark) for claim, mark in marks if not claim.retraction]
    return Edit.of(
        old=(claim for claim, _ in marks),
        new=(replace(claim, retraction=mark, retracted_at=write.now, alone=None) for claim, mark in marks),
    )


def alias(write: Write, name: str, other: str) -> Plan:
    aliases = Aliases(alias_claims(write, [name, other]))
    bound = aliases.key(other)
    if bound not in (entity_key(other), aliases.key(name)):
        raise ConflictError(
            f"{other!r} is already another name of {aliases.spelling[bound]!r}. "
            "If the two are one entity, use merge_entities()."
        )
    return _bind(write, aliases, name, other)


def unalias(write: Write, other: str) -> Plan:
    """Take back every claim that made `other` another name of something."""
    around = alias_claims(write, [other])
    claims = [each for each in around if entity_key(each.object or "") == entity_key(other)]
    if all(claim.retraction for claim in claims):
        raise NotFoundError(f"{other!r} is not another name of anything.")
    return applied(write, _retraction(write, claims, (), new_claim_id()))


def merge(write: Write, keep: str, other: str) -> Plan:
    names = []
    for name in (keep, other):
        if not (found := entities_called(write, name)):
            raise NotFoundError(f"No entity is called {name!r}. To name one ahead of time, use alias().")
        names.append(found[0].name)
    return _bind(write, Aliases(alias_claims(write, names)), *names)


def _bind(write: Write, aliases: Aliases, keep: str, other: str) -> Plan:
    if aliases.key(keep) == aliases.key(other):
        return applied(write, Edit())
    bound = blank_claim(write.rules.policy, Claim(kind="alias", subject=keep, object=other))
    claims = logged(bound, Source(write.now))
    return applied(write, Edit.of(new=planning.stamped(write, claims)))
