"""Computing whole lanes afresh from their claims, with none of the windows that writes rely on."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields, replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import entity_key, pair_key
from graphmem.core.lanes import ClaimIndex, is_mutual, settled
from graphmem.core.records import StoredFact
from graphmem.core.timeline import intervals
from graphmem.ledger import planning
from graphmem.ledger.entities import Aliases, Entities
from graphmem.ledger.log import alias_claims, find_claims, in_recorded_order, names_in
from graphmem.ledger.planning import Plan
from graphmem.ledger.reach import Edit
from graphmem.store import memories
from graphmem.store.space import Write


def vector_size(write: Write) -> int | None:
    """During a change of model, vectors of both sizes are in order."""
    return None if write.header.moving_to else write.header.dimensions


class Rebuild:
    """It grows to every lane that one of its claims or facts is in, or belongs in."""

    def __init__(self, write: Write, *, sourceless: Collection[str] = ()) -> None:
        self._write, self._vocabulary, self._sourceless = write, write.rules.vocabulary, sourceless
        self._lanes: set[str] = set()
        self._pairs: set[str] = set()
        # All that was read. Those that are not `_own` only bear on the lanes from outside.
        self._claims: dict[str, LoggedClaim] = {}
        self._own: set[str] = set()
        self._facts: dict[str, StoredFact] = {}
        self.unembedded: list[str] = []

    def plan(
        self, *, lanes: Iterable[str] = (), claims: Iterable[str] = (), unnamed: Collection[str] = ()
    ) -> Plan:
        """For these lanes and claims, and these entities, which may have lost the claim that named them."""
        self._take(find_claims(self._write, ids=claims, entities=unnamed))
        self._read_lanes(set(lanes))
        while True:
            entities, placed = self._placed()
            self._own |= {c.id for c in placed if c.lane in self._lanes or c.fact in self._facts}
            own = [claim for claim in placed if claim.id in self._own]
            needed = {claim.lane for claim in own} | {self._claims[claim.id].lane for claim in own}
            if not (more := {lane for lane in needed if lane} - self._lanes):
                break
            self._read_lanes(more)
        other_names = dict.fromkeys(map(entity_key, names_in(own))) | entities.aliases.other_names()
        plan = Plan(
            Edit.of(old=(self._claims[c.id] for c in own), new=own), entities, other_names=other_names
        )
        entities.load(self._write, ids=unnamed)
        naming = {(claim.id, id) for claim in own for id in claim.entities}
        lost = [id for id in unnamed if (entities.by_id[id].named_by, id) not in naming]
        plan.orphans = planning.name_or_orphan(entities, lost, own)

        index = ClaimIndex(placed, self._vocabulary)
        found = [
            interval
            for lane in self._lanes & index.lanes.keys()
            for members in [index.lanes[lane]]
            for interval in intervals(
                lane, index.reaching(members), self._vocabulary.rule(members[0].predicate or "")
            )
        ]
        self._read_facts(claim.fact for claim in own if claim.fact)
        planning.reconcile(self._write, plan, self._facts, found, {})
        return plan

    def _take(self, claims: Iterable[LoggedClaim]) -> None:
        for claim in claims:
            self._claims[claim.id] = claim
            self._own.add(claim.id)

    def _read_facts(self, ids: Iterable[str]) -> None:
        missing = (id for id in ids if id not in self._facts)
        self._facts |= {fact.id: fact for fact in memories.read_facts(self._write, missing)}

    def _read_lanes(self, lanes: set[str]) -> None:
        write = self._write
        if lanes:
            row = write.run("check/read_lanes", lanes=list(lanes), dimensions=vector_size(write))[0]
            self._lanes |= lanes
            self.unembedded += row["unembedded"]
            self._take(find_claims(write, ids=row["claims"]))
            self._read_facts(row["facts"])
        own = [self._claims[id] for id in self._own]
        mutual = (c for c in own if c.predicate and is_mutual(self._vocabulary.rule(c.predicate)))
        rivals = find_claims(write, slots=(slot for claim in mutual for slot in claim.slots))
        pairs = {pair_key(fact.subject_id, fact.object_id) for fact in self._facts.values()}
        pairs |= {claim.pair for claim in (*own, *rivals) if claim.pair}
        rows = write.each("check/list_pairs", pairs=list(pairs - self._pairs))
        self._pairs |= pairs
        others = find_claims(write, ids=(id for row in rows for id in row["ids"] if id not in self._claims))
        self._claims |= {claim.id: claim for claim in (*rivals, *others)}

    def _placed(self) -> tuple[Entities, list[LoggedClaim]]:
        claims = [
            replace(claim, episode=None, span=None, quote=None) if claim.id in self._sourceless else claim
            for claim in in_recorded_order(self._claims.values())
        ]
        entities = Entities(self._vocabulary, Aliases(alias_claims(self._write, names_in(claims))))
        entities.load(self._write, keys=entities.keys_of(claims))
        return entities, settled([entities.place(claim) for claim in claims], self._vocabulary)


def disagreements(plan: Plan) -> Iterator[str]:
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
