"""Recency as a choice between rivals: of two memories that speak of the same, the later one is the news."""

from collections.abc import Iterable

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
# How much two memories count as rivals when the earlier has none of the query's words.
_WORDLESS = 0.2


def prefer_the_latest(table: Table) -> None:
    query = table.candidates.query
    wish = _MOST * _wish_for_latest(query, table.candidates.moment)
    # What replaced an outdated memory is known, so it needs no guess.
    _overtake((row for row in table.episodes.values() if wish < 0 or not any(replacements(row.memory))), wish)
    if not (query.period or query.pivot or query.asks_history):
        _overtake((row for row in table.facts.values() if not row.outdated), wish)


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


def _overtake(rows: Iterable[AnyScored], wish: float) -> None:
    """A memory moves ahead of an earlier rival if that takes at most `wish` of its score, and less if it
    has only some of the rival's words. A negative wish favours the earlier."""
    rivals = (
        sorted(best(rows)[:_RIVALS], key=lambda row: row.memory.said_at, reverse=wish < 0) if wish else []
    )
    for index, row in enumerate(rivals):
        in_a_slot = isinstance(row.memory, FactCandidate) and not row.memory.is_note
        most = abs(wish) * row.total * (_IN_A_SLOT if in_a_slot else 1.0)
        gains = [
            min(_AHEAD * rival.total - row.total, most * _repeated(rival, row))
            for rival in rivals[:index]
            if abs(rival.memory.said_at - row.memory.said_at) > _LATER
            and _about(rival) == _about(row)
            # Bay 7 has no news of Bay 31.
            and rival.whole_names <= row.whole_names
        ]
        row.add("recency", max([0.0, *gains]))


def _about(row: AnyScored) -> str:
    memory = row.memory
    return memory.speaker if isinstance(memory, EpisodeCandidate) else str(memory.subject_id)


def _repeated(rival: AnyScored, row: AnyScored) -> float:
    whole = sum(rival.matched.values())
    shared = sum(share for term, share in rival.matched.items() if term in row.matched)
    return shared / whole if whole else _WORDLESS
