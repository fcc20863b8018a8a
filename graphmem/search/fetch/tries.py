"""The tries of a search in one namespace. Each has all that the one before had, and more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from graphmem.core.records import StoredFact
from graphmem.search.candidates import Candidates
from graphmem.search.fetch import episodes, facts
from graphmem.search.fetch.indexes import BY_ID, Breadth
from graphmem.search.fetch.known_at import KnownAt
from graphmem.search.parse import Search
from graphmem.search.scoring import best_facts
from graphmem.store.space import View

# Each try that comes up short is followed by one this much wider.
_WIDER = 6
# How many of the best facts bring their sources.
_SOURCED = 5


@dataclass(frozen=True, slots=True)
class Fetched:
    view: View
    candidates: Candidates
    # With `known_at`, the facts as they were then.
    known: Mapping[str, StoredFact]
    # Whether the caller wants that kind, and the namespace may hold more of it.
    more_facts: bool = False
    more_episodes: bool = False

    def is_short(self, hits: int, wanted: int) -> bool:
        """Whether more can be had, and there are too few hits, or too few of a kind to know its best."""
        return (self.more_facts and min(hits, len(self.candidates.facts)) < wanted) or (
            self.more_episodes and min(hits, len(self.candidates.episodes)) < wanted
        )


def fetch(search: Search) -> Iterator[Fetched]:
    """The indexes are asked twice at most. If a filter still leaves too little, the namespace is scanned."""
    request, known_at = search.request, KnownAt(search.request.selection)
    fetched = _by_index(search, known_at, Breadth.of(request.top_k, _WIDER if request.filtered else 1), None)
    yield fetched
    if not request.filtered:
        yield (fetched := _by_index(search, known_at, Breadth.of(request.top_k, _WIDER), fetched.candidates))
    limit = Breadth.of(request.top_k).episodes
    while True:
        yield (fetched := _by_scan(search, known_at, limit, fetched))
        limit *= _WIDER


def fetch_ids(search: Search, fact_ids: Sequence[str], episode_ids: Sequence[str]) -> Fetched:
    """These memories and no others."""
    view, found, _ = facts.fetch(search, BY_ID, fact_ids)
    found = replace(found, facts={id: found.facts[id] for id in fact_ids if id in found.facts})
    return Fetched(view, episodes.with_ids(search, view, found, episode_ids), {})


def _by_index(search: Search, known_at: KnownAt, breadth: Breadth, earlier: Candidates | None) -> Fetched:
    kind = search.request.kind
    add_episodes = episodes.begin(search, breadth)
    view, found, more_facts = facts.fetch(search, breadth)
    found = known_at.with_facts_then(view, _joined(earlier, found))
    leading = best_facts(found, _SOURCED) if view.header.has_episodes else []
    found, more_episodes = add_episodes(view, found)
    found = episodes.with_related(search, view, found, (id for fact in leading for id in fact.episode_ids))
    found = known_at.with_episodes_then(view, found)
    return Fetched(
        view, found, known_at.facts, more_facts and kind != "episode", more_episodes and kind != "fact"
    )


def _by_scan(search: Search, known_at: KnownAt, limit: int, earlier: Fetched) -> Fetched:
    view = earlier.view
    fact_ids, more_facts = facts.scan(search, view, limit) if earlier.more_facts else ([], False)
    episode_ids, more_episodes = episodes.scan(search, view, limit) if earlier.more_episodes else ([], False)
    view, found, _ = facts.fetch(search, BY_ID, [id for id in fact_ids if id not in known_at.covered])
    found = known_at.with_facts_then(view, _joined(earlier.candidates, found))
    found = episodes.with_related(search, view, episodes.with_ids(search, view, found, episode_ids), ())
    return Fetched(view, known_at.with_episodes_then(view, found), known_at.facts, more_facts, more_episodes)


def _joined(earlier: Candidates | None, new: Candidates) -> Candidates:
    """`new` has no episodes yet."""
    if earlier is None:
        return new
    selected = {id: fact for id, fact in new.facts.items() if fact.selected}
    return replace(new, facts={**new.facts, **earlier.facts, **selected}, episodes=earlier.episodes)
