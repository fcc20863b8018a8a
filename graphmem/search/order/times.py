"""A query about another time gets what belongs to that time first."""

from graphmem.search.candidates import Candidates
from graphmem.search.episode_features import named_speakers
from graphmem.search.scored import Table
from graphmem.search.scoring import ANSWER_SCORE
from graphmem.search.timeliness import asked_time, held_then, said_in, tells_of
from graphmem.text.dates import Period
from graphmem.text.words import stems

# What a memory gains, as a share of its score, for having held at the time asked about.
_HELD_THEN = 0.6


def only_time(candidates: Candidates) -> Period | None:
    """The query's period, if it asks for nothing else but perhaps a speaker."""
    query = candidates.query
    return (
        query.period if query.period and query.topic <= stems(" ".join(named_speakers(candidates))) else None
    )


def prefer_the_time_asked(table: Table) -> None:
    candidates = table.candidates
    if period := only_time(candidates):
        _lift_the_period(table, period)
        if not candidates.query.topic:
            return
    span, pivot = asked_time(candidates, table.facts.values())
    # The value before Graz is as relevant as Graz, which has the query's words.
    pivots = {pivot.memory.slot: pivot.total} if pivot else {}
    for fact in table.facts.values():
        # A note holds from when it is said until it is ended, which says little of the time that it is about.
        if held_then(candidates, fact.memory, span) and not (candidates.query.period and fact.memory.is_note):
            relevance = max(fact.total, pivots.get(fact.memory.slot, 0.0))
            fact.add("time", relevance * (1 + _HELD_THEN) - fact.total)
    for episode in table.episodes.values() if candidates.query.asks_history and not span else ():
        episode.add("time", _HELD_THEN * episode.total * episode.outdated)


def _lift_the_period(table: Table, period: Period) -> None:
    """What was said then goes before what tells of that time. For plans it is the other way round."""
    step, ahead = max(table.top, ANSWER_SCORE), table.candidates.query.looks_ahead
    for row in table.rows:
        said = said_in(period, row.memory)
        tells = (ahead or not said) and tells_of(period, row.memory)
        row.add("time", step * (2 if (tells if ahead else said) else said or tells))
