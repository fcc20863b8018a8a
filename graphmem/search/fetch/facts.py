"""Fetching the facts among a search's candidates. The namespace's settings arrive with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any, NamedTuple

from graphmem.core.identity import entity_key
from graphmem.errors import ServerError
from graphmem.inputs import OPEN
from graphmem.search import filtering
from graphmem.search.candidates import Candidates, FactCandidate
from graphmem.search.fetch import indexes
from graphmem.search.fetch.indexes import BY_ID, Breadth
from graphmem.search.parse import Search
from graphmem.search.query import Query
from graphmem.search.walk import HOPS
from graphmem.store.connection import Row
from graphmem.store.header import Header
from graphmem.store.space import View
from graphmem.text.periods import DAWN
from graphmem.text.words import stems

# An entity with more facts than this is a hub. The walk goes on from it only by facts that match the query.
_HUB = 32
_PER_HOP = 24
# From this many facts in the database, the vector index is searched more thoroughly.
LARGE_INDEX = 250_000

# The parameters of search/facts that say when a fact must hold.
Window = dict[str, Any]


class FetchedFacts(NamedTuple):
    view: View
    candidates: Candidates
    # Whether the namespace may hold more.
    more: bool


def fetch(search: Search, breadth: Breadth, ids: Sequence[str] = ()) -> FetchedFacts:
    window = _queried_window(search) if breadth is not BY_ID else None
    if window is None:
        return _in_window(search, _selected_window(search), breadth, ids)
    fetched = _in_window(search, window, breadth, ids)
    others = fetched.candidates.facts
    selected = _selected_among(search, others, window, breadth)
    if selected is None:
        fetched = _in_window(search, _selected_window(search), breadth, ids)
        selected = fetched.candidates.facts
    facts = {id: selected.get(id) or replace(fact, selected=False) for id, fact in others.items()}
    return fetched._replace(candidates=replace(fetched.candidates, facts={**facts, **selected}))


def scan(search: Search, view: View, limit: int) -> tuple[list[str], bool]:
    """The nearest that pass the filter, and whether the namespace may hold more."""
    filter, known_at = search.request.selection.filter, search.request.selection.known_at
    parameters = indexes.shared_parameters(search) | _selected_window(search)
    (row,) = view.run(
        "search/scan_facts", limit=limit, known_at=known_at or OPEN, needs=filter.needs, **parameters
    )
    ids: list[str] = row["ids"]
    if filter.has_operators:
        passing = filtering.passing_facts(view, filter, dict.fromkeys(ids, ()), known_at)
        return [id for id in ids if id in passing], len(ids) == limit
    return ids, len(ids) == limit


def _selected_window(search: Search) -> Window:
    selection = search.request.selection
    if selection.known_at:
        # Intervals and evidence have changed since, so today's say nothing of what was known then.
        return {"begun_by": OPEN, "ends_after": DAWN, "confidence": 0.0}
    return {"begun_by": selection.begun_by(search.now), "ends_after": selection.holds_at(search.now) or DAWN}


def _queried_window(search: Search) -> Window | None:
    """That of a query which speaks of another time than the caller's."""
    query, selection = search.query, search.request.selection
    if selection.as_of:
        return None
    # History fades into the archive, and a question about it sees there as `as_of` does.
    archived = selection.archived or query.asks_history
    if query.period:
        start, end = query.period.start.astimezone(UTC), query.period.end.astimezone(UTC)
        # With nothing else to go by, what began then is wanted, and not all that held then.
        begun_from = DAWN if query.topic else start
        return {"begun_from": begun_from, "begun_by": end, "ends_after": start, "archived": archived}
    if query.asks_history or ((query.past_tense or query.pivot) and not selection.history):
        return {"begun_by": search.now, "ends_after": DAWN, "archived": archived}
    return None


def _selected_among(
    search: Search, facts: Mapping[str, FactCandidate], window: Window, breadth: Breadth
) -> Mapping[str, FactCandidate] | None:
    """If the window only adds ended facts to the caller's, and few came, one fetch serves both."""
    selection = search.request.selection
    only_adds_ended = {"begun_by": search.now, "ends_after": DAWN, "archived": selection.archived}
    if window != only_adds_ended or selection.history or selection.filter:
        return None
    holding = {id: fact for id, fact in facts.items() if fact.end > search.now.timestamp()}
    # The ended ones took at most half of the places, so the nearer half of a second fetch is here already.
    return holding if 2 * (len(facts) - len(holding)) <= breadth.facts else None


def _in_window(search: Search, window: Window, breadth: Breadth, ids: Sequence[str]) -> FetchedFacts:
    space, selection = search.space, search.request.selection
    row = _row(search, window, breadth, ids)
    view = View(space, space.runtime.connection.read, Header.of(row))
    view.require_model()
    rows = row["facts"]
    if selection.filter:
        tags = {each["id"]: each["tags"] for each in rows}
        passing = filtering.passing_facts(view, selection.filter, tags, selection.known_at)
        rows = [each for each in rows if each["id"] in passing]
    named, aliases = _named(search.query, row["named"])
    policy = view.rules.policy
    candidates = Candidates(
        namespace=space.name,
        query=search.query,
        rules=view.rules,
        moment=search.moment.timestamp(),
        history=selection.history,
        named=named,
        aliases=aliases,
        facts={each["id"]: FactCandidate(**indexes.candidate_fields(search, policy, each)) for each in rows},
    )
    return FetchedFacts(view, candidates, row["reached"] >= breadth.facts)


def _row(search: Search, window: Window, breadth: Breadth, ids: Sequence[str]) -> Row:
    query = search.query
    try:
        return indexes.begin(
            search,
            "search/facts",
            breadth,
            ids,
            {"keys": list(query.names)},
            **window,
            nearest=breadth.facts,
            hops=min(HOPS, query.relations + 1) if breadth.worded else 0,
            hub=_HUB,
            large=LARGE_INDEX,
            per_hop=_PER_HOP,
        )()
    except ServerError:
        # Vectors of another size fail in the statement that would have told us of the other model.
        search.space.view().require_model()
        raise


def _named(
    query: Query, entities: Iterable[Row]
) -> tuple[dict[str, tuple[int, int]], dict[str, frozenset[str]]]:
    """`named` and `aliases` of `Candidates`. A name inside a longer one is not meant: York in "New York"."""
    places: dict[str, tuple[int, int]] = {}
    aliases: dict[str, frozenset[str]] = {}
    for entity in entities:
        name = entity["name"]
        for key in filter(query.names.__contains__, map(entity_key, (name, *(entity["aliases"] or ())))):
            places[entity["id"]] = query.names[key]
            if key != entity_key(name):
                aliases |= dict.fromkeys(stems(key) & query.terms.keys(), stems(name))
    named = {
        id: (start, end)
        for id, (start, end) in places.items()
        if not end or not any(a <= start and end <= b and b - a > end - start for a, b in places.values())
    }
    return named, aliases
