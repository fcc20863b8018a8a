"""Personalised PageRank over the facts around what a query names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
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
_NEGLIGIBLE = 4e-3


class WalkedEdge(NamedTuple):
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


def neighbourhood(links: Iterable[WalkedEdge]) -> "networkx.MultiDiGraph[str]":
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for link in links:
        graph.add_edge(link.subject, link.object, link.fact, weight=link.weight, symmetric=link.symmetric)
    return graph


def pagerank(graph: "networkx.MultiDiGraph[str]", restart: Mapping[str, float]) -> dict[str, Visit]:
    """The flow over each fact, from the first `HOPS` terms of PageRank's series.

    The walk does not cross a fact that it came by. A hub divides what reaches it among all its facts, so it
    passes on little to each.
    """
    visits: dict[str, Visit] = {}
    arrived = {entity: Visit(share, share, ()) for entity, share in restart.items() if entity in graph}
    ways_from = cache(partial(_ways, graph))
    for _ in range(HOPS):
        onward: dict[str, Visit] = {}
        for entity, here in arrived.items():
            if here.flow < _NEGLIGIBLE:
                continue
            ways = [way for way in ways_from(entity) if way[1] not in here.before]
            share = here.flow / max(sum([weight for _, _, weight in ways]), _WHOLE)
            for other, fact, weight in ways:
                _join(visits, fact, share * weight, here.before)
                _join(onward, other, share * weight * _DAMPING, (*here.before, fact))
        arrived = onward
    return visits


def _ways(graph: "networkx.MultiDiGraph[str]", entity: str) -> list[tuple[str, str, float]]:
    return [
        (other, fact, edge["weight"] * (1.0 if forward or edge["symmetric"] else _BACKWARD))
        for forward, others in ((True, graph.succ[entity]), (False, graph.pred[entity]))
        for other, edges in others.items()
        for fact, edge in edges.items()
    ]


def _join(visits: dict[str, Visit], key: str, flow: float, before: tuple[str, ...]) -> None:
    if (visit := visits.get(key)) is None:
        visits[key] = Visit(flow, flow, before)
        return
    visit.flow += flow
    if flow > visit.likeliest:
        visit.likeliest, visit.before = flow, before
