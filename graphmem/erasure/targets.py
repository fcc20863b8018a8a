"""What each kind of erasure asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.erasure.corrections import corrected_by
from graphmem.erasure.sightings import Sightings, sightings, texts_of
from graphmem.erasure.wanted import Wanted
from graphmem.ledger.entities import Aliases, entities_called
from graphmem.ledger.log import (
    alias_claims,
    claims_of,
    find_claims,
    implied_stops,
    scan_claims,
    stops_left_by,
)
from graphmem.store import memories
from graphmem.store.views import Write
from graphmem.writing.revising import earlier_versions


@dataclass(slots=True)
class Target:
    """Episodes to erase, and single claims whose words are blanked."""

    episodes: list[StoredEpisode] = field(default_factory=list)
    claims: list[LoggedClaim] = field(default_factory=list)
    everything: bool = False
    # For an entity: who it is, all that has anything like its names, and the other episodes that have one.
    wanted: Wanted | None = None
    seen: Sightings = field(default_factory=lambda: Sightings([], [], []))
    mentioning: list[StoredEpisode] = field(default_factory=list)
    # Claims that stay, and have a name in their metadata.
    carrying: list[LoggedClaim] = field(default_factory=list)


def memory_target(write: Write, id: str) -> Target:
    memory = memories.require_memory(write, id)
    if not isinstance(memory, StoredFact):
        return Target(episodes=[memory, *earlier_versions(write, memory)])
    facts = [
        memory,
        *(each for each in memories.fused_into(write, [memory.id]) if isinstance(each, StoredFact)),
    ]
    own = claims_of(write, facts)
    own += corrected_by(write, own)
    return Target(claims=[*own, *implied_stops(write, own), *stops_left_by(write, facts, own)])


def entity_target(write: Write, name: str) -> Target:
    """All that names the entity, under any of its names, and all that it said or is the topic of."""
    wanted = Wanted(name, Aliases(alias_claims(write, [name])))
    seen = sightings(write, wanted.clues, wanted.may_concern)
    wanted.spare_namesakes(seen.claims)
    claims = find_claims(write, entities=(entity.id for entity in entities_called(write, name)))
    claims += filter(wanted.is_named_by, seen.claims)
    target = Target(claims=[*claims, *implied_stops(write, claims)], wanted=wanted, seen=seen)
    erased = {claim.id for claim in target.claims}
    target.carrying = [c for c in seen.claims if c.id not in erased and wanted.names.occur_in(*texts_of(c))]
    for episode in seen.episodes:
        named = wanted.names.occur_in(*texts_of(episode))
        # An insight only repeats its sources.
        if (named and episode.sources) or any(
            map(wanted.is_called, filter(None, (episode.speaker, episode.topic)))
        ):
            target.episodes.append(episode)
        elif named:
            target.mentioning.append(episode)
    return target


def tagged_target(write: Write, tags: Sequence[str]) -> Target:
    return matching(write, tags) if tags else Target(everything=True)


def matching(write: Write, tags: Sequence[str]) -> Target:
    """The episodes with these tags, and the claims with them that come from no episode."""
    episodes = [episode for page in memories.all_episodes(write, tags=tags) for episode in page]
    return Target(episodes, [claim for claim in scan_claims(write, tags=tags) if not claim.episode])
