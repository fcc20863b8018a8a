"""Which stretches of which lanes a change to the log can affect."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from graphmem.core.claims import LoggedClaim
from graphmem.core.lanes import ClaimIndex, can_be_alone, is_mutual
from graphmem.core.vocabulary import Rule
from graphmem.inputs import OPEN
from graphmem.ledger.entities import Entities
from graphmem.ledger.log import find_claims
from graphmem.ledger.windows import EARLIEST, Stretch
from graphmem.store.space import View


@dataclass(slots=True)
class Edit:
    """A change to the log, by claim id. A claim that is in both is rewritten."""

    old: dict[str, LoggedClaim] = field(default_factory=dict)
    new: dict[str, LoggedClaim] = field(default_factory=dict)

    @classmethod
    def of(cls, *, old: Iterable[LoggedClaim] = (), new: Iterable[LoggedClaim] = ()) -> "Edit":
        return cls({claim.id: claim for claim in old}, {claim.id: claim for claim in new})

    def include(self, claims: Iterable[LoggedClaim]) -> None:
        """Have stored claims placed and computed again."""
        for claim in claims:
            if claim.id not in self.old:
                self.old[claim.id] = self.new[claim.id] = claim

    @property
    def claims(self) -> list[LoggedClaim]:
        return [*self.old.values(), *self.new.values()]


class Reach:
    """Making one adds to the edit each stop that gains or loses its start."""

    def __init__(self, view: View, edit: Edit, entities: Entities) -> None:
        self._view, self._edit, self._entities = view, edit, entities
        self._vocabulary = view.rules.vocabulary
        self.stretches: dict[str, Stretch] = {}
        # Stored claims that windows cannot find by themselves.
        self.rivals: list[LoggedClaim] = []
        self._mutual_slots: set[str] = set()
        surveyed = self._survey()
        self._settle_stops(surveyed)
        neighbours = ClaimIndex([*surveyed, *edit.new.values()], self._vocabulary)
        for claim in edit.claims:
            self._touch(claim, claim)
            if self._crosses_lanes(claim):
                for other in neighbours.pairs.get(claim.pair, ()):
                    if other.kind == "assert" and other.on_timeline:
                        self._touch(other, claim)
        self._touch_rivals()

    def _rule(self, claim: LoggedClaim) -> Rule:
        return self._vocabulary.rule(claim.predicate or "")

    def _crosses_lanes(self, claim: LoggedClaim) -> bool:
        if not claim.on_timeline or not claim.object_id:
            return False
        if claim.kind == "stop":
            return not (claim.predicate and claim.scope_key)
        return bool(self._rule(claim).opposites)

    def _is_new(self, entity_ids: Iterable[str]) -> bool:
        return any(id in self._entities.by_id and id not in self._entities.stored for id in entity_ids)

    def _survey(self) -> list[LoggedClaim]:
        """On the edit's pairs of entities: the stored stops, and the first assertion of each lane."""
        needed: dict[str, bool] = {}
        for claim in self._edit.claims:
            if claim.pair and not self._is_new(claim.entities):
                needed[claim.pair] = (
                    needed.get(claim.pair) or claim.kind == "stop" or self._crosses_lanes(claim)
                )
        if not needed:
            return []
        pairs = [{"pair": pair, "needed": flag} for pair, flag in needed.items()]
        rows = self._view.run("store/survey_pairs", pairs=pairs, changed=list(self._edit.old))
        return find_claims(self._view, ids=(row["id"] for row in rows if row["id"] not in self._edit.old))

    def _settle_stops(self, surveyed: list[LoggedClaim]) -> None:
        edit = self._edit
        claims = [*surveyed, *edit.new.values()]
        index = ClaimIndex(claims, self._vocabulary)
        for stop in filter(can_be_alone, claims):
            if (settled := index.settled(stop)) != stop:
                if stop.id not in edit.new:
                    edit.old[stop.id] = stop
                edit.new[stop.id] = settled

    def _touch(self, member: LoggedClaim, cause: LoggedClaim) -> None:
        """Mark the lane of `member` at the time of `cause`."""
        if not member.lane:
            return
        rule = self._rule(member)
        first, last = cause.valid_from, cause.latest
        if is_mutual(rule):
            first, last = EARLIEST, OPEN
            self._mutual_slots.update(member.slots)
        shared = rule.one and not rule.symmetric and member.on_timeline
        unstored = self._is_new([member.subject_id] if shared else member.entities)
        stretch = self.stretches.setdefault(member.lane, Stretch(rule.name, first, last, unstored))
        stretch.first, stretch.last = min(stretch.first, first), max(stretch.last, last)

    def _touch_rivals(self) -> None:
        mutual = (claim for claim in self._edit.claims if claim.predicate and is_mutual(self._rule(claim)))
        for claim in find_claims(self._view, slots=(slot for each in mutual for slot in each.slots)):
            if claim.on_timeline:
                self._touch(claim, claim)
        found = find_claims(self._view, slots=self._mutual_slots)
        self.rivals = [claim for claim in found if claim.id not in self._edit.old]
