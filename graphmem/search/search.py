"""A search: candidates, their neighbourhood, one ranking, hits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta, timezone
from reprlib import repr as brief

from graphmem import inputs
from graphmem.core.records import StoredFact
from graphmem.core.results import Hit
from graphmem.embedding.checked import Array
from graphmem.errors import InvalidInputError
from graphmem.search import filtering, hits, reranking
from graphmem.search.asking import NARROW, Asking, Breadth
from graphmem.search.candidates import Candidate, EpisodeCandidate, FactCandidate, Pool
from graphmem.search.episode_gathering import EpisodeGatherer
from graphmem.search.fact_gathering import FactGatherer
from graphmem.search.query import Query
from graphmem.search.ranking import Ranker
from graphmem.search.request import Request
from graphmem.search.rewinding import Rewinder
from graphmem.search.scores import ScoredFact, best
from graphmem.store.space import Space
from graphmem.store.views import View

# Each try that comes up short is followed by one this much wider.
_WIDER = 6
# How many of the best facts bring their sources.
_SOURCED = 5
_OTHER_NAMESPACES = 20


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    # Each namespace as the search saw it, in the order given.
    views: list[View]


def with_others(space: Space, also: Sequence[str]) -> list[Space]:
    """The caller's namespace, and each other one once. Those are read under their own settings."""
    if isinstance(also, str) or not isinstance(also, Sequence | None):
        raise InvalidInputError(f"also must be a list of namespaces, such as ['team']; got {brief(also)}.")
    names = dict.fromkeys(inputs.string(name, "A namespace in also") for name in also or ())
    others = [Space(space.runtime, name) for name in names if name != space.name]
    if len(others) > _OTHER_NAMESPACES:
        raise InvalidInputError(f"also has {len(others)} namespaces; the limit is {_OTHER_NAMESPACES}.")
    for other in others:
        other.follow_stored_settings()
    return [space, *others]


def find(spaces: Sequence[Space], request: Request) -> Found:
    """Each namespace has a pool of its own, so no walk crosses between them. Scores share one scale."""
    reranker, vector = request.reranker, spaces[0].runtime.encoder.query(request.query)
    wide = replace(request, top_k=max(request.top_k, reranking.RERANKED)) if reranker else request
    runs = [Search(space, wide, vector) for space in spaces]
    found = [hit for run in runs for hit in run.until_enough()]
    views = [run.view for run in runs]
    filtering.require_understood(views, request.selection.filter)
    if len(runs) > 1:
        for run in runs:
            others = (other.pool for other in runs if other is not run)
            run.pool.elsewhere = [
                c for pool in others for c in (*pool.facts.values(), *pool.episodes.values())
            ]
        found = _ranked_together(runs)[: wide.top_k]
    if reranker:
        pools = {run.view.space.name: run.pool for run in runs}
        for hit, merit in zip(found, reranking.merits(reranker, request.query, found), strict=True):
            pools[hit.namespace].merits[hit.id] = merit
        found = _ranked_together(runs)
    return Found([hit for hit in found[: request.top_k] if hit.score >= request.min_score], views)


def _ranked_together(runs: Sequence["Search"]) -> list[Hit]:
    return sorted((hit for run in runs for hit in run.hits(run.scored_facts())), key=lambda hit: -hit.score)


def speakers_offset(space: Space) -> int:
    """Seconds east of UTC, where the namespace's latest message was said."""
    return space.runtime.connection.read("search/latest_offset", space=space.key)[0]["utc_offset"] or 0


class Search:
    """The tries of one search in one namespace, each of which adds to its pool."""

    def __init__(self, space: Space, request: Request, vector: Array | None = None) -> None:
        self.request, self._now = request, space.now()
        moment = request.selection.as_of or self._now
        self._query = Query.read(request.query, moment)
        # "Yesterday" is the speaker's.
        offset = speakers_offset(space) if self._query.period and moment.year > 1 else 0
        if offset:
            self._query = Query.read(request.query, moment.astimezone(timezone(timedelta(seconds=offset))))
        vector = space.runtime.encoder.query(request.query) if vector is None else vector
        self.pool = Pool(chance=float(vector @ space.runtime.encoder.background), utc_offset=offset)
        asking = Asking(space, request, self._query, self._now, vector)
        self._facts, self._episodes = FactGatherer(asking, self.pool), EpisodeGatherer(asking, self.pool)
        self._known: dict[str, StoredFact] = {}
        self._rewinder = Rewinder(request.selection)
        self._loader = hits.Loader(request, self._query)
        # Candidates that turned out to be erased, or to lack the confidence asked for.
        self._refused: set[str] = set()
        # By kind, whether the namespace may hold more than the pool.
        self._more = {"fact": True, "episode": True}

    @property
    def view(self) -> View:
        return self._facts.view

    def until_enough(self) -> list[Hit]:
        """The index is asked twice at most. If a filter still leaves too little, the namespace is scanned."""
        request = self.request
        breadth = Breadth.of(request.top_k)
        found = self.by_index(breadth) if not request.filtered else []
        if request.filtered or self.starved(found):
            found = self.by_index(breadth.widened(_WIDER))
        limit = breadth.episodes
        while self.starved(found):
            found = self.by_scan(limit)
            limit *= _WIDER
        return found

    def by_index(self, breadth: Breadth) -> list[Hit]:
        add_episodes = self._episodes.begin(breadth)
        self._more["fact"] = self._facts.fetch(breadth)
        facts = self.scored_facts()
        self._more["episode"] = add_episodes(self.view)
        self._complete_episodes(id for scored in best(facts, _SOURCED) for id in scored.memory.episode_ids)
        return self.hits(facts)

    def by_scan(self, limit: int) -> list[Hit]:
        facts, more_facts = self._facts.scan(limit) if self._wants("fact") else ([], False)
        episodes, more_episodes = (
            self._episodes.scan(self.view, limit) if self._wants("episode") else ([], False)
        )
        self._more = {"fact": more_facts, "episode": more_episodes}
        self._facts.fetch(NARROW, list(filter(self._rewinder.is_news, facts)))
        self._episodes.by_id(self.view, episodes)
        self._complete_episodes()
        return self.hits(self.scored_facts())

    def among(self, facts: Sequence[str], episodes: Sequence[str]) -> list[Hit]:
        """Hits for these memories and no others."""
        pool = self.pool
        self._facts.fetch(NARROW, facts)
        self._episodes.by_id(self.view, episodes)
        pool.facts = {id: pool.facts[id] for id in facts if id in pool.facts}
        pool.episodes = {id: pool.episodes[id] for id in episodes if id in pool.episodes}
        return self.hits(self.scored_facts())

    def starved(self, found: Sequence[Hit]) -> bool:
        """Whether more can be had, and there are too few hits, or too few of a kind to know its best."""
        pool, top_k = self.pool, self.request.top_k
        sizes = {"fact": len(pool.facts), "episode": len(pool.episodes)}
        return any(self._wants(kind) and min(len(found), size) < top_k for kind, size in sizes.items())

    def scored_facts(self) -> dict[str, ScoredFact]:
        if self.request.selection.known_at:
            self._known = self._rewinder.facts(self.view, self.pool)
        return self._ranker().facts(self.pool)

    def hits(self, facts: dict[str, ScoredFact]) -> list[Hit]:
        request = self.request
        wanted = {"fact": FactCandidate, "episode": EpisodeCandidate, None: Candidate}[request.kind]
        ranked = [each for each in self._ranker().rank(self.pool, facts) if isinstance(each.memory, wanted)]
        count = request.top_k
        while True:
            chosen = hits.distinct([each for each in ranked if each.memory.id not in self._refused], count)
            found = self._loader.load(self.view, chosen, self._known)
            if len(found) == len(chosen) or len(found) >= request.top_k:
                return found[: request.top_k]
            self._refused |= {each.memory.id for each in chosen} - {hit.id for hit in found}
            count *= 2

    def _ranker(self) -> Ranker:
        request, now = self.request, self._now.timestamp()
        moment = request.selection.as_of.timestamp() if request.selection.as_of else now
        rules = self.view.rules
        return Ranker(self._query, rules, request.weights, now, moment, request.selection.history)

    def _wants(self, kind: str) -> bool:
        return self._more[kind] and self.request.kind in (kind, None)

    def _complete_episodes(self, sources: Iterable[str] = ()) -> None:
        self._episodes.complete(self.view, sources)
        if self.request.selection.known_at:
            self._rewinder.episodes(self.view, self.pool)
