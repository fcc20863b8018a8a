"""A search: parse the query, fetch candidates, score them, and order them."""

from collections.abc import Sequence
from dataclasses import dataclass
from reprlib import repr as brief

from graphmem import inputs
from graphmem.core.results import Hit
from graphmem.errors import InvalidInputError
from graphmem.search import filtering, reranking
from graphmem.search.fetch.tries import Fetched, fetch
from graphmem.search.hits import Loader
from graphmem.search.order.rules import order
from graphmem.search.order.times import only_time
from graphmem.search.parse import parse
from graphmem.search.request import Request
from graphmem.search.reranking import RERANKED, Reranker
from graphmem.search.scored import Table
from graphmem.search.scoring import fitted, score
from graphmem.store.space import Space, View

_OTHER_NAMESPACES = 20


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    # Each namespace as the search saw it, in the order given.
    views: list[View]


def find(spaces: Sequence[Space], request: Request) -> Found:
    """Each namespace has candidates of its own, so no walk crosses between them. Scores share one scale."""
    vector = spaces[0].runtime.encoder.query(request.query)
    tries = [fetch(parse(space, request, vector)) for space in spaces]
    fetched, loader = [next(each) for each in tries], Loader(request)
    count = max(request.top_k, RERANKED) if request.reranker else request.top_k
    while True:
        tables = _scored(fetched)
        found = loader.first(order(tables, fitted()), count, fetched)
        short = [place for place, each in enumerate(fetched) if each.is_short(len(found), request.top_k)]
        if not short:
            break
        for place in short:
            fetched[place] = next(tries[place])
    views = [each.view for each in fetched]
    filtering.require_understood(views, request.selection.filter)
    if request.reranker and found and _helps(request.reranker, tables[0]):
        opinion = reranking.opinion(request.reranker, fitted(), tables[0].candidates.query, found[:RERANKED])
        found = loader.first(order(tables, fitted(), opinion), request.top_k, fetched)
    return Found([hit for _, hit in found[: request.top_k] if hit.score >= request.min_score], views)


def _scored(fetched: Sequence[Fetched]) -> list[Table]:
    return [
        score(own.candidates, fitted(), [each.candidates for each in fetched if each is not own])
        for own in fetched
    ]


def _helps(reranker: Reranker, table: Table) -> bool:
    """A query that names only a time is answered by dates, which a reranker does not see."""
    return not only_time(table.candidates) and reranking.can_read(reranker, table.candidates.query)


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
