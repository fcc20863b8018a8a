"""The facts as they were known at an earlier time, computed from the claims recorded by then."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import pair_key
from graphmem.core.lanes import every_interval, is_mutual, settled
from graphmem.core.reconcile import derived
from graphmem.core.records import StoredFact
from graphmem.ledger.entities import Aliases, Entities
from graphmem.ledger.log import alias_claims, find_claims, in_recorded_order, names_in
from graphmem.store.memories import read_facts
from graphmem.store.space import View


def known_facts(
    view: View, known_at: datetime, claims: Sequence[LoggedClaim], *, complete: bool = False
) -> list[StoredFact]:
    """The facts that these claims stated then. They are whole lanes' claims, or the `complete` log."""
    around = [] if complete else _reaching(view, claims)
    aliases = [] if complete else alias_claims(view, names_in([*around, *claims]))
    everything = {claim.id: claim for claim in (*around, *aliases, *claims)}.values()
    then = [_as_it_was(claim, known_at) for claim in everything if claim.recorded_at <= known_at]
    vocabulary = view.rules.vocabulary
    entities = Entities(vocabulary, Aliases(claim for claim in then if claim.kind == "alias"))
    entities.load(view, keys=entities.keys_of(then))
    placed = settled([entities.place(claim) for claim in in_recorded_order(then)], vocabulary)

    asked = {claim.id for claim in claims}
    found = [each for each in every_interval(placed, vocabulary) if any(c.id in asked for c in each.claims)]
    found.sort(key=lambda each: (each.position, each.claims[0].seq), reverse=True)
    today = {fact.id: fact for fact in read_facts(view, (each.sources[-1].fact or "" for each in found))}
    names = {id: entity.name for id, entity in entities.by_id.items()}

    facts: dict[str, StoredFact] = {}
    belongs: dict[str, str] = {}
    for interval in found:
        source = interval.sources[-1]
        now = today.get(source.fact or "")
        # Facts that have since been joined still need an id each.
        ids = (now.id, *reversed(now.former_ids or ())) if now else ()
        fact = derived(interval, next((id for id in ids if id not in facts), source.id), names, view.rules)
        facts[fact.id] = replace(fact, state=now.state, words=now.words) if now else fact
        belongs |= dict.fromkeys((claim.id for claim in interval.claims), fact.id)
    return [
        replace(fact, superseded_by=belongs.get(fact.successor or "")) for _, fact in sorted(facts.items())
    ]


def lane_claims(view: View, facts: Sequence[StoredFact]) -> list[LoggedClaim]:
    """Those of these facts and their successors. The other values of a many-valued slot have no say."""
    facts = [*facts, *read_facts(view, (fact.superseded_by for fact in facts if fact.superseded_by))]
    rule = view.rules.vocabulary.rule
    found = find_claims(
        view,
        slots=(slot for fact in facts if rule(fact.predicate).one for slot in fact.slots),
        pairs=(pair_key(fact.subject_id, fact.object_id) for fact in facts),
    )
    slots = {slot for fact in facts for slot in fact.slots}
    return [claim for claim in found if not slots.isdisjoint(claim.slots)]


def _reaching(view: View, claims: Sequence[LoggedClaim]) -> list[LoggedClaim]:
    rule = view.rules.vocabulary.rule
    mutual = (claim for claim in claims if len(claim.slots) > 1 and is_mutual(rule(claim.predicate or "")))
    slots = (slot for claim in mutual for slot in claim.slots)
    return find_claims(view, slots=slots, pairs=(claim.pair for claim in claims if claim.pair))


def _as_it_was(claim: LoggedClaim, known_at: datetime) -> LoggedClaim:
    retracted = claim.retracted_at is not None and claim.retracted_at <= known_at
    return replace(claim, alone=None, retraction=claim.retraction if retracted else None)
