"""A namespace in figures."""

from datetime import timedelta

from graphmem.core.results import Counts, Stats
from graphmem.ledger.windows import EARLIEST
from graphmem.store import memories
from graphmem.store.space import View

_STRONG = 0.5
_UNCONFIRMED_LISTED = 20


def stats(view: View) -> Stats:
    policy, now = view.rules.policy, view.now
    row = view.run("store/count_memories", now=now)[0]
    counts = {
        name: Counts(facts=row["facts"][name], episodes=row["episodes"][name])
        for name in ("total", "archived", "pinned", "held")
    }
    since = now - min(timedelta(days=policy.unconfirmed_after_days), now - EARLIEST)
    rows = view.run(
        "store/list_unconfirmed", now=now, since=since, strong=_STRONG, limit=25 * _UNCONFIRMED_LISTED
    )
    facts = memories.public_facts(view, memories.read_facts(view, (row["id"] for row in rows)))
    strong = sorted((fact for fact in facts if fact.strength >= _STRONG), key=lambda fact: -fact.strength)
    return Stats(
        namespace=view.space.name,
        entities=row["entities"],
        claims=row["claims"],
        current_facts=row["facts"]["current"],
        unconfirmed=strong[:_UNCONFIRMED_LISTED],
        **counts,
    )
