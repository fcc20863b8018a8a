"""One ranking over a pool of facts and episodes. Nothing here does I/O."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphmem.retrieval import episode_signals, fact_signals
from graphmem.retrieval.candidates import Pool
from graphmem.retrieval.episode_signals import episode_of
from graphmem.retrieval.fact_signals import fact_of, overlaps
from graphmem.retrieval.matching import best, match_episodes, match_facts
from graphmem.retrieval.query import Query
from graphmem.retrieval.scores import Scored, Weights
from graphmem.settings import Rules

# What is left of the score of something that is no longer so.
_OUTDATED = 0.7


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

    def facts(self, pool: Pool) -> dict[str, Scored]:
        """Each fact's relevance. An ended one is left out unless the caller or the query asks for it."""
        query, vocabulary = self.query, self.rules.vocabulary
        facts, terms = match_facts(query, pool, vocabulary, self.weights)
        self._note_strength(facts)
        span, pivot = fact_signals.asked_time(query, pool, facts)
        timely, stale = {}, {}
        for id, scored in facts.items():
            fact = fact_of(scored)
            scored.outdated = fact.end <= self.moment
            holds = fact.start <= self.moment < fact.end
            if overlaps(fact, span) if span else query.asks_history and scored.outdated:
                timely[id] = scored
            elif id in pool.unasked and not scored.outdated:
                continue
            elif holds or (query.past_tense and not span and not fact.superseded):
                timely[id] = scored
            elif self.history or (fact.object_id in pool.named and (query.past_tense or query.asks_history)):
                stale[id] = scored
        fact_signals.add_graph(pool, timely, terms, vocabulary, self.weights, self._say)
        fact_signals.add_time(query, timely, span, pivot, self.weights)
        return timely | stale

    def rank(self, pool: Pool, facts: dict[str, Scored]) -> list[Scored]:
        """Best first. `facts` is what `facts` gave, and is scored further in place."""
        speakers = episode_signals.named_speakers(self.query, pool)
        episodes, _ = match_episodes(self.query, pool, speakers, self.weights)
        self._note_strength(episodes)
        episode_signals.add_neighbours(episodes, self.weights)
        episode_signals.add_priors(self.query, episodes, speakers, self.weights)
        for scored in episodes.values():
            scored.outdated = episode_of(scored).outdated
        everything = facts | episodes
        for scored in everything.values():
            scored.add("strength", -scored.total * self._say * (1 - scored.strength))
        return best(everything)

    @property
    def _say(self) -> float:
        return self.weights.strength * self.rules.policy.strength_weight

    def _note_strength(self, memories: Mapping[str, Scored]) -> None:
        for scored in memories.values():
            scored.strength = scored.memory.strength(self.rules.policy, self.now)
