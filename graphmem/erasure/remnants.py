"""What still has an entity's name, or something like it, once it has been erased."""

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode
from graphmem.core.results import Remnant
from graphmem.erasure.sightings import Sightings, texts_of
from graphmem.erasure.wanted import Wanted
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.views import View


def remnants(view: View, wanted: Wanted, seen: Sightings) -> dict[str, Remnant]:
    """Of what was `seen` before. A fact is listed only if no episode that is listed accounts for it."""
    found: dict[str, Remnant] = {}
    for episode in memories.read_episodes(view, (each.id for each in seen.episodes)):
        if reason := _of_episode(wanted, episode):
            found[episode.id] = reason
    for claim in find_claims(view, ids=(each.id for each in seen.claims)):
        if claim.fact and claim.episode not in found and (reason := _of_claim(wanted, claim)):
            found[claim.fact] = "hold" if found.get(claim.fact) == "hold" else reason
    for fact in memories.read_facts(view, (each.id for each in seen.held_facts)):
        if wanted.may_be_in(fact.state.hold):
            found.setdefault(fact.id, "similar")
    return found


def _of_episode(wanted: Wanted, episode: StoredEpisode) -> Remnant | None:
    texts = list(texts_of(episode))
    if wanted.names.occur_in(*texts):
        return "hold"
    if episode.id != episode.position and wanted.may_be_in(episode.id):
        return "id"
    return "similar" if wanted.may_be_in(*texts, episode.state.hold) else None


def _of_claim(wanted: Wanted, claim: LoggedClaim) -> Remnant | None:
    texts = list(texts_of(claim))
    if wanted.names.occur_in(*texts):
        return "hold"
    return "similar" if wanted.may_be_in(*texts) else None
