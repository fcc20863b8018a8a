"""One ranking over a pool of facts and episodes. Nothing here does I/O."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphmem.core.settings import Rules
from graphmem.search import chance, episode_signals, fact_signals, sets, statements
from graphmem.search.candidates import FactCandidate, Pool
from graphmem.search.fact_signals import Span, overlaps
from graphmem.search.matching import match_episodes, match_facts
from graphmem.search.query import Query
from graphmem.search.recency import add_recency, wish_for_latest
from graphmem.search.scores import AnyScored, ScoredFact, Weights, best

# A fact that has been replaced has ended, so among those that hold the later is only a little likelier.
_FACT_RECENCY = 0.25


@dataclass(frozen=True, slots=True)
class Ranker:
    query: Query
    rules: Rules
    weights: Weights
    now: float
    # The time at which facts must hold: `as_of`, or now.
    moment: float
    # The caller asked for ended facts, whatever the query says.
    history: bool

    def facts(self, pool: Pool) -> dict[str, ScoredFact]:
        """Each fact's relevance. An ended one is left out unless the caller or the query asks for it."""
        query, vocabulary = self.query, self.rules.vocabulary
        facts, terms = match_facts(query, pool, vocabulary, self.weights)
        self._note_strength(facts)
        span, pivot = fact_signals.asked_time(query, pool, facts)
        for scored in facts.values():
            scored.outdated = scored.memory.end <= self.moment
        timely = {id: scored for id, scored in facts.items() if self._timely(pool, scored.memory, span)}
        stale = {id: scored for id, scored in facts.items() if self._wanted_anyway(pool, scored.memory)}
        fact_signals.add_graph(pool, timely, terms, vocabulary, self.weights, self._say)
        fact_signals.add_time(query, timely, span, pivot, self.weights)
        if not (span or query.asks_history):
            add_recency(
                timely, terms, self.weights.recency * wish_for_latest(query, self.moment) * _FACT_RECENCY
            )
        return stale | timely

    def rank(self, pool: Pool, facts: dict[str, ScoredFact]) -> list[AnyScored]:
        """Best first. `facts` is what `facts` gave, and is scored further in place."""
        query, weights = self.query, self.weights
        speakers = episode_signals.named_speakers(query, pool)
        episodes, terms = match_episodes(query, pool, speakers, weights)
        self._note_strength(episodes)
        for scored in episodes.values():
            scored.outdated = scored.memory.outdated
        episode_signals.add_neighbours(episodes, terms, weights)
        statements.share(pool, facts, episodes, weights)
        episode_signals.add_priors(query, pool, episodes, speakers, weights)
        add_recency(episodes, terms, weights.recency * wish_for_latest(query, self.moment))
        everything: dict[str, AnyScored] = {**facts, **episodes}
        chance.discount(query, everything.values(), weights.chance)
        for scored in everything.values():
            scored.add("reranker", weights.reranker * scored.total * pool.merits.get(scored.memory.id, 0.0))
            scored.add("strength", -scored.total * self._say * (1 - scored.strength))
        sets.lift_members(query, pool, facts, everything)
        if not (query.asks_history or query.pivot):
            statements.put_replacements_first(pool, facts, episodes)
        statements.put_originals_first(episodes, everything)
        return best(everything)

    def _timely(self, pool: Pool, fact: FactCandidate, span: Span | None) -> bool:
        """Whether it holds now, or at the time that the query asks about. The walk follows only these."""
        ended = fact.end <= self.moment
        if fact.retracted:
            return False
        if overlaps(fact, span) if span else ended and self.query.asks_history:
            return True
        if ended:
            # "Where did I travel?" asks for what is over, though not for what has been replaced.
            return self.query.past_tense and not span and not fact.superseded
        return fact.start <= self.moment and fact.id not in pool.unasked

    def _wanted_anyway(self, pool: Pool, fact: FactCandidate) -> bool:
        """The caller asked for history, or the query names an old value: "When did I live in Porto?" """
        if self.history:
            return True
        named = fact.object_id in pool.named and (self.query.past_tense or self.query.asks_history)
        return named and fact.end <= self.moment and not fact.retracted

    @property
    def _say(self) -> float:
        return self.weights.strength * self.rules.policy.strength_weight

    def _note_strength(self, memories: Mapping[str, AnyScored]) -> None:
        for scored in memories.values():
            scored.strength = scored.memory.strength(self.rules.policy, self.now)
