"""Searches that nobody asked for, so that a server which has just started plans and compiles them now."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphmem.embedding.checked import Array, CheckedEmbedder
from graphmem.search.request import Request
from graphmem.search.search import find
from graphmem.store import memories, namespaces
from graphmem.store.runtime import Runtime
from graphmem.store.space import Space

_QUESTIONS = ("Where do I live?", "What did we use last year?")
_ROUNDS, _HITS = 5, 10


class _RandomVectors:
    """Of the database's name and size, so that no model has to load."""

    def __init__(self, name: str, dimensions: int) -> None:
        self.name, self._dimensions = name, dimensions
        self._random = np.random.default_rng(0)

    def embed_documents(self, texts: Sequence[str]) -> Array:
        return self._random.standard_normal((len(texts), self._dimensions), np.float32)

    def embed_query(self, text: str) -> Array:
        return self._random.standard_normal(self._dimensions, np.float32)


def warm_up(runtime: Runtime) -> None:
    """It writes nothing. Plans serve every namespace, so one is enough."""
    runtime = replace(runtime, schema=None, policy=None)
    for name in namespaces.names(runtime.connection, ["*"], limit=1):
        header = Space(runtime, name).view().header
        if not (header.model and header.dimensions) or header.moving_to:
            return
        encoder = CheckedEmbedder(_RandomVectors(header.model, header.dimensions))
        for question in _QUESTIONS * _ROUNDS:
            # A new client also looks for episodes where there are none, and another namespace may have some.
            space = Space(replace(runtime, encoder=encoder, episodeless=set()), name)
            found = find([space], Request.of(question, _HITS))
        # There may have been no hit to read.
        memories.read_facts(found.views[0], _QUESTIONS)
