"""Recency as a choice between rivals: of two memories that speak of the same, the later one is the news."""

import heapq
from collections.abc import Mapping

from graphmem.search.candidates import EpisodeCandidate
from graphmem.search.matching import Terms
from graphmem.search.query import Query
from graphmem.search.scores import AnyScored
from graphmem.text.words import listed, stems

_RIVALS = 8
# What is said within an hour is said together.
_LATER = 3600
_AHEAD = 1.05
# A state or a total that is asked for in the past tense may have changed since. An event seldom has.
_PAST_STATE, _PAST_EVENT = 0.7, 0.2
# How much two memories count as rivals when the earlier has none of the query's words.
_WORDLESS = 0.2


def wish_for_latest(query: Query, moment: float) -> float:
    """1 for a question about the present, 0 for one about another time, and less for the beginning."""
    if query.period and not query.period.start.timestamp() <= moment < query.period.end.timestamp():
        return 0.0
    if query.says_any(listed("earliest")) and not query.says_any(listed("latest")):
        return -_PAST_STATE
    if query.says_any(listed("latest")) or not (query.past_tense or query.asks_history):
        return 1.0
    if query.asks_when:
        return 0.0
    return _PAST_EVENT if query.says_any(["did"]) and not query.says_any(listed("amount")) else _PAST_STATE


def add_recency(memories: Mapping[str, AnyScored], terms: Terms, weight: float) -> None:
    """A memory moves ahead of an earlier rival if that takes at most `weight` of its score, and less if it
    has only some of the rival's words. A negative weight favours the earlier."""
    rivals = heapq.nlargest(_RIVALS, memories.values(), key=lambda scored: scored.total) if weight else []
    rivals.sort(key=lambda scored: scored.memory.said_at, reverse=weight < 0)
    for index, scored in enumerate(rivals):
        gains = [
            min(
                _AHEAD * rival.total - scored.total,
                abs(weight) * _repeated(rival, scored, terms) * scored.total,
            )
            for rival in rivals[:index]
            if abs(rival.memory.said_at - scored.memory.said_at) > _LATER
            and _about(rival) == _about(scored)
            and not _has_apart(scored, rival)
        ]
        scored.add("recency", max([0.0, *gains]))


def _has_apart(scored: AnyScored, rival: AnyScored) -> bool:
    """With the words of a name that the rival has whole, it speaks of another thing."""
    return any(stems(phrase) <= scored.matched for phrase in rival.phrases - scored.phrases)


def _about(scored: AnyScored) -> str:
    memory = scored.memory
    return memory.speaker if isinstance(memory, EpisodeCandidate) else str(memory.subject_id)


def _repeated(rival: AnyScored, scored: AnyScored, terms: Terms) -> float:
    whole = terms.covered(rival.matched)
    return terms.covered(rival.matched & scored.matched) / whole if whole else _WORDLESS
