"""All that is stored on one person or thing, a page at a time."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from graphmem.core.records import StoredFact
from graphmem.core.results import Fact, Result
from graphmem.errors import NotFoundError
from graphmem.inputs import OPEN
from graphmem.ledger.entities import Aliases, entities_called
from graphmem.ledger.known_at import known_facts, lane_claims
from graphmem.ledger.log import alias_claims, find_claims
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
    entities = entities_called(view, name)
    last = _last_shown(view, after) if after else None
    start = min((known_at or OPEN, _LAST), (last.recorded_at, last.id) if last else (OPEN, _LAST))
    found = (
        fact
        for page in _pages(view, [each.id for each in entities], start, limit + 1)
        for fact in _past(after, _as_known(view, name, page, known_at) if known_at else page)
        if not fact.retracted
    )
    return About(
        name=entities[0].name if entities else name,
        aliases=list(dict.fromkeys(alias for each in entities for alias in each.aliases or ())),
        facts=memories.public_facts(view, list(islice(found, limit))),
    )


def _last_shown(view: View, id: str) -> StoredFact:
    """A fact as it was known may have the id of one of its claims."""
    claim = next(iter(find_claims(view, ids=[id])), None)
    try:
        return memories.require_fact(view, (claim and claim.fact) or id)
    except NotFoundError:
        raise NotFoundError(f"after is {id!r}, and no fact has that id. Start from the first page.") from None


def _past(id: str | None, facts: Sequence[StoredFact]) -> Sequence[StoredFact]:
    ids = [each.id for each in facts]
    return facts[ids.index(id) + 1 :] if id in ids else facts


def _pages(
    view: View, entities: Sequence[str], start: tuple[datetime, str], size: int
) -> Iterator[list[StoredFact]]:
    """Today's facts, from a recorded time and an id down. One more is read, to start the next page."""
    while True:
        rows = view.run("review/entity_facts", entities=entities, at=start[0], id=start[1], limit=size + 1)
        facts = memories.read_facts(view, (row["id"] for row in rows))
        facts.sort(key=lambda each: (each.recorded_at, each.id), reverse=True)
        if len(rows) <= size:
            yield facts
            return
        if facts:
            yield facts[:-1]
            start = facts[-1].recorded_at, facts[-1].id


def _as_known(view: View, name: str, today: Sequence[StoredFact], known_at: datetime) -> list[StoredFact]:
    """What the claims of these facts stated of the name then, in the same order."""
    claims = lane_claims(view, today)
    places = {id: place for place, fact in enumerate(today) for id in (fact.id, *(fact.former_ids or ()))}
    places |= {claim.id: places[claim.fact] for claim in claims if claim.fact in places}
    aliases = Aliases(claim for claim in alias_claims(view, [name]) if claim.recorded_at <= known_at)
    then = [
        fact
        for fact in known_facts(view, known_at, claims)
        if fact.id in places and aliases.key(name) in map(aliases.key, (fact.subject, fact.object))
    ]
    return sorted(then, key=lambda fact: places[fact.id])
