"""What each kind of erasure asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import entity_key
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.erasure.words import Names
from graphmem.errors import NotFoundError
from graphmem.ledger.entities import entities_called
from graphmem.ledger.log import claims_of, find_claims, implied_stops, scan_claims, stops_left_by
from graphmem.store import memories
from graphmem.store.views import Write


@dataclass(slots=True)
class Target:
    """Episodes to erase, single claims whose words are blanked, and names to blank wherever they stand."""

    episodes: list[StoredEpisode] = field(default_factory=list)
    claims: list[LoggedClaim] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    mentioning: list[StoredEpisode] = field(default_factory=list)
    everything: bool = False


def memory_target(write: Write, id: str) -> Target:
    memory = memories.require_memory(write, id)
    if not isinstance(memory, StoredFact):
        return Target(episodes=[memory])
    facts = [
        memory,
        *(each for each in memories.fused_into(write, [memory.id]) if isinstance(each, StoredFact)),
    ]
    own = claims_of(write, facts)
    return Target(claims=[*own, *implied_stops(write, own), *stops_left_by(write, facts, own)])


def entity_target(write: Write, name: str) -> Target:
    """All that names the entity, under any of its names, and all that it said."""
    entities = entities_called(write, name)
    spellings = [name, *(each for entity in entities for each in (entity.name, *(entity.aliases or ())))]
    names = Names(spellings)
    claims = find_claims(write, entities=(entity.id for entity in entities))
    claims += [
        claim
        for claim in scan_claims(write, pattern=names.pattern())
        if names.occur_in(claim.subject, claim.object, claim.scope)
    ]
    target = Target(claims=[*claims, *implied_stops(write, claims)], names=spellings)
    keys = set(map(entity_key, spellings))
    for episode in mentioning(write, names):
        (target.episodes if entity_key(episode.speaker) in keys else target.mentioning).append(episode)
    if not (target.claims or target.episodes or target.mentioning):
        raise NotFoundError(f"Nothing in this namespace names {name!r}.")
    return target


def tagged_target(write: Write, tags: Sequence[str]) -> Target:
    return matching(write, tags) if tags else Target(everything=True)


def matching(write: Write, tags: Sequence[str]) -> Target:
    """The episodes with these tags, and the claims with them that come from no episode."""
    episodes = [episode for page in memories.all_episodes(write, tags=tags) for episode in page]
    return Target(episodes, [claim for claim in scan_claims(write, tags=tags) if not claim.episode])


def mentioning(write: Write, names: Names) -> list[StoredEpisode]:
    found = (episode for page in memories.all_episodes(write, pattern=names.pattern()) for episode in page)
    return [episode for episode in found if names.occur_in(episode.text, episode.speaker, episode.metadata)]
