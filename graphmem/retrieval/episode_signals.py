"""What an episode gains from the turns around it, its speaker, its date and how much it states."""

import math
from collections.abc import Mapping
from typing import cast

from graphmem.retrieval.candidates import DAY, EpisodeCandidate, Pool
from graphmem.retrieval.query import Query
from graphmem.retrieval.scores import Scored, Weights
from graphmem.retrieval.words import listed, words
from graphmem_extraction.protocol import MACHINE_ROLES

# Turns further apart than this are not one exchange.
_PAUSE = 6 * 3600
# Things are told after they happen, and planned shortly before.
TOLD_AFTER, TOLD_BEFORE = 7 * DAY, 2 * DAY


def episode_of(scored: Scored) -> EpisodeCandidate:
    return cast(EpisodeCandidate, scored.memory)


def named_speakers(query: Query, pool: Pool) -> list[str]:
    """Those whom the query calls by name, or by first name, in its order."""
    places = {}
    for speaker in {episode.speaker for episode in pool.episodes.values()} - {
        "user",
        "insight",
        *MACHINE_ROLES,
    }:
        name = words(speaker[:100])[:1]
        if name and name[0] not in listed("function") and (place := query.spaced.find(f" {name[0]} ")) >= 0:
            places[speaker] = place
    return sorted(places, key=lambda speaker: (places[speaker], speaker))


def add_neighbours(episodes: Mapping[str, Scored], weights: Weights) -> None:
    for scored in episodes.values():
        episode = episode_of(scored)
        before = episodes.get(episode.previous or "")
        if before and abs(episode.said_at - before.memory.said_at) <= _PAUSE:
            scored.add("neighbours", weights.neighbours * max(0, before.own - scored.own))
            before.add("neighbours", weights.neighbours * max(0, scored.own - before.own) / 2)


def add_priors(query: Query, episodes: Mapping[str, Scored], speakers: list[str], weights: Weights) -> None:
    for scored in episodes.values():
        episode, evidence = episode_of(scored), scored.total
        scored.add("names", weights.names * evidence * (episode.speaker in speakers))
        scored.add("time", weights.time * evidence * _timeliness(query, episode))
        scored.add("importance", weights.importance * evidence * episode.importance)


def _timeliness(query: Query, episode: EpisodeCandidate) -> float:
    if not query.period:
        return 0.0
    early, late = (
        query.period.start.timestamp() - episode.said_at,
        episode.said_at - query.period.end.timestamp(),
    )
    return math.exp(-max(early / TOLD_BEFORE, late / TOLD_AFTER, 0))
