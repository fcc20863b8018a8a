"""SIGKILL, of writers and of Neo4j, in the middle of every kind of write."""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from graphmem import Memory

KINDS = ("add", "tick", "consolidate", "erase", "load")


@pytest.fixture
def workers(own_server, namespace, tmp_path):
    address = own_server.start()
    login = {"NEO4J_URI": address.uri, "NEO4J_USERNAME": address.username, "NEO4J_PASSWORD": address.password}
    program = [sys.executable, Path(__file__).with_name("worker.py")]
    with ExitStack() as stack:
        started = {}
        for kind in KINDS:
            started[kind] = stack.enter_context(
                subprocess.Popen(
                    [*program, kind, f"{namespace}-{kind}", tmp_path],
                    env=os.environ | login | {"GRAPHMEM_RETRY_SECONDS": "300"},
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            stack.callback(started[kind].kill)
        for worker in started.values():
            assert [worker.stdout.readline() for _ in range(2)] == ["0\n", "1\n"]
        yield started


def verify(own_server, namespace, workers, caplog):
    address = own_server.start()
    with Memory(uri=address.uri, auth=(address.username, address.password)) as root:
        for kind, worker in workers.items():
            acknowledged = range(int(["1", *worker.stdout.read().split()][-1]) + 1)
            memory = root.for_namespace(f"{namespace}-{kind}")
            facts = memory.facts(include_history=True, include_archived=True)
            texts = Counter(episode.text for episode in memory.episodes(include_archived=True))
            active = Counter(episode.text for episode in memory.episodes())
            assert memory.check().problems == [], kind
            hits = memory.search("What is owned?", include_archived=True, reinforce=False)
            assert hits or kind == "erase"
            assert root.for_namespace(f"{namespace}-empty").search("What is owned?") == []
            # A search that had to do without an index warns.
            assert caplog.messages == []
            for n in acknowledged:
                match kind:
                    case "add":
                        assert texts[f"Ana lives_in x{n}"] == texts[f"Ana owns x{n}"] == 1
                    case "tick":
                        assert [fact.archived for fact in facts if fact.subject == f"s{n}"] == [True] * 5
                    case "consolidate":
                        assert (texts[f"Ana owns x{n}"], active[f"Ana owns x{n}"] <= 1) == (3, True)
                    case "erase":
                        assert f"secret{n}x" not in repr((facts, texts))
                    case "load":
                        assert [texts[f"s{n} owns x{k}"] for k in range(5)] == [1] * 5
            # Nor is the write that was under way half applied.
            assert texts.total() % {"add": 2, "consolidate": 3}.get(kind, 1) == 0
            assert len(facts) % {"add": 2, "tick": 5}.get(kind, 1) == 0


def test_killed_writers_leave_a_sound_graph(own_server, namespace, workers, caplog):
    rng = random.Random(1)
    for worker in workers.values():
        time.sleep(rng.uniform(0.2, 0.8))
        assert worker.poll() is None
        worker.kill()
    verify(own_server, namespace, workers, caplog)


def test_live_clients_ride_out_a_killed_neo4j(own_server, namespace, workers, tmp_path, caplog):
    java = psutil.Process(own_server.status().pid)
    java.kill()
    java.wait(30)
    (tmp_path / "stop").touch()
    own_server.start()

    assert [worker.wait(300) for worker in workers.values()] == [0] * len(workers)
    verify(own_server, namespace, workers, caplog)
