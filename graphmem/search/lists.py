"""Facts and episodes in a stable order, a page at a time."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.vocabulary import Rule
from graphmem.errors import NotFoundError
from graphmem.inputs import OPEN
from graphmem.ledger.entities import Aliases, entities_called
from graphmem.ledger.known_at import known_facts
from graphmem.ledger.log import alias_claims, find_claims, scan_claims
from graphmem.search import filtering
from graphmem.search.selection import Selection
from graphmem.store import memories
from graphmem.store.connection import Row
from graphmem.store.views import View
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
) -> list[StoredFact]:
    filtering.require_understood([view], selection.filter)
    rule = view.rules.vocabulary.rule(predicate) if predicate else None
    entities = None if subject is None else [entity.id for entity in entities_called(view, subject)]
    if selection.known_at:
        return [fact for fact in _known(view, subject, entities, rule, selection) if fact.id > after][:limit]
    filters: dict[str, Any] = {
        "predicate": rule and rule.name,
        "begun_by": selection.begun_by(view.now),
        "holds_at": selection.holds_at(view.now),
        "archived": selection.archived,
    }

    def load(rows: list[Row]) -> list[StoredFact]:
        return filtering.selected(view, selection, memories.read_facts(view, (row["id"] for row in rows)))

    if entities is None:
        filters["tags"] = selection.filter.needs
        return _paged(view, "store/list_facts", filters, after, limit, load)
    inverted = bool(rule and rule.inverted)
    filters |= {"entities": entities, "outgoing": not inverted, "incoming": inverted, "tags": []}
    facts = _paged(view, "store/list_entity_facts", filters, after, limit, load)
    return [
        _flipped(view, fact) if len(fact.slots) > 1 and fact.subject_id not in entities else fact
        for fact in facts
    ]


def _known(
    view: View, subject: str | None, entities: Sequence[str] | None, rule: Rule | None, selection: Selection
) -> Iterator[StoredFact]:
    known_at = selection.known_at or view.now
    if entities is None:
        facts = known_facts(view, known_at, scan_claims(view), complete=True)
    else:
        slots = (slot for claim in find_claims(view, entities=entities) for slot in claim.slots)
        facts = known_facts(view, known_at, find_claims(view, slots=slots))
    bound = alias_claims(view, [subject] if subject else [])
    aliases = Aliases(claim for claim in bound if claim.recorded_at <= known_at)
    for fact in filtering.selected(view, selection, facts):
        if rule and fact.predicate != rule.name:
            continue
        side = fact.object if rule and rule.inverted else fact.subject
        if subject is None or aliases.key(side) == aliases.key(subject):
            yield fact
        elif len(fact.slots) > 1 and aliases.key(fact.object) == aliases.key(subject):
            yield _flipped(view, fact)


def _flipped(view: View, fact: StoredFact) -> StoredFact:
    """A symmetric fact, read from its other side."""
    text = view.rules.vocabulary.sentence(fact.object, fact.predicate, fact.subject, fact.scope)
    return replace(fact, subject=fact.object, object=fact.subject, text=text)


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
