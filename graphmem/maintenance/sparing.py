"""What the tick keeps although it has faded: the only record of something that lasts."""

from collections.abc import Sequence
from datetime import datetime

from graphmem.core.lasting import KEPT_FOR, WORTH_KEEPING, lasts
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.core.settings import Policy
from graphmem.ledger.log import find_claims
from graphmem.store.memories import read_facts
from graphmem.store.space import View

_DEFAULT = Policy()


def only_records(view: View, faded: Sequence[Stored]) -> set[str]:
    """Facts that still hold, and messages none of whose facts has ended. A stricter policy spares none."""
    policy = view.rules.policy
    if policy.forget_after_days is not None or policy.archive_below > _DEFAULT.archive_below:
        return set()
    kept = [each for each in faded if _is_worth_keeping(each, view.now)]
    claims = find_claims(view, episodes=(each.id for each in kept if isinstance(each, StoredEpisode)))
    asserted = [claim for claim in claims if claim.kind == "assert"]
    stated = read_facts(view, (claim.fact for claim in asserted if claim.fact))
    ended = {fact.id for fact in stated if fact.valid_to <= view.now or fact.retracted}
    return {each.id for each in kept} - {claim.episode for claim in asserted if claim.fact in ended}


def _is_worth_keeping(memory: Stored, now: datetime) -> bool:
    state = memory.state
    if state.feedback < 1 or state.usual_half_life < _DEFAULT.half_life_days:
        return False
    if isinstance(memory, StoredFact):
        said_lately = bool(memory.episode_ids) and now - memory.confirmed_at < KEPT_FOR
        wanted = lasts(state.importance, memory.predicate) or (
            said_lately and state.importance > WORTH_KEEPING
        )
        return wanted and memory.valid_to > now and not memory.retracted
    wanted = lasts(state.importance) or (now - memory.at < KEPT_FOR and state.importance > WORTH_KEEPING)
    return wanted and memory.role == "user" and not memory.withdrawn_at
