"""Verifying a namespace against its claims, and rebuilding what disagrees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace

from graphmem.core.lanes import every_interval, settled
from graphmem.core.records import REQUIRED_FACT_PROPERTIES, StoredFact
from graphmem.core.results import CheckReport
from graphmem.ledger import committing, planning
from graphmem.ledger.entities import Aliases, Entities, Entity
from graphmem.ledger.log import scan_claims
from graphmem.ledger.planning import Plan
from graphmem.ledger.reach import Edit
from graphmem.maintenance.indexes import index_problems, mend_indexes
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.store.views import Write
from graphmem.writing.episodes import read_again

Damage = Mapping[str, list[str]]

_LEFT_UNREAD = (
    "episodes that {} failed on are not given to another extractor: repair with that one "
    "(for an LLM on the command line, set GRAPHMEM_LLM_MODEL and GRAPHMEM_LLM_URL), or reread with this one"
)


def check(space: Space, *, repair: bool) -> CheckReport:
    """It holds the namespace's lock, so it sees one consistent state and writers wait."""
    if not repair:
        found = space.write(lambda write: _inspect(write, repair=False), dry_run=True)
        return CheckReport(problems=found + index_problems(space))
    found = space.write(lambda write: _inspect(write, repair=True)) + mend_indexes(space)
    others = read_again(space)
    left = check(space, repair=False).problems + [_LEFT_UNREAD.format(name) for name in others]
    return CheckReport(problems=left, repaired=[problem for problem in found if problem not in left])


def _inspect(write: Write, *, repair: bool) -> list[str]:
    if write.header.importing:
        return ["unfinished import of an export: run it again, or forget_all() to discard it"]
    damage = defaultdict(list)
    # During a change of model, vectors of both sizes are in order.
    dimensions = None if write.header.moving_to else write.header.dimensions
    for row in write.run(
        "store/find_damage", fact_properties=REQUIRED_FACT_PROPERTIES, dimensions=dimensions
    ):
        damage[row["fault"]].append(row["id"])
    damage["episode that the extractor failed on"] = [
        row["id"] for row in write.run("store/list_unread_episodes")
    ]
    write.each("store/delete_edges", ids=damage["malformed edge"])

    plan = _rebuilt(write, damage)
    problems = [f"{fault}: {id}" for fault, ids in damage.items() for id in ids] + list(_disagreements(plan))
    if repair:
        _mend(write, plan, damage)
    return problems


def _rebuilt(write: Write, damage: Damage) -> Plan:
    """Every fact computed afresh from the whole log, with none of the windows that writes rely on."""
    vocabulary, claims = write.rules.vocabulary, scan_claims(write)
    entities = Entities(vocabulary, Aliases(claim for claim in claims if claim.kind == "alias"))
    entities.include(Entity(**row["entity"]) for rows in write.pages("store/list_entities") for row in rows)
    sourceless = set(damage["claim of a missing episode"])
    sourced = (
        replace(claim, episode=None, span=None) if claim.id in sourceless else claim for claim in claims
    )
    placed = settled([entities.place(claim) for claim in sourced], vocabulary)

    plan = Plan(Edit.of(old=claims, new=placed), entities)
    naming = {(claim.id, id) for claim in placed for id in claim.entities}
    unnamed = [id for id, entity in entities.by_id.items() if (entity.named_by, id) not in naming]
    plan.orphans = planning.name_or_orphan(entities, unnamed, placed)
    stored = {fact.id: fact for page in memories.all_facts(write) for fact in page}
    planning.reconcile(write, plan, stored, list(every_interval(placed, vocabulary)), {})
    return plan


def _disagreements(plan: Plan) -> Iterator[str]:
    for revision in plan.revisions:
        if revision.before is None:
            yield f"missing fact of claim: {revision.interval.claims[0].id}"
        elif revision.before != revision.fact:
            names = ", ".join(_differences(revision.before, revision.fact))
            yield f"fact whose claims give another {names}: {revision.fact.id}"
    yield from (f"fact that no claims give: {fact.id}" for fact in plan.dropped)
    yield from (f"misplaced claim: {id}" for id, claim in plan.edit.new.items() if claim != plan.edit.old[id])
    yield from (f"entity that no claim names: {id}" for id in sorted(plan.orphans))
    yield from (f"missing entity: {id}" for id in plan.entities.by_id if id not in plan.entities.stored)


def _differences(before: StoredFact, after: StoredFact) -> list[str]:
    names = (each.name for each in fields(StoredFact) if each.compare)
    return [name for name in names if getattr(before, name) != getattr(after, name)]


def _mend(write: Write, plan: Plan, damage: Damage) -> None:
    for id in damage["claim without its edges"]:
        # Any difference from the stored claim has it written again, edges and all.
        plan.edit.old[id] = replace(plan.edit.old[id], lane="")
    committing.commit(write, plan)
    memories.embed_facts(write, memories.read_facts(write, damage["fact without a vector"]))
    memories.embed_episodes(write, memories.read_episodes(write, damage["episode without a vector"]))
    write.each("store/unlink_episodes", ids=damage["episode out of sequence"])
    write.each("store/link_episodes", ids=damage["episode out of sequence"])
    write.each("store/delete_empty_slots", ids=damage["slot without claims"])
    write.drop_if_empty()
