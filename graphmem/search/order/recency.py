"""Recency as a choice between rivals: of two memories that speak of the same, the later one is the news."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from graphmem.search.candidates import EpisodeCandidate, FactCandidate
from graphmem.search.order.replacements import replacements
from graphmem.search.query import Query
from graphmem.search.scored import AnyScored, Table, best
from graphmem.text.words import listed

_RIVALS = 8
# What is said within an hour is said together.
_LATER = 3600
# The most that a memory gains, as a share of its score, and how far it then leads its rival.
_MOST, _AHEAD = 0.9, 1.05
# A fact that has been replaced has ended, so among those that hold the later is only a little likelier.
_IN_A_SLOT = 0.25
# A state or a total that is asked for in the past tense may have changed since. An event seldom has.
_PAST_STATE, _PAST_EVENT = 0.7, 0.2
# How much two memories count as rivals when they have few of the query's words, or none.
_WORDLESS = 0.2

# By a memory's address, what a reranker multiplied its score by.
Factors = Mapping[tuple[str, str], float]


def prefer_the_latest(table: Table, factors: Factors) -> None:
    query = table.candidates.query
    wish = _MOST * _wish_for_latest(query, table.candidates.moment)
    # These ask for one value that is known to change. Other questions are as often about a whole topic.
    changing = query.says_any(listed("latest") | listed("earliest") | listed("amount"))
    rivalry = _repeated if changing else partial(_on_the_same_point, factors)
    _overtake(table.episodes.values(), wish, rivalry)
    if not (query.period or query.pivot or query.asks_history):
        _overtake((row for row in table.facts.values() if not row.outdated), wish, rivalry)


def _wish_for_latest(query: Query, moment: float) -> float:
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


def _overtake(
    rows: Iterable[AnyScored], wish: float, rivalry: Callable[[AnyScored, AnyScored], float]
) -> None:
    """A memory moves ahead of an earlier rival if that takes at most `wish` of its score, and less if they
    are rivals only in part. A negative wish favours the earlier."""
    rivals = (
        sorted(best(rows)[:_RIVALS], key=lambda row: row.memory.said_at, reverse=wish < 0) if wish else []
    )
    before = [row.total for row in rivals]
    for index, row in enumerate(rivals):
        if wish > 0 and isinstance(row.memory, EpisodeCandidate) and any(replacements(row.memory)):
            continue  # It is known to be old news.
        in_a_slot = isinstance(row.memory, FactCandidate) and not row.memory.is_note
        most = abs(wish) * row.total * (_IN_A_SLOT if in_a_slot else 1.0)
        gains = [
            # What the rival gained over others does not count against it.
            _AHEAD * rival.total - row.total if _AHEAD * total - row.total <= reach else reach
            for rival, total in zip(rivals[:index], before, strict=False)
            if abs(rival.memory.said_at - row.memory.said_at) > _LATER
            and _about(rival) == _about(row)
            # Bay 7 has no news of Bay 31.
            and rival.whole_names <= row.whole_names
            and (reach := most * rivalry(rival, row))
        ]
        row.add("recency", max([0.0, *gains]))


def _about(row: AnyScored) -> str:
    memory = row.memory
    return memory.speaker if isinstance(memory, EpisodeCandidate) else str(memory.subject_id)


def _shared(rival: AnyScored, row: AnyScored) -> float:
    return sum(share for term, share in rival.matched.items() if term in row.matched)


def _repeated(rival: AnyScored, row: AnyScored) -> float:
    """Of what the rival has of the query, the share that the other has too."""
    whole = sum(rival.matched.values())
    return _shared(rival, row) / whole if whole else _WORDLESS


def _on_the_same_point(factors: Factors, rival: AnyScored, row: AnyScored) -> float:
    """Both have most of the query's words, and a reranker finds the one about as good an answer."""
    worded = max(_shared(rival, row) ** 2, _WORDLESS * (_repeated(rival, row) if rival.matched else 1.0))
    return worded * min(1.0, factors.get(row.address, 1.0) / factors.get(rival.address, 1.0)) ** 2
