"""What still has an entity's name, or something like it, once it has been erased."""

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode
from graphmem.core.results import Remnant
from graphmem.erasure.entity_names import EntityNames
from graphmem.erasure.text_search import TextMatches, texts_of
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View


def leftovers(view: View, entity: EntityNames, matches: TextMatches) -> dict[str, Remnant]:
    """Of what was `matches` before. A fact is listed only if no episode that is listed accounts for it."""
    found: dict[str, Remnant] = {}
    for episode in memories.read_episodes(view, (each.id for each in matches.episodes)):
        if reason := _of_episode(entity, episode):
            found[episode.id] = reason
    for claim in find_claims(view, ids=(each.id for each in matches.claims)):
        if claim.fact and claim.episode not in found and (reason := _of_claim(entity, claim)):
            found[claim.fact] = "hold" if found.get(claim.fact) == "hold" else reason
    for fact in memories.read_facts(view, (each.id for each in matches.held_facts)):
        if entity.may_be_in(fact.state.hold):
            found.setdefault(fact.id, "similar")
    return found


def _of_episode(entity: EntityNames, episode: StoredEpisode) -> Remnant | None:
    texts = list(texts_of(episode))
    if entity.names.occur_in(*texts):
        return "hold"
    if episode.id != episode.position and entity.may_be_in(episode.id):
        return "id"
    return "similar" if entity.may_be_in(*texts, episode.state.hold) else None


def _of_claim(entity: EntityNames, claim: LoggedClaim) -> Remnant | None:
    texts = list(texts_of(claim))
    if entity.names.occur_in(*texts):
        return "hold"
    return "similar" if entity.may_be_in(*texts) else None
