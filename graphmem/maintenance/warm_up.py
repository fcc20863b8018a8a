"""Calls that nobody asked for, so that a server which has just started plans and compiles them now."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphmem.core.protocol import Claim, Context, Extraction, Lookup, Message
from graphmem.embedding.checked import Array, CheckedEmbedder
from graphmem.search.request import Request
from graphmem.search.search import find
from graphmem.store import memories, namespaces
from graphmem.store.runtime import Runtime
from graphmem.store.space import Space, Write
from graphmem.store.vectors import Vectors
from graphmem.writing.episodes import Addition
from graphmem.writing.messages import drafts

_QUESTIONS = ("Where do I live?", "What did we use last year?")
_HOMES = ("Porto", "Graz", "Lund")
_ROUNDS, _HITS = 5, 10
# For a database that has no vector yet.
_MODEL, _DIMENSIONS = "none", 384


class _RandomVectors:
    """Of the database's name and size, so that no model has to load."""

    def __init__(self, name: str, dimensions: int) -> None:
        self.name, self._dimensions = name, dimensions
        self._random = np.random.default_rng(0)

    def embed_documents(self, texts: Sequence[str]) -> Array:
        return self._random.standard_normal((len(texts), self._dimensions), np.float32)

    def embed_query(self, text: str) -> Array:
        return self._random.standard_normal(self._dimensions, np.float32)


class _Moving:
    """Reads a message as a move to the next home, and asks the store what the default extractor would."""

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        (message,) = messages
        home, earlier = message.text, _HOMES[_HOMES.index(message.text) - 1]
        if context.candidates:
            context.candidates([Lookup(message.at, (home,), (home,), (("user", "lives_in"),), (home,))])
        move = Claim(subject="user", predicate="lives_in", object=home, replaces=earlier)
        return [Extraction(claims=(move,))]


def warm_up(runtime: Runtime) -> None:
    """It stores nothing. Plans serve every namespace, so one is enough."""
    unused = f"warm-up {secrets.token_hex(8)}"
    header = Space(runtime, unused).view().header
    if header.moving_to:
        return
    encoder = CheckedEmbedder(_RandomVectors(header.model or _MODEL, header.dimensions or _DIMENSIONS))
    runtime = replace(runtime, schema=None, policy=None, encoder=encoder, extractor=_Moving(), refiner=None)
    _add(Space(runtime, unused))
    _search(runtime, next(iter(namespaces.names(runtime.connection, ["*"], limit=1)), unused))


def _add(space: Space) -> None:
    """Each message ends what the one before stated, in one transaction that is rolled back."""
    additions = [Addition(space, drafts(space.now(), content=home)) for home in _HOMES]
    vectors = Vectors(space.runtime.encoder)
    for addition in additions:
        addition.vectors = vectors
        addition.prepare()

    def store(write: Write) -> None:
        for addition in additions:
            addition.store(write)

    space.write(store, vectors=vectors, dry_run=True)


def _search(runtime: Runtime, namespace: str) -> None:
    for question in _QUESTIONS * _ROUNDS:
        # A new client also looks for episodes where there are none, and another namespace may have some.
        found = find([Space(replace(runtime, episodeless=set()), namespace)], Request.of(question, _HITS))
    # There may have been no hit to read.
    memories.read_facts(found.views[0], _QUESTIONS)
