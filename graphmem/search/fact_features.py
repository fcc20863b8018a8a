"""Which facts take part in a search, and their features: the walk over them, and their sources."""

from collections.abc import Mapping, Sequence

from graphmem.search.candidates import Candidates, FactCandidate
from graphmem.search.matching import WHOLE_NAMES, match_facts, words_beyond
from graphmem.search.scored import ScoredFact, Table
from graphmem.search.timeliness import Span, add_timeliness, asked_time, held_then
from graphmem.search.walk import WalkedEdge, neighbourhood, pagerank

# The best matches are where the walk starts when the query names nothing, and a lesser start when it does.
_ANCHORS, _ANCHOR_SHARE = 3, 0.1
# A fact at half the best one's relevance is followed a quarter as often.
_SELECTIVITY = 2
# Flow halves at every fork, and a fact three forks away may still be the answer.
_FLOW_POWER = 0.4
# A start at nine tenths of the best one's relevance gets half its share.
_FOCUS = 6
# Strength has this many times its usual say in the walk. There it only chooses between ways.
_WALK_SAY = 7


def describe_facts(candidates: Candidates, others: Sequence[Candidates]) -> dict[str, ScoredFact]:
    """An ended fact is left out unless the caller or the query asks for it."""
    matched = match_facts(candidates, others)
    span, _ = asked_time(candidates, matched.values())
    timely = {id: row for id, row in matched.items() if _is_timely(candidates, row.memory, span)}
    facts = {id: row for id, row in matched.items() if id in timely or _wanted_anyway(candidates, row.memory)}
    for row in facts.values():
        row.outdated = row.memory.end <= candidates.moment
        row.features["note" if row.memory.is_note else "fact"] = 1.0
        row.features["instruction"] = row.memory.category == "instruction"
    add_timeliness(candidates.query, facts.values())
    _add_walk(candidates, timely)
    return facts


def add_sources(table: Table) -> None:
    """A fact is also found by the words that it was said in. Of a message's facts, only the best is.

    If a nearer one takes no part, as when it has ended, the message was found for that one and none gains.
    """
    for episode in table.episodes.values():
        stated = episode.memory.stated
        row = max(
            (table.facts[each.id] for each in stated if each.id in table.facts),
            key=lambda each: each.own,
            default=None,
        )
        absent = (each.similarity for each in stated if each.id not in table.facts)
        if row and row.own >= max(absent, default=0.0):
            row.features["source"] = max(row.features.get("source", 0.0), episode.own - row.own)


def _is_timely(candidates: Candidates, fact: FactCandidate, span: Span | None) -> bool:
    """Whether it holds now, or at the time that the query asks about. The walk follows only these."""
    if fact.retracted:
        return False
    if held_then(candidates, fact, span):
        return True
    if fact.end <= candidates.moment:
        # "Where did I travel?" asks for what is over, though not for what has been replaced.
        return candidates.query.past_tense and not span and not fact.superseded
    return fact.start <= candidates.moment and fact.selected


def _wanted_anyway(candidates: Candidates, fact: FactCandidate) -> bool:
    """The caller asked for history, or the query names an old value: "When did I live in Porto?" """
    query = candidates.query
    named = fact.object_id in candidates.named and (query.past_tense or query.asks_history)
    return candidates.history or (named and fact.end <= candidates.moment and not fact.retracted)


def _add_walk(candidates: Candidates, facts: Mapping[str, ScoredFact]) -> None:
    top = max((row.own for row in facts.values()), default=0.0)
    if not top:
        return
    vocabulary, say = (
        candidates.rules.vocabulary,
        min(1.0, _WALK_SAY * candidates.rules.policy.strength_weight),
    )
    predicates = {row.memory.predicate for row in facts.values()}
    symmetric = {name for name in predicates if vocabulary.rule(name).symmetric}
    links = [
        WalkedEdge(
            id,
            row.memory.subject_id,
            row.memory.object_id,
            (0.02 + (row.own / top) ** _SELECTIVITY) * (1 - say + say * row.memory.strength),
            row.memory.predicate in symmetric,
        )
        for id, row in facts.items()
    ]
    visits = pagerank(neighbourhood(links), _restart(candidates, facts))
    most = max((visit.flow for visit in visits.values()), default=0.0)
    for id, visit in visits.items() if most else ():
        row, way = facts[id], [facts[each] for each in visit.before]
        reach = (visit.flow / most) ** _FLOW_POWER
        row.features["flow"] = top * reach
        if way:
            matched = {term: share for step in way for term, share in step.matched.items()}
            row.features["onward_flow"] = top * reach * (1 - sum(matched.values()))
            # Where the way has all that this fact has of the query, the question has ended before it.
            if row.matched.keys() - matched.keys():
                row.features["words_on_the_way"] = words_beyond(row, way) * reach
            row.path = [step.memory.text for step in (*way, row)]


def _restart(candidates: Candidates, facts: Mapping[str, ScoredFact]) -> dict[str, float]:
    """A name counts by the relevance of its best fact, so one that is only a common word fades."""

    def relevance(row: ScoredFact) -> float:
        return row.own * (1 + WHOLE_NAMES * row.whole_names)

    leading = sorted(facts.values(), key=lambda row: (-relevance(row), -row.memory.said_at, row.memory.id))
    top = relevance(leading[0])
    shares: dict[str, float] = {}
    for row in leading:
        for entity in (row.memory.subject_id, row.memory.object_id):
            if entity in candidates.named and entity not in shares:
                shares[entity] = (relevance(row) / top) ** _FOCUS
    for row in leading[:_ANCHORS]:
        shares.setdefault(row.memory.subject_id, _ANCHOR_SHARE * (relevance(row) / top) ** _FOCUS)
    whole = sum(shares.values())
    return {entity: share / whole for entity, share in shares.items()}
