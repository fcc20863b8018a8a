"""Writing a plan: the one place where claims, entities and facts change."""

from dataclasses import asdict, replace

from graphmem.core.reconcile import Revision
from graphmem.core.records import StoredFact
from graphmem.ledger.log import create_claims
from graphmem.ledger.planning import Plan
from graphmem.store import memories
from graphmem.store.relevance import with_relevance
from graphmem.store.space import Write


def commit(write: Write, plan: Plan) -> list[str]:
    """Returns the ids of the insights that this made untrue, which are deleted."""
    embed(write, plan)
    _save_entities(write, plan)
    _save_claims(write, plan)
    _save_mentions(write, plan)
    _save_facts(write, plan)
    write.each("store/delete_entities", ids=list(plan.orphans))
    memories.unfuse(write, (fact.id for fact in plan.dropped))
    stale = [*plan.dropped, *(each.before for each in plan.revisions if each.before and _untrue(each))]
    return memories.delete_insights(write, (id for fact in stale for id in (fact.id, *fact.episode_ids)))


def embed(write: Write, plan: Plan) -> None:
    """Ask for the vectors that the plan needs. Doing so before any write makes a second attempt cheap."""
    write.vectors([each.fact.text for each in plan.revisions if _needs_edge(each)])


def _needs_edge(revision: Revision) -> bool:
    def identity(fact: StoredFact) -> tuple[str, str, str]:
        return fact.subject_id, fact.object_id, fact.text

    return revision.before is None or identity(revision.before) != identity(revision.fact)


def _untrue(revision: Revision) -> bool:
    return revision.ended or _needs_edge(revision)


def _save_entities(write: Write, plan: Plan) -> None:
    entities = plan.entities
    current = [
        replace(each, aliases=plan.other_names.get(each.key, each.aliases))
        for each in entities.by_id.values()
    ]
    changed = [
        each for each in current if each.id not in plan.orphans and each != entities.stored.get(each.id)
    ]
    write.each("store/save_entities", entities=[asdict(entity) for entity in changed])


def _save_mentions(write: Write, plan: Plan) -> None:
    entities, mentions = plan.entities, plan.mentions()
    rows = [{"episode": episode, "entities": list(ids)} for episode, ids in mentions.items() if ids]
    write.each("store/create_mentions", mentions=rows)
    moves = [
        {"from": old.id, "to": new.id}
        for old_key, new_key in plan.merged.items()
        for old in entities.with_key(old_key)
        if old.id in plan.orphans
        for new in entities.with_key(new_key)[:1]
    ]
    write.each("store/move_mentions", moves=moves)


def _save_claims(write: Write, plan: Plan) -> None:
    old, new = plan.edit.old, plan.edit.new
    written = [claim for id, claim in new.items() if claim != old.get(id)]
    outdated = [claim for id, claim in old.items() if claim != new.get(id)]
    slots = {slot for claim in written for slot in claim.slots}
    write.each("store/delete_claims", ids=[claim.id for claim in outdated])
    create_claims(write, written)
    write.each("store/point_claims", claims=[{"id": id, "fact": fact} for id, fact in plan.repointed.items()])
    write.each("store/delete_empty_slots", ids=list({s for claim in outdated for s in claim.slots} - slots))


def _save_facts(write: Write, plan: Plan) -> None:
    created = [each for each in plan.revisions if _needs_edge(each)]
    gone = [*plan.dropped, *(each.before for each in created if each.before)]
    write.each("store/delete_facts", ids=[fact.id for fact in gone])
    facts = with_relevance(write, [each.fact for each in created])
    memories.create_facts(write, facts)
    relevant = {fact.id: fact for fact in facts}
    plan.revisions = [replace(each, fact=relevant.get(each.fact.id, each.fact)) for each in plan.revisions]
    updated = [each for each in plan.revisions if each.fact.id not in relevant and each.fact != each.before]
    memories.update(write, ((each.before, each.fact) for each in updated if each.before))
