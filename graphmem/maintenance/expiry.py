"""Auto-forgetting: deleting what has long been archived, without changing what else is true."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from graphmem.core.claims import LoggedClaim, ending
from graphmem.core.records import StoredFact
from graphmem.core.results import Counts
from graphmem.ledger import committing, planning
from graphmem.ledger.log import claims_of, find_claims, stops_left_by
from graphmem.ledger.reach import Edit
from graphmem.ledger.windows import EARLIEST
from graphmem.store import memories
from graphmem.store.connection import Row
from graphmem.store.space import View, Write

_BATCH = 500


def expired(view: View, limit: int) -> list[Row]:
    policy = view.rules.policy
    if policy.forget_after_days is None or (view.now - EARLIEST).days <= policy.forget_after_days:
        return []
    return view.run(
        "store/list_expired",
        archived_before=view.now - timedelta(days=policy.forget_after_days),
        old_enough=view.now - min(timedelta(days=policy.min_age_days), view.now - EARLIEST),
        limit=limit,
    )


def expire(view: View) -> Counts:
    total: Counter[str] = Counter()
    while expired(view, limit=1) and (deleted := view.space.write(_expire_batch)):
        total += deleted
    return Counts(**total)


def _expire_batch(write: Write) -> Counter[str]:
    rows = expired(write, _BATCH)
    facts = memories.read_facts(write, (row["id"] for row in rows if row["kind"] == "facts"))
    episodes = [row["id"] for row in rows if row["kind"] == "episodes"]

    removed = claims_of(write, facts)
    edit = Edit.of(old=[*removed, *stops_left_by(write, facts, removed)])
    # The facts of a forgotten episode stay, so its claims do too.
    for claim in find_claims(write, episodes=episodes):
        if claim.id not in edit.old:
            edit.old[claim.id], edit.new[claim.id] = (
                claim,
                replace(claim, episode=None, span=None, quote=None),
            )

    plan = planning.plan(write, edit)
    reopened = [old for each in plan.revisions for old in each.origins if each.fact.valid_to > old.valid_to]
    if reopened:
        edit.new |= {claim.id: claim for claim in _ends_that_stay(write, reopened)}
        plan = planning.plan(write, edit)
    committing.commit(write, plan)
    memories.delete_insights(write, episodes)
    memories.delete_episodes(write, episodes)
    write.drop_if_empty()
    return Counter(row["kind"] for row in rows)


def _ends_that_stay(write: Write, facts: Sequence[StoredFact]) -> list[LoggedClaim]:
    """What a forgotten fact had ended now ends by a claim of its own, in the same place in the order."""
    own = claims_of(write, facts)
    ends = []
    for fact in facts:
        ties = [(c.seq, c.part) for c in own if c.fact == fact.id and c.latest >= fact.valid_to]
        seq, part = max(ties, default=(0, 0))
        known_since = max(claim.recorded_at for claim in own if claim.fact == fact.id)
        recorded_at = max(known_since, min(fact.valid_to, write.now))
        ends.append(replace(ending(fact, fact.valid_to, recorded_at), seq=seq, part=part + 1))
    return ends
