"""Personalised PageRank over the facts around what a query names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import networkx

HOPS = 4
# The chance that the walk goes on from an entity, and does not start again.
_DAMPING = 0.85
# A fact is about its subject, so it is followed from its object less readily.
_BACKWARD = 0.1
# Ways out of an entity that weigh less than this in all do not take the whole of its flow.
_WHOLE = 0.1
# What is too little to pass on.
_NEGLIGIBLE = 1e-3


class Link(NamedTuple):
    fact: str
    subject: str
    object: str
    # Its strength and its relevance together, from 0 to 1.
    weight: float
    symmetric: bool


@dataclass(slots=True)
class Visit:
    """How much of the walk crossed a fact, and the facts before it on the likeliest way there."""

    flow: float
    likeliest: float
    before: tuple[str, ...]


def neighbourhood(links: Iterable[Link]) -> "networkx.MultiDiGraph[str]":
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for link in links:
        graph.add_edge(link.subject, link.object, link.fact, weight=link.weight, symmetric=link.symmetric)
    return graph


def pagerank(graph: "networkx.MultiDiGraph[str]", restart: Mapping[str, float]) -> dict[str, Visit]:
    """The flow over each fact, from the first `HOPS` terms of PageRank's series.

    The walk never turns straight back. A hub divides what reaches it among all its facts, so it passes on
    little to each; and the weak facts of an entity with few do not make up a whole, so they lose the rest.
    """
    visits: dict[str, Visit] = {}
    arrived: dict[str, Visit] = {
        entity: Visit(share, share, ()) for entity, share in restart.items() if entity in graph
    }
    for _ in range(HOPS):
        onward: dict[str, Visit] = defaultdict(lambda: Visit(0.0, 0.0, ()))
        for entity, here in arrived.items():
            if here.flow < _NEGLIGIBLE:
                continue
            ways = [way for way in _ways(graph, entity) if way[1] not in here.before]
            whole = max(sum(weight for _, _, weight in ways), _WHOLE)
            for other, fact, weight in ways:
                flow = here.flow * weight / whole
                _join(visits.setdefault(fact, Visit(0.0, 0.0, ())), flow, here.before)
                _join(onward[other], flow * _DAMPING, (*here.before, fact))
        arrived = onward
    return visits


def _ways(graph: "networkx.MultiDiGraph[str]", entity: str) -> list[tuple[str, str, float]]:
    ways = [
        (other, fact, edge["weight"]) for _, other, fact, edge in graph.out_edges(entity, True, keys=True)
    ]
    for other, _, fact, edge in graph.in_edges(entity, True, keys=True):
        ways.append((other, fact, edge["weight"] * (1.0 if edge["symmetric"] else _BACKWARD)))
    return ways


def _join(visit: Visit, flow: float, before: tuple[str, ...]) -> None:
    visit.flow += flow
    if flow > visit.likeliest:
        visit.likeliest, visit.before = flow, before
