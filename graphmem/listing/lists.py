"""Facts and episodes in a stable order, a page at a time."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.vocabulary import Category, Rule
from graphmem.errors import NotFoundError
from graphmem.inputs import OPEN
from graphmem.ledger.entities import Aliases, entities_called
from graphmem.ledger.known_at import known_facts
from graphmem.ledger.log import alias_claims, find_claims, scan_claims
from graphmem.search import filtering
from graphmem.search.selection import Selection
from graphmem.store import memories
from graphmem.store.connection import Row
from graphmem.store.space import View
from graphmem.text.periods import DAWN

T = TypeVar("T")
_PAGE = 2000
_MADE_ID = re.compile(r"e-[0-9a-f]{22}")


def list_facts(
    view: View,
    subject: str | None,
    predicate: str | None,
    selection: Selection,
    limit: int | None,
    after: str,
    *,
    object: str | None = None,
    category: Category | None = None,
) -> list[StoredFact]:
    filtering.require_understood([view], selection.filter)
    rule = view.rules.vocabulary.rule(predicate) if predicate else None
    # As they are stored: Borel employs Ana is Ana works_at Borel.
    names = (object, subject) if rule and rule.inverted else (subject, object)
    subjects, objects = (
        None if name is None else [entity.id for entity in entities_called(view, name)] for name in names
    )
    entities = objects if subjects is None else subjects
    if selection.known_at:
        known = _known(view, names, entities, rule, selection)
        return [fact for fact in known if fact.id > after and category in (None, fact.category)][:limit]
    filters: dict[str, Any] = {
        "predicate": rule and rule.name,
        "begun_by": selection.begun_by(view.now),
        "holds_at": selection.holds_at(view.now),
        "archived": selection.archived,
    }

    def between(fact: StoredFact) -> bool:
        return (subjects is None or fact.subject_id in subjects) and (
            objects is None or fact.object_id in objects
        )

    def load(rows: list[Row]) -> list[StoredFact]:
        facts = filtering.selected(view, selection, memories.read_facts(view, (row["id"] for row in rows)))
        return _facing(view, (fact for fact in facts if category in (None, fact.category)), between)

    if entities is None:
        filters["tags"] = selection.filter.needs
        return _paged(view, "store/list_facts", filters, after, limit, load)
    filters |= {"entities": entities, "outgoing": entities is subjects, "incoming": entities is objects}
    return _paged(view, "store/list_entity_facts", filters | {"tags": []}, after, limit, load)


def _known(
    view: View,
    names: tuple[str | None, str | None],
    entities: Sequence[str] | None,
    rule: Rule | None,
    selection: Selection,
) -> list[StoredFact]:
    known_at = selection.known_at or view.now
    if entities is None:
        facts = known_facts(view, known_at, scan_claims(view), complete=True)
    else:
        slots = (slot for claim in find_claims(view, entities=entities) for slot in claim.slots)
        facts = known_facts(view, known_at, find_claims(view, slots=slots))
    aliases = Aliases(c for c in alias_claims(view, filter(None, names)) if c.recorded_at <= known_at)

    def between(fact: StoredFact) -> bool:
        sides = zip(names, (fact.subject, fact.object), strict=True)
        return all(name is None or aliases.key(name) == aliases.key(side) for name, side in sides)

    selected = filtering.selected(view, selection, facts)
    return _facing(view, (fact for fact in selected if not rule or fact.predicate == rule.name), between)


def _facing(
    view: View, facts: Iterable[StoredFact], between: Callable[[StoredFact], bool]
) -> list[StoredFact]:
    """Those that are `between` the sides asked for. A symmetric one may be so from its other side."""
    readings = ([fact, _flipped(view, fact)] if len(fact.slots) > 1 else [fact] for fact in facts)
    return [found for each in readings if (found := next(filter(between, each), None))]


def _flipped(view: View, fact: StoredFact) -> StoredFact:
    text = view.rules.vocabulary.sentence(fact.object, fact.predicate, fact.subject, fact.scope)
    ids = fact.object_id, fact.subject_id
    return replace(
        fact, subject=fact.object, object=fact.subject, subject_id=ids[0], object_id=ids[1], text=text
    )


def list_episodes(
    view: View, selection: Selection, limit: int | None, after: str | None
) -> list[StoredEpisode]:
    filter = selection.filter
    filtering.require_understood([view], filter)

    def load(rows: list[Row]) -> list[StoredEpisode]:
        found = memories.read_episodes(view, (row["episode"] for row in rows))
        return [each for each in found if not filter or filtering.episode_passes(filter, each)]

    filters = {
        "archived": selection.archived,
        "asked": {"needs": filter.needs},
        "since": filter.since or DAWN,
        "until": filter.until or OPEN,
    }
    return _paged(view, "search/list_episodes", filters, _position(view, after), limit, load)


def _position(view: View, id: str | None) -> str:
    if id is None:
        return ""
    if found := memories.read_episodes(view, [id]):
        return found[0].position
    if _MADE_ID.fullmatch(id):
        return id
    raise NotFoundError(f"after is {id!r}, and no episode has that id. Give the last one that still exists.")


def _paged(
    view: View,
    statement: str,
    filters: Mapping[str, Any],
    after: str,
    limit: int | None,
    load: Callable[[list[Row]], list[T]],
) -> list[T]:
    """`load` may leave rows out, and the pages grow while it does."""
    found: list[T] = []
    size = min(limit or _PAGE, _PAGE)
    while rows := view.run(statement, after=after, limit=size, **filters):
        found += load(rows)
        if len(rows) < size or (limit and len(found) >= limit):
            break
        after, size = rows[-1]["id"], min(8 * size, _PAGE)
    return found[:limit]


def slot_history(view: View, fact: StoredFact) -> list[StoredFact]:
    rows = view.run("store/list_slot_facts", slots=fact.slots)
    facts = memories.read_facts(view, (row["id"] for row in rows))
    return sorted(
        facts, key=lambda each: (each.valid_from is not None, each.position, each.valid_to, each.id)
    )
