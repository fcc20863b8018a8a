"""All that is stored on one person or thing, a page at a time."""

from datetime import datetime

from graphmem.core.results import Fact, Result
from graphmem.ledger.entities import entities_called
from graphmem.listing.lists import list_facts
from graphmem.search.selection import Selection
from graphmem.store import memories
from graphmem.store.space import View

# It sorts after every fact's id.
_LAST = "g"


class About(Result):
    """An entity's own `name`, its other names, and the facts that have it on either side, latest first."""

    name: str
    aliases: list[str]
    facts: list[Fact]


def about(view: View, name: str, known_at: datetime | None, limit: int, after: str | None) -> About:
    entities, before = entities_called(view, name), after or _LAST
    if known_at:
        selection = Selection.of(known_at=known_at, include_history=True)
        known = [
            *list_facts(view, None, None, selection, None, "", object=name),
            *list_facts(view, name, None, selection, None, ""),
        ]
        by_id = {fact.id: fact for fact in known if fact.id < before and not fact.retracted}
        facts = [by_id[id] for id in sorted(by_id, reverse=True)[:limit]]
    else:
        rows = view.run("review/entity_facts", entities=[e.id for e in entities], before=before, limit=limit)
        facts = memories.read_facts(view, (row["id"] for row in rows))
    return About(
        name=entities[0].name if entities else name,
        aliases=list(dict.fromkeys(alias for each in entities for alias in each.aliases or ())),
        facts=memories.public_facts(view, facts),
    )
