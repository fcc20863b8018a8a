"""What an episode gains from the turns around it, its speaker, its date and how much it states."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from datetime import UTC, datetime, time, timedelta, timezone

from graphmem.core.identity import thread_key
from graphmem.core.protocol import MACHINE_ROLES
from graphmem.search.candidates import DAY, EpisodeCandidate, Pool
from graphmem.search.matching import Terms
from graphmem.search.query import Query
from graphmem.search.scores import ScoredEpisode, Weights, best
from graphmem.text.dates import Period
from graphmem.text.periods import told_of
from graphmem.text.words import listed, stems, words

# Turns further apart than this are not one exchange.
_PAUSE = 6 * 3600
# Things are told after they happen, and planned shortly before.
TOLD_AFTER, TOLD_BEFORE = 7 * DAY, 2 * DAY
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NO_SESSION = thread_key(None)
# A turn passes on the similarity that it has above that of the candidate at this rank.
_USUAL_RANK = 45
# What a turn takes from the previous one, the one before that, and the next.
_TURN_SHARES = 0.9, 0.5, 0.6
_SESSION = 0.8
# The worth of a query's word that is only in those turns, and of one that is anywhere in the session.
_NEAR_TEXT, _SESSION_TEXT = 0.6, 0.2
_OPENNESS = 0.5
# Beside the speaker that a query names first: one named later, or with none named, being a person.
_SECOND = 0.4
# Beside being said at the time asked about: telling a time, when the query asks for one.
_TELLS_WHEN = 0.4
# For a query that names only a time: being said then, and telling of that time. Words earn less than either.
_SAID_THEN, _TELLS_OF_THEN = 1.2, 0.9
_IMPORTANCE, _OPENS, _TELLS = 0.3, 0.5, 0.2
# An answer is particular: it tells a time, holds a name or a title, and speaks of its own speaker.
_DATED, _NAMING, _OWN = 0.3, 0.3, 0.4
_NAME_OR_TITLE = re.compile(r'(?<=[a-z] )[A-Z][a-z]|"')
# Only so many of the best are read for that, since no other can reach the top by it.
_READ_CLOSELY = 30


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


def add_neighbours(episodes: Mapping[str, ScoredEpisode], terms: Terms, weights: Weights) -> None:
    """An answer rarely repeats its question's words, and a topic runs over several turns."""
    top = max((scored.own for scored in episodes.values()), default=0.0)
    if not top or not weights.neighbours:
        return
    similarities = sorted((scored.parts["vector"] for scored in episodes.values()), reverse=True)
    usual = similarities[min(_USUAL_RANK, len(similarities) * 2 // 3)]
    above = {id: max(0.0, scored.parts["vector"] - usual) for id, scored in episodes.items()}
    before = {id: episode.previous for id, episode in _continuing(episodes)}
    after = {earlier: id for id, earlier in before.items()}
    sessions: dict[Hashable, list[ScoredEpisode]] = defaultdict(list)
    for scored in episodes.values():
        sessions[scored.memory.thread, scored.memory.said_at // DAY].append(scored)

    for session in sessions.values():
        best_of_session = max(above[scored.memory.id] for scored in session)
        session_terms = frozenset[str]().union(*(scored.matched for scored in session))
        for scored in session if len(session) > 1 else ():
            previous, following = before.get(scored.memory.id), after.get(scored.memory.id)
            turns = previous, before.get(previous or ""), following
            near = [(episodes[id], share) for id, share in zip(turns, _TURN_SHARES, strict=True) if id]
            near_terms = frozenset[str]().union(*(turn.matched for turn, _ in near))
            meaning = sum(share * above[turn.memory.id] for turn, share in near) + _SESSION * best_of_session
            text = _NEAR_TEXT * terms.covered(near_terms - scored.matched)
            text += _SESSION_TEXT * terms.covered(session_terms - scored.matched)
            # A turn that has nothing to do with the query gains little, unless it answers one that has.
            answers = previous and _answers(scored.memory, episodes[previous].memory)
            openness = 1.0 if answers else (scored.own / top) ** _OPENNESS
            scored.add("neighbours", weights.neighbours * openness * (meaning + weights.text * text))


def _continuing(episodes: Mapping[str, ScoredEpisode]) -> Iterator[tuple[str, EpisodeCandidate]]:
    for id, scored in episodes.items():
        episode = scored.memory
        previous = episodes.get(episode.previous or "")
        if previous and abs(episode.said_at - previous.memory.said_at) <= _PAUSE:
            yield id, episode


def _answers(episode: EpisodeCandidate, previous: EpisodeCandidate) -> bool:
    return episode.speaker != previous.speaker and "?" in previous.text


def add_priors(
    query: Query, pool: Pool, episodes: Mapping[str, ScoredEpisode], speakers: list[str], weights: Weights
) -> None:
    only_time = query.topic <= stems(" ".join(speakers))
    for scored in episodes.values():
        episode = scored.memory
        if query.period and only_time and weights.time:
            scored.add("time", _belonging(query.period, pool, episode))
        evidence = scored.total
        scored.add("names", weights.names * evidence * _named(query, episode, speakers))
        scored.add("time", weights.time * evidence * _timeliness(query, pool, episode))
        scored.add("importance", weights.importance * evidence * _substance(episode))
    for scored in best(episodes, _READ_CLOSELY):
        scored.add("importance", weights.importance * scored.total * _particularity(scored.memory.text))


def _named(query: Query, episode: EpisodeCandidate, speakers: list[str]) -> float:
    """The first that a question names is mostly the one whom it is about."""
    if speakers:
        return 1.0 if episode.speaker == speakers[0] else _SECOND * (episode.speaker in speakers)
    if query.says_any(listed("second_person")):
        return _SECOND * (episode.role in MACHINE_ROLES)
    return _SECOND * ((episode.role == "user") + episode.mentions_named)


def _timeliness(query: Query, pool: Pool, episode: EpisodeCandidate) -> float:
    if not query.period and query.asks_history and episode.outdated:
        return 1.0
    if not query.period:
        return _TELLS_WHEN * (query.asks_when and not listed("time").isdisjoint(words(episode.text)))
    early, late = _misses(query.period, pool, episode)
    return math.exp(-max(early / TOLD_BEFORE, late / TOLD_AFTER, 0))


def _misses(period: Period, pool: Pool, episode: EpisodeCandidate) -> tuple[float, float]:
    """How long before and after the period it was said. A date is read on its own speaker's clock."""
    by_calendar = period.start.time() == time()
    said_at = episode.said_at + by_calendar * ((episode.utc_offset or 0) - pool.utc_offset)
    return period.start.timestamp() - said_at, said_at - period.end.timestamp()


def _belonging(period: Period, pool: Pool, episode: EpisodeCandidate) -> float:
    early, late = _misses(period, pool, episode)
    if early <= 0 and late < 0:
        return _SAID_THEN
    zone = timezone(timedelta(seconds=episode.utc_offset or 0))
    told = told_of(episode.text, (_EPOCH + timedelta(seconds=episode.said_at)).astimezone(zone))
    # "This year" takes in yesterday, but does not tell of it.
    return _TELLS_OF_THEN * any(
        period.start <= each.start + (each.end - each.start) / 2 < period.end for each in told
    )


def _substance(episode: EpisodeCandidate) -> float:
    """People open a conversation with their news, and a turn that ends in a question gives the floor away."""
    opens = episode.previous is None and episode.thread not in (None, _NO_SESSION)
    return (
        _IMPORTANCE * episode.importance + _OPENS * opens + _TELLS * (not episode.text.rstrip().endswith("?"))
    )


def _particularity(text: str) -> float:
    said = words(text)
    own, listener = (sum(map(listed(name).__contains__, said)) for name in ("first_person", "second_person"))
    return (
        _DATED * (not listed("time").isdisjoint(said))
        + _NAMING * bool(_NAME_OR_TITLE.search(text))
        + _OWN * (own - listener) / (own + listener + 2)
    )
