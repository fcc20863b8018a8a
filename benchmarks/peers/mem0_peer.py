"""Mem0 with given vectors and no LLM. Runs in the peers' environment; see worker.py."""

import logging
import os
import tempfile

FOLDER = tempfile.TemporaryDirectory()
os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": FOLDER.name, "HF_HUB_OFFLINE": "1"}

from mem0 import Memory  # noqa: E402
from worker import serve  # noqa: E402


class GivenVector:
    vector = None

    def embed(self, text, memory_action=None):
        return self.vector

    def embed_batch(self, texts, memory_action=None):
        return [self.vector for _ in texts]


class Peer:
    def __init__(self, dimensions):
        logging.disable(logging.WARNING)
        unused = {"provider": "openai", "config": {"api_key": "unused"}}
        store = {
            "provider": "qdrant",
            "config": {"path": FOLDER.name + "/qdrant", "embedding_model_dims": dimensions},
        }
        self._memory = Memory.from_config({"llm": unused, "embedder": unused, "vector_store": store})
        self._given = self._memory.embedding_model = GivenVector()

    def add(self, episodes, vectors):
        for episode, vector in zip(episodes, vectors.tolist(), strict=True):
            self._given.vector = vector
            self._memory.add(
                episode["text"], user_id="user", metadata={"episode": episode["id"]}, infer=False
            )

    def search(self, query, vector):
        self._given.vector = vector.tolist()
        found = self._memory.search(query, filters={"user_id": "user"}, top_k=10)["results"]
        return [each["metadata"]["episode"] for each in found]


serve(Peer)
