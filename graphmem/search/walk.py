"""Personalised PageRank over the facts around what a query names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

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


# By entity, the ways out of it: where each leads, by which fact, and its weight.
Neighbourhood = Mapping[str, list[tuple[str, str, float]]]


def neighbourhood(links: Iterable[WalkedEdge]) -> Neighbourhood:
    ways = defaultdict(list)
    for fact, subject, object, weight, symmetric in links:
        ways[subject].append((object, fact, weight))
        ways[object].append((subject, fact, weight * (1.0 if symmetric else _BACKWARD)))
    return ways


def pagerank(graph: Neighbourhood, restart: Mapping[str, float]) -> dict[str, Visit]:
    """The flow over each fact, from the first `HOPS` terms of PageRank's series.

    The walk does not cross a fact that it came by. A hub divides what reaches it among all its facts, so it
    passes on little to each.
    """
    visits: dict[str, Visit] = {}
    arrived = {entity: Visit(share, share, ()) for entity, share in restart.items() if entity in graph}
    for _ in range(HOPS):
        onward: dict[str, Visit] = {}
        for entity, here in arrived.items():
            if here.flow < _NEGLIGIBLE:
                continue
            ways = [way for way in graph[entity] if way[1] not in here.before]
            share = here.flow / max(sum([weight for _, _, weight in ways]), _WHOLE)
            for other, fact, weight in ways:
                _join(visits, fact, share * weight, here.before)
                _join(onward, other, share * weight * _DAMPING, (*here.before, fact))
        arrived = onward
    return visits


def _join(visits: dict[str, Visit], key: str, flow: float, before: tuple[str, ...]) -> None:
    if (visit := visits.get(key)) is None:
        visits[key] = Visit(flow, flow, before)
        return
    visit.flow += flow
    if flow > visit.likeliest:
        visit.likeliest, visit.before = flow, before
