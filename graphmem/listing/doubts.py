"""What a person should look at: changes that the linker only suspected, and facts that were read unsurely."""

from graphmem.core.results import Fact, Result, Testimony
from graphmem.ledger.grounds import testimonies
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View

# With less evidence than this, a prompt does not show a fact unasked.
_SURE = 0.6


class Doubt(Result):
    """An unsure `fact`, or with a `change` the later words that may have ended it."""

    # What `accept` and `reject` take: the change's id, or else the fact's.
    id: str
    fact: Fact
    change: Testimony | None


def doubts(view: View, limit: int, offset: int) -> list[Doubt]:
    end = offset + limit
    rows = view.run("review/suspected_changes", now=view.now, id=None, limit=end)
    found = [(row["claim"], row["fact"]) for row in rows]
    if len(found) < end:
        rows = view.run("review/unsure_facts", now=view.now, sure=_SURE, limit=end - len(found))
        found += [(row["id"], row["id"]) for row in rows]
    page = found[offset:]
    stored = memories.read_facts(view, (fact_id for _, fact_id in page))
    facts = {fact.id: fact for fact in memories.public_facts(view, stored)}
    changes = {each.id: each for each in testimonies(view, find_claims(view, ids=(id for id, _ in page)))}
    # Another client may erase or answer one between these reads.
    return [
        Doubt(id=id, fact=facts[fact_id], change=changes.get(id))
        for id, fact_id in page
        if fact_id in facts and (id == fact_id or id in changes)
    ]
