"""An episode's features: its speaker, its wording, the facts that it states and the turns around it."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from graphmem.core.identity import thread_key
from graphmem.core.protocol import MACHINE_ROLES
from graphmem.search.candidates import DAY, PAUSE, Candidates, EpisodeCandidate
from graphmem.search.matching import match_episodes, words_beyond
from graphmem.search.query import Query
from graphmem.search.scored import ScoredEpisode, ScoredFact
from graphmem.search.timeliness import add_timeliness
from graphmem.text.words import listed, words

_NO_SESSION = thread_key(None)
# A turn stands out by the similarity that it has above that of the candidate at this rank.
_USUAL_RANK = 45
_PARAGRAPH = 400
_NAME_OR_TITLE = re.compile(r'[a-z] [A-Z][a-z]|"')


def describe_episodes(
    candidates: Candidates, others: Sequence[Candidates], facts: Mapping[str, ScoredFact]
) -> dict[str, ScoredEpisode]:
    query, speakers = candidates.query, named_speakers(candidates)
    episodes = match_episodes(candidates, others, speakers)
    for row in episodes.values():
        row.outdated = row.memory.outdated
        row.features |= _speaker(query, row.memory, speakers) | _wording(query, row.memory)
        _add_stated(row, facts)
    add_timeliness(query, episodes.values())
    _add_neighbours(episodes)
    return episodes


def named_speakers(candidates: Candidates) -> list[str]:
    """Those whom the query calls by name, or by first name, in its order."""
    spaced, places = candidates.query.spaced, {}
    speakers = {episode.speaker for episode in candidates.episodes.values()}
    for speaker in speakers - {"user", "insight", *MACHINE_ROLES}:
        name = words(speaker[:100])[:1]
        if name and name[0] not in listed("function") and (place := spaced.find(f" {name[0]} ")) >= 0:
            places[speaker] = place
    return sorted(places, key=lambda speaker: (places[speaker], speaker))


def _speaker(query: Query, episode: EpisodeCandidate, speakers: Sequence[str]) -> dict[str, float]:
    """The first that a question names is mostly the one whom it is about."""
    if speakers:
        return {
            "named_speaker": episode.speaker == speakers[0],
            "other_speaker": episode.speaker not in speakers,
        }
    return {"assistant_asked" if query.asks_assistant else "assistant_unasked": episode.role in MACHINE_ROLES}


def _wording(query: Query, episode: EpisodeCandidate) -> dict[str, float]:
    opening = episode.text[:_PARAGRAPH]
    said = words(opening)
    own, listener = (sum(map(listed(name).__contains__, said)) for name in ("first_person", "second_person"))
    has_time = not listed("time").isdisjoint(said)
    return {
        "importance": episode.importance,
        "length": math.sqrt(min(1.0, episode.length / _PARAGRAPH)),
        "opens_session": episode.previous is None and episode.thread not in (None, _NO_SESSION),
        "ends_in_question": episode.text.rstrip().endswith("?"),
        "has_time": has_time,
        "tells_when": has_time and query.asks_when,
        "has_name": bool(_NAME_OR_TITLE.search(opening)),
        "first_person": own / (own + listener + 2),
        "second_person": listener / (own + listener + 2),
    }


def _add_stated(row: ScoredEpisode, facts: Mapping[str, ScoredFact]) -> None:
    """A fact says one thing plainly, which a message may bury among others."""
    stated = row.memory.stated
    if not stated:
        return
    row.features["plainer_fact"] = max(0.0, max(each.similarity for each in stated) - row.memory.similarity)
    row.features["instruction"] = any(each.category == "instruction" for each in stated)
    if reached := [facts[each.id] for each in stated if each.id in facts and facts[each.id].path]:
        walked = max(reached, key=lambda fact: fact.features["flow"])
        row.features["walked_fact"], row.path = walked.features["flow"], walked.path


def _add_neighbours(episodes: Mapping[str, ScoredEpisode]) -> None:
    """An answer rarely repeats its question's words, and a topic runs over several turns."""
    top = max((row.own for row in episodes.values()), default=0.0)
    if not top:
        return
    similarities = sorted((row.memory.similarity for row in episodes.values()), reverse=True)
    usual = similarities[min(_USUAL_RANK, len(similarities) * 2 // 3)]
    above = {id: max(0.0, row.memory.similarity - usual) for id, row in episodes.items()}
    for id, row in episodes.items():
        row.features["lead"] = above[id]
    before = {id: earlier for id, row in episodes.items() if (earlier := _continued(row.memory, episodes))}
    after = {earlier: id for id, earlier in before.items()}
    sessions: dict[Hashable, list[ScoredEpisode]] = defaultdict(list)
    for row in episodes.values():
        sessions[row.memory.thread, row.memory.said_at // DAY].append(row)

    for session in (each for each in sessions.values() if len(each) > 1):
        best_of_session = max(above[row.memory.id] for row in session)
        holders = list({term: row for row in session for term in row.matched}.values())
        for row in session:
            previous = before.get(row.memory.id, "")
            turns = {
                "turn_before": previous,
                "two_turns_before": before.get(previous, ""),
                "turn_after": after.get(row.memory.id, ""),
            }
            around = {name: above.get(id, 0.0) for name, id in turns.items()} | {
                "session": best_of_session,
                "words_nearby": words_beyond(row, (episodes[id] for id in turns.values() if id)),
                "words_in_session": words_beyond(row, holders),
            }
            # A turn that has nothing to do with the query gains little, unless it answers one that has.
            openness = math.sqrt(row.own / top)
            row.features |= {name: value * openness for name, value in around.items()}
            if previous and "?" in row.memory.replies_to:
                row.features["question_before"] = max(0.0, episodes[previous].own - row.own)


def _continued(episode: EpisodeCandidate, episodes: Mapping[str, ScoredEpisode]) -> str | None:
    previous = episodes.get(episode.previous or "")
    close = previous and abs(episode.said_at - previous.memory.said_at) <= PAUSE.total_seconds()
    return episode.previous if close else None
