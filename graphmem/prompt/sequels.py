"""Later messages that resemble a hit. Where the reader missed a change, one of them often tells of it.

They join a prompt as further hits. Nothing says that they change anything.
"""

from collections.abc import Sequence
from statistics import pstdev

from graphmem.inputs import OPEN
from graphmem.prompt import spans
from graphmem.prompt.quotes import Quote
from graphmem.prompt.sources import BRIEF, Sources
from graphmem.search.query import Query
from graphmem.store.fallback import read_with_fallback

# How many each index gives, and how many of those are kept.
_FETCHED, _KEPT = 10, 3
# Having all of the seed's words is worth so many standard deviations of similarity.
_WORDS = 10
# An episode's id, its similarity to the seed, and its share of the seed's words.
Match = tuple[str, float, float]


def sequels(sources: Sources, seeds: Sequence[Quote]) -> dict[Quote, list[Quote]]:
    """For quotes of episodes, best first."""
    if not seeds:
        return {}
    view, selection = sources.view, sources.selection
    queries = {seed.memory.id: Query.read(seed.text, view.now) for seed in seeds}
    rows = read_with_fallback(
        view.space.runtime.connection,
        "prompt/sequels",
        space=view.space.key,
        asked={"seeds": [{"id": id, "words": query.lucene(view.space.key)} for id, query in queries.items()]},
        said_by=selection.as_of or OPEN,
        archived=selection.archived,
        limit=_FETCHED,
    )[0]["seeds"]
    ranked = {row["id"]: _fused(row["by_meaning"], row["by_words"]) for row in rows}
    count = None if selection.filter or selection.known_at else _KEPT
    sources.read(episodes=(id for ids in ranked.values() for id in ids[:count]))
    found = {}
    for seed in seeds:
        wanted = queries[seed.memory.id].weighty_words
        episodes = [sources.episodes[id] for id in ranked.get(seed.memory.id, ()) if id in sources.episodes]
        found[seed] = [
            Quote.of(sources.namespace, each, spans.matching(each.text, wanted, BRIEF))
            for each in episodes[:_KEPT]
        ]
    return found


def _fused(by_meaning: Sequence[Match], by_words: Sequence[Match]) -> list[str]:
    """Similarities count by their spread, which differs from one embedder to another."""
    found = {id: (similarity, share) for id, similarity, share in (*by_meaning, *by_words)}
    spread = pstdev([similarity for similarity, _ in found.values()] or [0]) or 1
    return sorted(found, key=lambda id: -found[id][0] / spread - _WORDS * found[id][1])
