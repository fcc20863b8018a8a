"""Graphiti with given vectors and no LLM. Runs in the peers' environment; see worker.py."""

import asyncio
import logging
import os
import time
import uuid
from datetime import datetime

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"

from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.driver.neo4j_driver import Neo4jDriver
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.llm_client.client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk
from worker import serve

GROUP = "world"


class NoLLM(LLMClient):
    async def _generate_response(self, *arguments, **options):
        raise RuntimeError("This benchmark has no LLM.")


class NoReranker(CrossEncoderClient):
    async def rank(self, query, passages):
        raise RuntimeError("This benchmark has no cross-encoder.")


class GivenVector(EmbedderClient):
    vector = None

    async def create(self, input_data):
        return self.vector


class Peer:
    def __init__(self, uri, username, password):
        # Each of its searches would log a warning about a property that bulk loading leaves out.
        logging.getLogger("neo4j").setLevel(logging.ERROR)
        self._run = asyncio.new_event_loop().run_until_complete
        self._embedder = GivenVector()
        self._graphiti = self._run(self._open(uri, username, password))

    async def _open(self, *address):
        driver = Neo4jDriver(*address)
        graphiti = Graphiti(
            graph_driver=driver, llm_client=NoLLM(None), embedder=self._embedder, cross_encoder=NoReranker()
        )
        # The driver builds its indexes in a task of its own.
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        return graphiti

    def add(self, facts, vectors):
        """An entity takes the vector of a fact that names it. `search` does not read it."""
        nodes, edges = {}, []
        for fact, vector in zip(facts, vectors.tolist(), strict=True):
            for name in (fact["subject"], fact["object"]):
                nodes[name] = EntityNode(uuid=_id(name), name=name, group_id=GROUP, name_embedding=vector)
            begun = datetime.fromisoformat(fact["valid_from"])
            edges.append(
                EntityEdge(
                    uuid=_id(fact["text"] + fact["valid_from"]),
                    source_node_uuid=_id(fact["subject"]),
                    target_node_uuid=_id(fact["object"]),
                    name=fact["predicate"],
                    fact=fact["text"],
                    fact_embedding=vector,
                    group_id=GROUP,
                    created_at=begun,
                    valid_at=begun,
                )
            )
        graphiti = self._graphiti
        self._run(
            add_nodes_and_edges_bulk(graphiti.driver, [], [], list(nodes.values()), edges, self._embedder)
        )

    def search(self, query, vector):
        """The seconds that it took, and the facts' texts."""
        self._embedder.vector = vector.tolist()
        start = time.perf_counter()
        edges = self._run(self._graphiti.search(query, group_ids=[GROUP], num_results=10))
        return time.perf_counter() - start, [edge.fact for edge in edges]


def _id(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


serve(Peer)
