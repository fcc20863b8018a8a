"""A Neo4j that lives as long as one benchmark, and timing that takes turns."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import neo4j
import numpy as np

from graphmem.local import LocalServer


@contextmanager
def own_server():
    """Yields `Memory`'s uri and auth, and the server."""
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home), plugin=False)
        try:
            address = server.start()
            yield {"uri": address.uri, "auth": (address.username, address.password)}, server
        finally:
            server.stop()


def driver(login):
    return neo4j.GraphDatabase.driver(**login, telemetry_disabled=True, notifications_min_severity="OFF")


class RandomVectors:
    """For benchmarks of the store alone, where a model's time would hide a difference."""

    name = "random"

    def __init__(self, dimensions=384):
        self.dimensions, self.rng = dimensions, np.random.default_rng(0)

    def embed_documents(self, texts):
        return self.rng.standard_normal((len(texts), self.dimensions), dtype=np.float32)

    def embed_query(self, text):
        return self.embed_documents([text])[0]


def medians(calls, rounds, warm_up=1):
    """Each call's median seconds. They take turns, so a slow spell of the machine falls on all."""
    seconds = {name: [] for name in calls}
    for number in range(warm_up + rounds):
        for name, call in calls.items():
            start = time.perf_counter()
            call(number)
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times[warm_up:]) for name, times in seconds.items()}
