"""Working out all that an edit of the log changes, without writing anything."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.reconcile import Reconciler, Revision
from graphmem.core.records import StoredFact
from graphmem.core.timeline import Interval
from graphmem.ledger.entities import Aliases, Entities
from graphmem.ledger.log import alias_claims, find_claims, in_recorded_order, names_in
from graphmem.ledger.reach import Edit, Reach
from graphmem.ledger.retractions import follow_retractions
from graphmem.ledger.windows import recompute
from graphmem.store.memories import read_facts
from graphmem.store.space import Write


@dataclass(slots=True)
class Plan:
    edit: Edit
    entities: Entities
    orphans: set[str] = field(default_factory=set)
    # Old entity keys to the keys that their names now stand for.
    merged: dict[str, str] = field(default_factory=dict)
    # By entity key, its other names. An entity that is not listed keeps those that it has.
    other_names: dict[str, list[str] | None] = field(default_factory=dict)
    revisions: list[Revision] = field(default_factory=list)
    # Stored facts that no longer exist under their id.
    dropped: list[StoredFact] = field(default_factory=list)
    # Claims outside the edit that now belong to another fact, or to none.
    repointed: dict[str, str | None] = field(default_factory=dict)
    # By episode, names in its text that no claim need use.
    named: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # For the caller.
    warnings: list[str] = field(default_factory=list)

    def mentions(self) -> dict[str, set[str]]:
        """By episode, the entities that it mentions. A name that is no entity does not make one."""
        mentions = {
            episode: {entity.id for name in names for entity in self.entities.called(name)} - self.orphans
            for episode, names in self.named.items()
        }
        for claim in self.edit.new.values():
            if claim.episode:
                mentions.setdefault(claim.episode, set()).update(claim.entities)
        return mentions

    @property
    def vanished(self) -> list[StoredFact]:
        """The dropped facts that were not joined to another."""
        joined = {id for revision in self.revisions for id in revision.fact.former_ids or ()}
        return [fact for fact in self.dropped if fact.id not in joined]


def stamped(write: Write, claims: Iterable[LoggedClaim]) -> list[LoggedClaim]:
    """The claims of one statement, recorded now."""
    seq = write.next_number()
    return [replace(claim, seq=seq, part=part, recorded_at=write.now) for part, claim in enumerate(claims)]


def plan(write: Write, edit: Edit, named: Mapping[str, Sequence[str]] | None = None) -> Plan:
    edit = Edit(dict(edit.old), dict(edit.new))
    result = _place(write, edit, named or {})
    if follow_retractions(write, edit):
        # The marks move claims to other lanes, and may take an alias back.
        result = _place(write, edit, named or {})
    _rename(write, result)
    reach = Reach(write, edit, result.entities)
    rivals = [claim for claim in reach.rivals if claim.id not in edit.new]
    found = recompute(write, reach.stretches, [*rivals, *edit.new.values()], edit.old)
    stored = {fact.id: fact for fact in read_facts(write, found.fact_ids)}
    reconcile(write, result, stored, found.intervals, found.claims)
    return result


def _place(write: Write, edit: Edit, named: Mapping[str, Sequence[str]]) -> Plan:
    mentioned = [name for each in named.values() for name in each]
    before, after = _aliases(write, edit, mentioned)
    entities = Entities(write.rules.vocabulary, after)
    if merged := before.moved(after):
        entities.load(write, keys=merged)
        edit.include(find_claims(write, entities=entities.stored))
        before, entities.aliases = _aliases(write, edit, mentioned)
    keys = entities.keys_of(edit.new.values()) | set(map(entities.aliases.key, mentioned))
    entities.load(write, keys=keys, ids=(id for claim in edit.old.values() for id in claim.entities))
    edit.new = {claim.id: entities.place(claim) for claim in in_recorded_order(edit.new.values())}
    other_names = dict.fromkeys(before.other_names()) | entities.aliases.other_names()
    return Plan(edit, entities, merged=merged, other_names=other_names, named=named)


def _aliases(write: Write, edit: Edit, mentioned: Sequence[str]) -> tuple[Aliases, Aliases]:
    """Of the names in the edit, before it and after."""
    stored = alias_claims(write, [*names_in(edit.claims), *mentioned])
    kept = [claim for claim in stored if claim.id not in edit.old]
    return Aliases(stored), Aliases([*kept, *(claim for claim in edit.new.values() if claim.kind == "alias")])


def _rename(write: Write, result: Plan) -> None:
    """An entity that loses the claim that named it takes the next one's spelling, or goes."""
    edit, entities = result.edit, result.entities
    unnamed = [
        id
        for id, entity in entities.stored.items()
        if entity.named_by in edit.old
        and not (entity.named_by in edit.new and id in edit.new[entity.named_by].entities)
    ]
    if not unnamed:
        return
    rows = write.run("store/first_claims", ids=unnamed, changed=list(edit.old))
    others = find_claims(write, ids=(row["id"] for row in rows))
    result.orphans = name_or_orphan(entities, unnamed, [*others, *edit.new.values()])
    renamed = [id for id in unnamed if entities.by_id[id].name != entities.stored[id].name]
    edit.include(find_claims(write, entities=renamed))


def name_or_orphan(entities: Entities, ids: Iterable[str], claims: Iterable[LoggedClaim]) -> set[str]:
    """Name each entity after the first of the claims on it. Returns those that have none."""
    left = set(ids)
    for claim in in_recorded_order(claims):
        for id in left.intersection(claim.entities):
            entities.name_after(id, claim)
            left.remove(id)
    return left


def reconcile(
    write: Write,
    result: Plan,
    stored: Mapping[str, StoredFact],
    intervals: Sequence[Interval],
    claims: Mapping[str, LoggedClaim],
) -> None:
    """Complete the plan, given the facts that were recomputed, and the claims of their lanes."""
    edit = result.edit
    reconciler = Reconciler(
        write.rules,
        write.now,
        _names(write, result.entities, stored.values(), intervals),
        write.next_number,
        stated=edit.new.keys() - edit.old.keys(),
        bereft={claim.fact for claim in edit.old.values() if claim.fact and claim.id not in edit.new},
    )
    result.revisions = reconciler.revisions(stored, intervals)
    kept = {revision.fact.id for revision in result.revisions}
    result.dropped = [fact for fact in stored.values() if fact.id not in kept]

    belongs = {claim.id: each.fact.id for each in result.revisions for claim in each.interval.claims}
    edit.new = {id: replace(claim, fact=belongs.get(id)) for id, claim in edit.new.items()}
    result.repointed = {
        id: belongs.get(id)
        for id, claim in claims.items()
        if id not in edit.new and claim.fact != belongs.get(id) and (id in belongs or claim.fact in stored)
    }


def _names(
    write: Write, entities: Entities, facts: Iterable[StoredFact], intervals: Sequence[Interval]
) -> dict[str, str]:
    names: dict[str, str] = {}
    for fact in facts:
        names |= {fact.subject_id: fact.subject, fact.object_id: fact.object}
    entities.load(write, ids=(id for each in intervals for id in each.claims[0].entities if id not in names))
    return names | {id: entity.name for id, entity in entities.by_id.items()}
