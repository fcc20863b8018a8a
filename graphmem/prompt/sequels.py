"""Later messages that resemble a hit. Where the reader missed a change, one of them often tells of it.

They join a prompt as further hits. Nothing says that they change anything.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from graphmem.embedding.checked import Array
from graphmem.inputs import OPEN
from graphmem.prompt import spans
from graphmem.prompt.quotes import Quote
from graphmem.prompt.sources import BRIEF, Sources
from graphmem.search.candidates import PAUSE
from graphmem.search.query import Query
from graphmem.store import memories
from graphmem.store.fallback import read_with_fallback
from graphmem.store.space import View

# How many each index gives for a seed, and how many it keeps.
_FETCHED, _KEPT = 8, 8
# What having all of the seed's words adds to a cosine.
_WORDS = 1.0


def sequels(sources: Sources, seeds: Sequence[Quote], others: Sequence[Quote]) -> dict[Quote, list[Quote]]:
    """For quotes of episodes, best first. They are of the `others`, or what the indexes add to those."""
    if not seeds:
        return {}
    view = sources.view
    queries = {seed.memory.id: Query.read(seed.text, view.now) for seed in seeds}
    shares = _fetched(sources, queries)
    known = {each.memory.id: each for each in (*others, *seeds)}
    sources.read(episodes=(id for each in shares.values() for id in each if id not in known))
    said = {id: sources.episodes[id] for each in shares.values() for id in each if id in sources.episodes}
    times = {id: each.at for id, each in said.items()} | {id: each.order[0] for id, each in known.items()}
    vectors = _centred(view, times)

    def later(seed: str) -> list[Quote]:
        likeness = {
            id: float(vector @ vectors[seed]) + _WORDS * shares[seed].get(id, 0.0)
            for id, vector in vectors.items()
            if times[id] - times[seed] > PAUSE
        }
        words = queries[seed].weighty_words
        return [
            known.get(id)
            or Quote.of(sources.namespace, said[id], spans.matching(said[id].text, words, BRIEF))
            for id in sorted(likeness, key=lambda id: (-likeness[id], id))[:_KEPT]
        ]

    return {seed: later(seed.memory.id) for seed in seeds if seed.memory.id in shares.keys() & vectors}


def _fetched(sources: Sources, queries: Mapping[str, Query]) -> dict[str, dict[str, float]]:
    """By seed, the later episodes that an index finds, each with its share of the seed's words."""
    space, selection = sources.view.space, sources.selection
    rows = read_with_fallback(
        space.runtime.connection,
        "prompt/sequels",
        space=space.key,
        asked={"seeds": [{"id": id, "words": query.lucene(space.key)} for id, query in queries.items()]},
        said_by=selection.as_of or OPEN,
        archived=selection.archived,
        limit=_FETCHED,
    )[0]["seeds"]
    return {row["id"]: dict.fromkeys(row["by_meaning"], 0.0) | dict(row["by_words"]) for row in rows}


def _centred(view: View, ids: Iterable[str]) -> dict[str, Array]:
    """Unit vectors, less what they all share. With that, a bland message would resemble every other."""
    found = memories.read_embeddings(view, ids)
    mean = np.mean([*found.values(), view.space.runtime.encoder.background], axis=0)
    return {id: (vector - mean) / (np.linalg.norm(vector - mean) or 1.0) for id, vector in found.items()}
