"""A namespace's facts as a NetworkX graph."""

from collections import Counter
from collections.abc import Collection
from typing import TypeAlias

import networkx

from graphmem.ledger.entities import Aliases, Entities, Entity
from graphmem.listing.lists import list_facts
from graphmem.search.selection import Selection
from graphmem.store.space import View

Graph: TypeAlias = "networkx.MultiDiGraph[str]"


def to_networkx(view: View, selection: Selection) -> Graph:
    """A node for each entity that the facts name, and an edge for each fact, keyed by the fact's id."""
    facts = list_facts(view, None, None, selection, None, "")
    entities = Entities(view.rules.vocabulary, Aliases([]))
    entities.load(view, ids=(id for fact in facts for id in (fact.subject_id, fact.object_id)))
    nodes = _node_keys(entities.by_id.values())

    graph: Graph = networkx.MultiDiGraph(namespace=view.space.name, as_of=selection.as_of or view.now)
    for entity in sorted(entities.by_id.values(), key=lambda each: nodes[each.id]):
        graph.add_node(nodes[entity.id], name=entity.name, kind=entity.kind, aliases=entity.aliases or [])
    for fact in facts:
        # Another client may have erased an entity between the two reads.
        if fact.subject_id in nodes and fact.object_id in nodes:
            fields = fact.public(view.rules.policy, view.now).model_dump(exclude={"subject", "object"})
            graph.add_edge(nodes[fact.subject_id], nodes[fact.object_id], fact.id, **fields)
    return graph


def _node_keys(entities: Collection[Entity]) -> dict[str, str]:
    """By id: the name, or "Paris (place)" where a person and a place share it."""
    names = Counter(entity.name for entity in entities)
    taken, keys = set(names), {}
    for entity in entities:
        key = entity.name
        if names[key] > 1:
            by_kind = f"{key} ({entity.kind or 'other'})"
            key = f"{key} ({entity.id})" if by_kind in taken else by_kind
            taken.add(key)
        keys[entity.id] = key
    return keys
