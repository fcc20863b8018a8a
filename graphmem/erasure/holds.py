"""What a legal hold keeps out of an erasure."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import Stored
from graphmem.erasure.corrections import corrections_of
from graphmem.erasure.targets import Target
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View


@dataclass(frozen=True, slots=True)
class Spared:
    held: list[Stored]
    # The ids of those, and of the episodes that a held fact comes from.
    protected: set[str]


def spare_held(view: View, target: Target, stated: Sequence[LoggedClaim]) -> Spared:
    """Take out of the target what a hold protects: the memory, a fact's sources, and an episode's claims.

    `stated` are the claims of the target's episodes.
    """
    single = [*target.claims, *target.carrying, *target.quoting]
    in_mentioning = find_claims(view, episodes=(episode.id for episode in target.mentioning))
    sources = [(claim.fact, claim.episode) for claim in (*single, *stated, *in_mentioning)]
    sources += [(correction.fact, first.episode) for first, correction in corrections_of(view, stated)]
    touched: list[Stored] = [
        *memories.read_facts(view, (fact for fact, _ in sources if fact)),
        *memories.read_episodes(view, (claim.episode for claim in single if claim.episode)),
        *target.episodes,
        *target.mentioning,
    ]
    held = {each.id: each for each in touched if each.state.hold is not None}
    protected = {*held, *(episode for fact, episode in sources if episode and fact in held)}
    target.episodes = [episode for episode in target.episodes if episode.id not in protected]
    target.mentioning = [episode for episode in target.mentioning if episode.id not in protected]
    target.claims = [claim for claim in target.claims if claim.fact not in held and claim.episode not in held]
    target.carrying = [
        claim for claim in target.carrying if protected.isdisjoint((claim.fact, claim.episode))
    ]
    target.quoting = [claim for claim in target.quoting if claim.episode not in protected]
    return Spared(list(held.values()), protected)
