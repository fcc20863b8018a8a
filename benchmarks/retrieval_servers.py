"""A Neo4j of its own for each store that is timed. A loaded one is kept for the next run."""

import sys
from contextlib import contextmanager

import retrieval_world as world
from peers.worker import Worker

from graphmem import Memory
from graphmem.local import LocalServer

NOW = world.START.replace(year=2026)
FEW = [
    {"subject": "Ana", "predicate": "lives_in", "object": "Graz"},
    {"subject": "Ana", "predicate": "works_at", "object": "Borel"},
    {"subject": "Ana", "predicate": "speaks", "object": "French"},
    {"subject": "Ana", "predicate": "likes", "object": "rowing"},
    {"subject": "Borel", "predicate": "located_in", "object": "Linz"},
]
_BATCH = 1000


@contextmanager
def server(home):
    server = LocalServer(home, plugin=False)
    try:
        yield server.start()
    finally:
        server.stop()


def _load(home, size, embedder, add):
    """Give `add` each batch that it has not had yet."""
    progress = home / "loaded"
    done = int(progress.read_text()) if progress.exists() else 0
    if done < size:
        facts = world.facts(size)
        vectors = world.vectors(facts, embedder)
        for start in range(done, size, _BATCH):
            add(start, facts[start : start + _BATCH], vectors[start : start + _BATCH])
            progress.write_text(str(start + _BATCH))
            print(f"{home.name}: {start + _BATCH:,}", end="\r", file=sys.stderr)


@contextmanager
def graphmem_with(size, work, embedder):
    """The namespace "world" has `size` facts, and "few" has five."""

    def add(start, facts, vectors):
        embedder.given = dict(zip(map(world.sentence, facts), vectors, strict=True))
        memory.add_facts(fact | {"id": str(number)} for number, fact in enumerate(facts, start))
        embedder.given = {}

    home = work / f"graphmem-{size}"
    with server(home) as address:
        auth = address.username, address.password
        with Memory("world", uri=address.uri, auth=auth, embedder=embedder, clock=lambda: NOW) as memory:
            memory.for_namespace("few").add_facts(
                fact | {"id": str(number)} for number, fact in enumerate(FEW)
            )
            _load(home, size, embedder, add)
            yield memory


@contextmanager
def graphiti_with(size, work, embedder, python):
    def add(start, facts, vectors):
        plain = [
            fact | {"text": world.sentence(fact), "valid_from": fact["valid_from"].isoformat()}
            for fact in facts
        ]
        peer.call("add", plain, vectors)

    home = work / f"graphiti-{size}"
    with (
        server(home) as address,
        Worker(python, "graphiti", address.uri, address.username, address.password) as peer,
    ):
        _load(home, size, embedder, add)
        yield peer
