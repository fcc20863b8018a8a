"""YantrikDB with given vectors. Runs in the peers' environment; see worker.py."""

from worker import serve
from yantrikdb import YantrikDB

# The first 10 of 40 is its best setting on LoCoMo.
POOL = 40


class Peer:
    def __init__(self, dimensions):
        self._db = YantrikDB(":memory:", embedding_dim=dimensions)
        self._ids = {}

    def add(self, episodes, vectors):
        for episode, vector in zip(episodes, vectors.tolist(), strict=True):
            self._ids[self._db.record(episode["text"], embedding=vector)] = episode["id"]

    def search(self, query, vector):
        found = self._db.recall(query=query, query_embedding=vector.tolist(), top_k=POOL, skip_reinforce=True)
        return [self._ids[each["rid"]] for each in found[:10]]


serve(Peer)
