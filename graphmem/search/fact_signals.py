"""What a fact gains from its place in time and in the graph."""

from collections.abc import Mapping

from graphmem.core.vocabulary import Vocabulary
from graphmem.search.candidates import FactCandidate, Pool
from graphmem.search.matching import Terms
from graphmem.search.query import Query
from graphmem.search.scores import ScoredFact, Weights, best
from graphmem.search.walk import WalkedEdge, neighbourhood, pagerank

Span = tuple[float, float]
# The best matches are where the walk starts when the query names nothing, and a lesser start when it does.
_ANCHORS, _ANCHOR_SHARE = 3, 0.1
# A fact at half the best one's relevance is followed a quarter as often.
_SELECTIVITY = 2
# Flow halves at every fork, and a fact three forks away may still be the answer.
_FLOW_POWER = 0.4
# A start at nine tenths of the best one's relevance gets half its share.
_FOCUS = 6
# What each hop leaves of the words that the way to a fact has matched.
_CARRIED = 0.9
# Strength has this many times its usual say in the walk. There it only chooses between ways.
_WALK_SAY = 7
# For a query that names only a time: having been said, or having begun, then.
_NEWS_THEN = 1.2


def asked_time(
    query: Query, pool: Pool, facts: Mapping[str, ScoredFact]
) -> tuple[Span | None, ScoredFact | None]:
    """The time that the query names, and the fact that names it in "before Graz"."""
    if query.period:
        return (query.period.start.timestamp(), query.period.end.timestamp()), None
    if query.pivot:
        after, place = query.pivot
        for scored in best(facts):
            fact = scored.memory
            if pool.named.get(fact.object_id, (0, 0))[0] >= place:
                return ((fact.end, fact.end + 1) if after else (fact.start - 1, fact.start)), scored
    return None, None


def overlaps(fact: FactCandidate, span: Span) -> bool:
    return fact.start < span[1] and fact.end > span[0]


def add_time(
    query: Query,
    facts: Mapping[str, ScoredFact],
    span: Span | None,
    pivot: ScoredFact | None,
    weights: Weights,
) -> None:
    for scored in facts.values():
        fact = scored.memory
        if span and query.period and not query.topic:
            news = any(span[0] <= moment < span[1] for moment in (fact.said_at, fact.start))
            scored.add("time", bool(weights.time) * _NEWS_THEN * news)
        elif overlaps(fact, span) if span else query.asks_history and scored.outdated:
            # The value before Graz is as relevant as Graz, which has the query's words.
            beside = pivot and pivot.memory.slot == fact.slot
            relevance = max(scored.total, pivot.total) if pivot and beside else scored.total
            scored.add("time", bool(weights.time) * (relevance * (1 + weights.time) - scored.total))


def add_graph(
    pool: Pool,
    facts: Mapping[str, ScoredFact],
    terms: Terms,
    vocabulary: Vocabulary,
    weights: Weights,
    say: float,
) -> None:
    """A fact gains by the flow over it, and by the query's words that the way to it has matched."""
    top = max((scored.own for scored in facts.values()), default=0.0)
    if not top or not weights.graph:
        return
    say = min(1.0, _WALK_SAY * say)
    symmetric = {
        name for name in {each.memory.predicate for each in facts.values()} if vocabulary.rule(name).symmetric
    }
    links = [
        WalkedEdge(
            id,
            fact.subject_id,
            fact.object_id,
            (0.02 + (scored.own / top) ** _SELECTIVITY) * (1 - say + say * scored.strength),
            fact.predicate in symmetric,
        )
        for id, scored in facts.items()
        for fact in [scored.memory]
    ]
    visits = pagerank(neighbourhood(links), _restart(pool, facts))
    most = max((visit.flow for visit in visits.values()), default=0.0)
    for id, visit in visits.items() if most else ():
        scored, way = facts[id], [facts[each] for each in visit.before]
        reach = (visit.flow / most) ** _FLOW_POWER
        part = weights.graph * top * reach
        if way:
            carried = frozenset().union(*(step.matched for step in way)) - scored.matched
            part += weights.text * terms.covered(carried) * _CARRIED ** len(way) * reach
            scored.path = [step.memory.text for step in (*way, scored)]
        scored.add("graph", part)


def _restart(pool: Pool, facts: Mapping[str, ScoredFact]) -> dict[str, float]:
    """A name counts by the relevance of its best fact, so one that is only a common word fades."""
    leading = best(facts)
    top = leading[0].total
    shares: dict[str, float] = {}
    for scored in leading:
        for entity in (scored.memory.subject_id, scored.memory.object_id):
            if entity in pool.named and entity not in shares:
                shares[entity] = (scored.total / top) ** _FOCUS
    for scored in leading[:_ANCHORS]:
        shares.setdefault(scored.memory.subject_id, _ANCHOR_SHARE * (scored.total / top) ** _FOCUS)
    whole = sum(shares.values())
    return {entity: share / whole for entity, share in shares.items()}
