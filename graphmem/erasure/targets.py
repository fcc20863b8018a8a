"""What each kind of erasure asks for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.erasure.corrections import corrected_by
from graphmem.erasure.entity_names import EntityNames
from graphmem.erasure.text_search import TextMatches, find_text, texts_of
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
from graphmem.store.space import Write
from graphmem.writing.claim_places import is_note, share_words
from graphmem.writing.conversation import earlier_versions


@dataclass(slots=True)
class Target:
    """Episodes to erase, and single claims whose words are blanked."""

    episodes: list[StoredEpisode] = field(default_factory=list)
    claims: list[LoggedClaim] = field(default_factory=list)
    everything: bool = False
    # For an entity: who it is, all that has anything like its names, and the other episodes that have one.
    entity: EntityNames | None = None
    matches: TextMatches = field(default_factory=lambda: TextMatches([], [], []))
    mentioning: list[StoredEpisode] = field(default_factory=list)
    # Claims that stay, and have a name in their metadata.
    carrying: list[LoggedClaim] = field(default_factory=list)
    # Notes that quote one of `claims`. They go too, but their other words stay in their episodes.
    quoting: list[LoggedClaim] = field(default_factory=list)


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


def quoting_notes(write: Write, claims: Sequence[LoggedClaim]) -> list[LoggedClaim]:
    """The notes of the same episodes that have these claims' values among their words."""
    erased, by_source = {claim.id for claim in claims}, by_episode(claims)
    notes = [
        each for each in find_claims(write, episodes=by_source) if is_note(each) and each.id not in erased
    ]
    texts = {each.id: each.text for each in memories.read_episodes(write, by_episode(notes))}
    return [
        note
        for note in notes
        if note.episode
        and any(share_words(note, each, texts[note.episode]) for each in by_source[note.episode])
    ]


def by_episode(claims: Iterable[LoggedClaim]) -> dict[str, list[LoggedClaim]]:
    grouped = defaultdict(list)
    for claim in claims:
        if claim.episode:
            grouped[claim.episode].append(claim)
    return grouped


def entity_target(write: Write, name: str) -> Target:
    """All that names the entity, under any of its names, and all that it said or is the topic of."""
    entity = EntityNames(name, Aliases(alias_claims(write, [name])))
    matches = find_text(write, entity.clues, entity.may_concern)
    entity.spare_namesakes(matches.claims)
    claims = find_claims(write, entities=(each.id for each in entities_called(write, name)))
    claims += filter(entity.is_named_by, matches.claims)
    target = Target(claims=[*claims, *implied_stops(write, claims)], entity=entity, matches=matches)
    erased = {claim.id for claim in target.claims}
    target.carrying = [
        c for c in matches.claims if c.id not in erased and entity.names.occur_in(*texts_of(c))
    ]
    for episode in matches.episodes:
        named = entity.names.occur_in(*texts_of(episode))
        # An insight only repeats its sources.
        if (named and episode.sources) or any(
            map(entity.is_called, filter(None, (episode.speaker, episode.topic)))
        ):
            target.episodes.append(episode)
        elif named:
            target.mentioning.append(episode)
    return target


def matching(write: Write, tags: Sequence[str]) -> Target:
    """The episodes with these tags, and the claims with them that come from no episode."""
    episodes = [episode for page in memories.all_episodes(write, tags=tags) for episode in page]
    return Target(episodes, [claim for claim in scan_claims(write, tags=tags) if not claim.episode])
