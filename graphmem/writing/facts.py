"""Adding facts directly, with no extraction."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graphmem import inputs, limits
from graphmem.core.claims import LoggedClaim, Source, logged
from graphmem.core.identity import stated_claim_id, tags
from graphmem.core.protocol import Claim
from graphmem.core.results import AddResult
from graphmem.core.settings import Policy
from graphmem.core.vocabulary import predicate_name
from graphmem.errors import ConflictError, InvalidInputError
from graphmem.ledger import committing, planning
from graphmem.ledger.log import find_claims
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import add_result
from graphmem.store import erased_ids
from graphmem.store.space import Space, View, Write
from graphmem.store.vectors import Vectors
from graphmem.writing.batches import at_item, erased_warning
from graphmem.writing.blanking import blank_claim, blank_json, secret_warning
from graphmem.writing.replacing import with_stored_values

Value = str | int | float
# Short of certainty, so that a confirmation can still add to it.
STATED_CONFIDENCE = 0.95
_TOLD = ("subject", "predicate", "object", "scope", "valid_from", "valid_to", "replaces", "importance")


@dataclass(frozen=True, slots=True)
class StatedFact:
    """One call of `add_fact`: its claim, and the same as the log holds it."""

    claim: Claim
    logged: list[LoggedClaim]
    id: str | None
    label: str
    had_secret: bool = False
    # Keys that its claims carry beside those of their metadata.
    marks: tuple[str, ...] = ()

    @property
    def claim_id(self) -> str:
        return self.logged[-1].id

    def without_secrets(self, policy: Policy) -> "StatedFact":
        given = json.loads(self.logged[-1].metadata)
        claim, metadata = blank_claim(policy, self.claim), blank_json(policy, given)
        if (claim, metadata) == (self.claim, given):
            return self
        return self.restated(metadata, claim=claim, had_secret=True)

    def restated(self, metadata: dict[str, Any] | None = None, **changes: Any) -> "StatedFact":
        """With other metadata or fields, and logged anew from those."""
        main, new = self.logged[-1], replace(self, **changes)
        metadata = json.loads(main.metadata) if metadata is None else metadata
        source = Source(main.said_at, metadata=metadata, tags=[*tags(metadata), *new.marks])
        return replace(new, logged=logged(new.claim, source, stated_claim_id(new.id) if new.id else main.id))


def statement(
    now: datetime,
    label: str = "",
    /,
    *,
    subject: str,
    predicate: str,
    object: Value,
    scope: str | None = None,
    valid_from: inputs.Time | None = None,
    valid_to: inputs.Time | None = None,
    replaces: Value | None = None,
    importance: float | None = None,
    metadata: Mapping[str, Any] | None = None,
    id: str | None = None,
) -> list[StatedFact]:
    checked_predicate(predicate)
    claim = Claim(
        subject=inputs.text(subject, "subject"),
        predicate=predicate,
        object=inputs.value(object, "object"),
        object_kind=None if isinstance(object, str) else "literal",
        scope=inputs.optional_text(scope, "scope"),
        valid_from=inputs.optional_instant(valid_from, "valid_from"),
        valid_to=inputs.optional_instant(valid_to, "valid_to"),
        replaces=None if replaces is None else inputs.value(replaces, "replaces"),
        importance=inputs.share(importance, "importance"),
        confidence=STATED_CONFIDENCE,
    )
    checked = inputs.json_object(metadata, "metadata")
    id = inputs.optional_text(id, "id", limits.ID_CHARACTERS)
    source = Source(now, metadata=checked, tags=tags(checked))
    return [StatedFact(claim, logged(claim, source, id and stated_claim_id(id)), id, label)]


def checked_predicate(predicate: str) -> str:
    if not predicate_name(inputs.text(predicate, "predicate", limits.ID_CHARACTERS)).strip("_"):
        raise InvalidInputError(f"predicate is {predicate!r}, which has no word in it.")
    return predicate


def told_claims(facts: Sequence[Mapping[str, Any]]) -> tuple[Claim, ...]:
    """The `facts` of `add`. Their id and metadata are those of their text."""
    if not isinstance(facts, list | tuple) or not all(
        isinstance(each, Mapping) and {*_TOLD[:3]} <= each.keys() <= {*_TOLD} for each in facts
    ):
        raise InvalidInputError(
            f"facts must be a list of dicts with the keys {', '.join(_TOLD[:3])}, and optionally "
            f"{', '.join(_TOLD[3:])}."
        )
    return tuple(statement(inputs.OPEN, **each)[0].claim for each in facts)


def add_statements(space: Space, statements: Sequence[StatedFact]) -> AddResult:
    return begin_statements(space, statements)()


def begin_statements(space: Space, statements: Sequence[StatedFact]) -> Callable[[], AddResult]:
    """Starts on their vectors. What it returns waits for those, and writes."""
    view = space.view()
    view.require_model()
    statements = [each.without_secrets(view.rules.policy) for each in statements]
    vectors = Vectors(space.runtime.encoder)
    labelled = [(each.label, likely_texts(view, [each.claim])) for each in statements]
    vectors.start(text for _, texts in labelled for text in texts)

    def store(write: Write) -> AddResult:
        unseen = _unseen(write, statements)
        erased = erased_ids.among(write, (each.claim_id for each in unseen if each.id))
        fresh = [each for each in unseen if each.claim_id not in erased]
        claims = [claim for each in fresh for claim in planning.stamped(write, each.logged)]
        plan = planning.plan(write, Edit.of(new=with_stored_values(write, claims)))
        committing.commit(write, plan)
        plan.warnings += erased_warning([each.id for each in unseen if each.id and each.claim_id in erased])
        plan.warnings += [
            secret_warning(f"In {each.label or 'the fact'}") for each in fresh if each.had_secret
        ]
        return add_result(write, plan)

    def finish() -> AddResult:
        vectors.prepare_each(labelled)
        return space.write(store, vectors=vectors)

    return finish


def likely_texts(view: View, claims: Iterable[Claim]) -> list[str]:
    """The texts of the facts that these claims will make, unless an entity has another spelling."""
    vocabulary, texts = view.rules.vocabulary, []
    for claim in claims:
        if claim.kind == "assert" and claim.predicate and claim.object:
            rule = vocabulary.rule(claim.predicate)
            subject, object = (
                (claim.object, claim.subject) if rule.inverted else (claim.subject, claim.object)
            )
            texts.append(vocabulary.sentence(subject.strip(), rule.name, object.strip(), claim.scope))
    return texts


def _unseen(write: Write, statements: Sequence[StatedFact]) -> list[StatedFact]:
    seen = {claim.id: claim for claim in find_claims(write, ids=(s.claim_id for s in statements if s.id))}
    unseen = []
    for each in statements:
        claim = each.logged[-1]
        earlier = seen.setdefault(claim.id, claim)
        if earlier is claim:
            unseen.append(each)
        elif _said(earlier, each.claim) != _said(claim, each.claim):
            problem = f"The id {each.id!r} already belongs to another statement. Use a new id."
            raise ConflictError(at_item(each.label, problem))
    return unseen


def _said(claim: LoggedClaim, given: Claim) -> tuple[object, ...]:
    start = given.valid_from and claim.valid_from
    return claim.subject, claim.said_predicate, claim.object, claim.scope, start, claim.valid_to
