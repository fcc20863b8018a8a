"""Which entity a name stands for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from graphmem.core.claims import LoggedClaim, placed
from graphmem.core.identity import entity_id, entity_key
from graphmem.core.vocabulary import Kind, Vocabulary
from graphmem.ledger.log import alias_claims, in_recorded_order
from graphmem.store.space import View

_EXCLUSIVE_KINDS = ("person", "place")


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    key: str
    name: str
    # The claim that its spelling comes from. While that claim is on it, it is no orphan.
    named_by: str
    kind: Kind | None = None
    aliases: list[str] | None = None


class Aliases:
    """The first claim to bind a name holds, and one that would close a circle is void.

    A first name that was read as short for two people is short for neither.
    """

    def __init__(self, claims: Iterable[LoggedClaim]) -> None:
        self._target: dict[str, str] = {}
        self.spelling: dict[str, str] = {}
        standing = [claim for claim in in_recorded_order(claims) if not claim.retraction]
        fuller = defaultdict(set)
        for claim in filter(_shortens, standing):
            fuller[entity_key(claim.object or "")].add(entity_key(claim.subject))
        for claim in standing:
            keep, other = entity_key(claim.subject), entity_key(claim.object or "")
            if _shortens(claim) and len(fuller[other]) > 1:
                continue
            if other not in self._target and self.root(keep) != other:
                self._target[other] = keep
                self.spelling.setdefault(keep, claim.subject)
                self.spelling.setdefault(other, claim.object or "")

    def root(self, key: str) -> str:
        while key in self._target:
            key = self._target[key]
        return key

    def key(self, name: str) -> str:
        """The key of the entity that a name stands for."""
        return self.root(entity_key(name))

    def other_names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for key in self._target:
            names[self.root(key)].append(self.spelling[key])
        return names

    def moved(self, later: "Aliases") -> dict[str, str]:
        """For each name that comes to stand for another entity: the old key, and the new."""
        roots = ((self.root(key), later.root(key)) for key in self._target.keys() | later._target.keys())
        return {old: new for old, new in roots if old != new}


def _shortens(claim: LoggedClaim) -> bool:
    return bool(claim.extractor) and entity_key(claim.subject).startswith(
        f"{entity_key(claim.object or '')} "
    )


def _is_a_name(claim: LoggedClaim) -> bool:
    """In "my name is Ilse" the value is the word, and not whom it stands for."""
    return claim.object_kind == "literal" and claim.said_predicate in ("name", "goes_by")


class Entities:
    """The entities that one computation has loaded, created or changed."""

    def __init__(self, vocabulary: Vocabulary, aliases: Aliases) -> None:
        self.vocabulary, self.aliases = vocabulary, aliases
        self.stored: dict[str, Entity] = {}
        self.by_id: dict[str, Entity] = {}
        self._by_key: dict[str, list[str]] = defaultdict(list)

    def load(self, view: View, *, keys: Iterable[str] = (), ids: Iterable[str] = ()) -> None:
        new_keys, new_ids = list(set(keys)), list(set(ids) - self.by_id.keys())
        if new_keys or new_ids:
            rows = view.run("store/read_entities", keys=new_keys, ids=new_ids)[0]["entities"]
            self.include(Entity(**row) for row in rows)

    def include(self, stored: Iterable[Entity]) -> None:
        for entity in sorted(stored, key=lambda entity: entity.id != entity_id(entity.key, 0)):
            if entity.id not in self.by_id:
                self.stored[entity.id] = self.by_id[entity.id] = entity
                self._by_key[entity.key].append(entity.id)

    def keys_of(self, claims: Iterable[LoggedClaim]) -> set[str]:
        sides = (
            (claim, side, name) for claim in claims for side, name in enumerate((claim.subject, claim.object))
        )
        return {self._key(name, claim, side) for claim, side, name in sides if name}

    def _key(self, name: str, claim: LoggedClaim, side: int) -> str:
        return entity_key(name) if side and _is_a_name(claim) else self.aliases.key(name)

    def called(self, name: str) -> list[Entity]:
        """Among those loaded. Two, if a person and a place share the name."""
        return self.with_key(self.aliases.key(name))

    def with_key(self, key: str) -> list[Entity]:
        return [self.by_id[id] for id in self._by_key.get(key, ())]

    def place(self, claim: LoggedClaim) -> LoggedClaim:
        """The claim on its entities, slots and lane. It stays on an entity that still fits."""
        rule = self.vocabulary.rule(claim.said_predicate) if claim.said_predicate else None
        sides = [(claim.subject, claim.subject_kind), (claim.object, claim.object_kind)]
        if claim.kind == "alias":
            sides[1] = (None, None)
        if rule and rule.inverted:
            sides.reverse()
        (subject, subject_kind), (object, object_kind) = sides
        if subject is None:
            # "Borel no longer employs" names no slot, since the slots are the employees'.
            return placed(claim, None, self._resolve(claim.subject, None, claim, 0), "")
        subject_id = self._resolve(subject, (rule and rule.subject_kind) or subject_kind, claim, 0)
        object_id = (
            self._resolve(object, (rule and rule.object_kind) or object_kind, claim, 1) if object else ""
        )
        return placed(claim, rule, subject_id, object_id)

    def name_after(self, id: str, claim: LoggedClaim) -> None:
        entity = self.by_id[id]
        self.by_id[id] = replace(entity, name=self._spelling(entity.key, claim), named_by=claim.id)

    def _resolve(self, name: str, kind: Kind | None, claim: LoggedClaim, side: int) -> str:
        key = self._key(name, claim, side)
        candidates = self.with_key(key)
        if kind in _EXCLUSIVE_KINDS:
            candidates = [
                each for each in candidates if each.kind == kind or each.kind not in _EXCLUSIVE_KINDS
            ]
        if not candidates:
            return self._create(key, kind, claim)
        own = (claim.subject_id, claim.object_id)[side]
        # Where nothing else decides, a subject is more likely the person.
        entity = max(candidates, key=lambda each: (each.id == own, side == 0 and each.kind == "person"))
        if kind in _EXCLUSIVE_KINDS and entity.kind != kind:
            self.by_id[entity.id] = replace(entity, kind=kind)
        return entity.id

    def _create(self, key: str, kind: Kind | None, claim: LoggedClaim) -> str:
        id = next(id for number in range(3) if (id := entity_id(key, number)) not in self.by_id)
        self.by_id[id] = Entity(id, key, self._spelling(key, claim), claim.id, kind)
        self._by_key[key].append(id)
        return id

    def _spelling(self, key: str, claim: LoggedClaim) -> str:
        said = (name for name in (claim.subject, claim.object) if name and entity_key(name) == key)
        return next(said, None) or self.aliases.spelling.get(key, key)


def entities_called(view: View, name: str) -> list[Entity]:
    entities = Entities(view.rules.vocabulary, Aliases(alias_claims(view, [name])))
    entities.load(view, keys=[entities.aliases.key(name)])
    return entities.called(name)
