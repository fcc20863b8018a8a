"""A search: candidates, their neighbourhood, one ranking, hits."""

from collections.abc import Sequence

from graphmem.core.records import StoredFact
from graphmem.core.results import Hit
from graphmem.retrieval import hits, rewinding
from graphmem.retrieval.candidates import Candidate, EpisodeCandidate, FactCandidate
from graphmem.retrieval.gathering import NARROW, Breadth, Gatherer
from graphmem.retrieval.query import Query
from graphmem.retrieval.ranking import Ranker
from graphmem.retrieval.request import Request
from graphmem.retrieval.scores import ScoredFact, best
from graphmem.store.space import Space
from graphmem.store.views import View

# Each try that comes up short is followed by one this much wider.
_WIDER = 6
# How many of the best facts bring their sources.
_SOURCED = 5


def search(space: Space, request: Request) -> tuple[View, list[Hit]]:
    """The index is asked twice at most. If a filter still leaves too little, the namespace is scanned."""
    run = Search(space, request)
    breadth = Breadth.of(request.top_k)
    found = run.by_index(breadth) if not request.filtered else []
    if request.filtered or run.starved(found):
        breadth = breadth.widened(_WIDER)
        found = run.by_index(breadth)
    limit = Breadth.of(request.top_k).episodes
    while run.starved(found):
        found = run.by_scan(limit)
        limit *= _WIDER
    return run.gatherer.view, found


class Search:
    """The tries of one search, each of which adds to its pool."""

    def __init__(self, space: Space, request: Request) -> None:
        self.request, self._now = request, space.now()
        self._query = Query.read(request.query, request.selection.as_of or self._now)
        self.gatherer = Gatherer(space, request, self._query, self._now)
        self._known: dict[str, StoredFact] = {}
        # Candidates that turned out to be erased, or to lack the confidence asked for.
        self._refused: set[str] = set()
        # By kind, whether the namespace may hold more than the pool.
        self._more = {"fact": True, "episode": True}

    def by_index(self, breadth: Breadth) -> list[Hit]:
        self._more["fact"] = self.gatherer.facts(breadth)
        facts = self.scored_facts()
        sources = [id for scored in best(facts, _SOURCED) for id in scored.memory.episode_ids]
        self._more["episode"] = self.gatherer.episodes(breadth, sources)
        self._complete_episodes()
        return self.hits(facts)

    def by_scan(self, limit: int) -> list[Hit]:
        gatherer = self.gatherer
        facts = gatherer.scan_facts(limit) if self._wants("fact") else []
        episodes = gatherer.scan_episodes(limit) if self._wants("episode") else []
        self._more = {"fact": len(facts) == limit, "episode": len(episodes) == limit}
        gatherer.facts(NARROW, facts)
        gatherer.episodes(NARROW, episodes)
        self._complete_episodes()
        return self.hits(self.scored_facts())

    def among(self, facts: Sequence[str], episodes: Sequence[str]) -> list[Hit]:
        """Hits for these memories and no others."""
        pool = self.gatherer.pool
        self.gatherer.facts(NARROW, facts)
        self.gatherer.episodes(NARROW, episodes)
        pool.facts = {id: pool.facts[id] for id in facts if id in pool.facts}
        pool.episodes = {id: pool.episodes[id] for id in episodes if id in pool.episodes}
        return self.hits(self.scored_facts())

    def starved(self, found: Sequence[Hit]) -> bool:
        """Whether more can be had, and there are too few hits, or too few of a kind to know its best."""
        pool, top_k = self.gatherer.pool, self.request.top_k
        sizes = {"fact": len(pool.facts), "episode": len(pool.episodes)}
        return any(self._wants(kind) and min(len(found), size) < top_k for kind, size in sizes.items())

    def scored_facts(self) -> dict[str, ScoredFact]:
        if self.request.selection.known_at:
            self._known = rewinding.rewind_facts(
                self.gatherer.view, self.gatherer.pool, self.request.selection
            )
        return self._ranker().facts(self.gatherer.pool)

    def hits(self, facts: dict[str, ScoredFact]) -> list[Hit]:
        request, gatherer = self.request, self.gatherer
        wanted = {"fact": FactCandidate, "episode": EpisodeCandidate, None: Candidate}[request.kind]
        ranked = [
            each for each in self._ranker().rank(gatherer.pool, facts) if isinstance(each.memory, wanted)
        ]
        count = request.top_k
        while True:
            chosen = hits.distinct([each for each in ranked if each.memory.id not in self._refused], count)
            found = hits.load(gatherer.view, request, chosen, self._known)
            if len(found) == len(chosen) or len(found) >= request.top_k:
                return found[: request.top_k]
            self._refused |= {each.memory.id for each in chosen} - {hit.id for hit in found}
            count *= 2

    def _ranker(self) -> Ranker:
        request, now = self.request, self._now.timestamp()
        moment = request.selection.as_of.timestamp() if request.selection.as_of else now
        rules = self.gatherer.view.rules
        return Ranker(self._query, rules, request.weights, now, moment, request.selection.history)

    def _wants(self, kind: str) -> bool:
        return self._more[kind] and self.request.kind in (kind, None)

    def _complete_episodes(self) -> None:
        if self.request.kind != "fact":
            self.gatherer.replacements()
        if self.request.selection.known_at:
            rewinding.rewind_episodes(self.gatherer.view, self.gatherer.pool, self.request.selection)
