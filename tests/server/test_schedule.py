"""Replicas take turns at the tick. It reaches every namespace, so these tests have their own database."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest

from graphmem import Memory
from graphmem.client import open_runtime
from graphmem.maintenance import lease
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity
from graphmem.server.schedule import start_ticking

HOUR = timedelta(hours=1)


@pytest.fixture
def connection(database):
    with closing(open_runtime(**database.login).connection) as opened:
        yield opened


def test_the_schedule_forgets_and_one_replica_does_it(database, clock, logged, eventually):
    with Memory("ana", **database.login, clock=clock) as memory, ExitStack() as stack:
        memory.add("Nice weather.", importance=0, facts=[])
        clock.advance(days=400)
        replicas = [
            stack.enter_context(closing(Backend(Capacity(), **database.login, clock=clock))) for _ in range(3)
        ]
        threads = [start_ticking(replica, HOUR) for replica in replicas]
        for replica, thread in zip(replicas, threads, strict=True):
            replica.stopping.set()
            thread.join()
        assert memory.episodes() == []
    assert [line["archived"] for line in logged() if line["event"] == "tick"] == [{"facts": 0, "episodes": 1}]


def test_of_many_at_once_one_ticks_and_the_next_is_due_after_the_pause(connection, database):
    together = threading.Barrier(8)

    def ask(_):
        together.wait()
        return lease.if_due(connection, HOUR, lambda: "ticked")

    with ThreadPoolExecutor(8) as pool:
        assert [each for each in pool.map(ask, range(8)) if each] == ["ticked"]
    database.run("MATCH (g:GraphMem) SET g.ticked_at = g.ticked_at - duration('PT1H')")
    assert lease.if_due(connection, HOUR, lambda: "ticked") == "ticked"


def test_a_long_tick_keeps_its_lease(connection, database, monkeypatch, eventually):
    def until():
        return database.run("MATCH (g:GraphMem) RETURN g.tick_held_until AS until")[0]["until"]

    def tick():
        first = until()
        monkeypatch.setattr(lease, "LEASE_SECONDS", 600.0)
        eventually(lambda: until() > first + timedelta(seconds=60))
        return [lease.if_due(connection, timedelta(0), time.time)]

    monkeypatch.setattr(lease, "LEASE_SECONDS", 2.0)
    assert lease.if_due(connection, HOUR, tick) == [None]
    assert until() is None


def test_a_tick_that_failed_or_whose_client_died_is_taken_over(connection):
    with pytest.raises(ZeroDivisionError):
        lease.if_due(connection, HOUR, lambda: 1 / 0)
    assert connection.run("lease/take", holder="dead", seconds=600, every=3600)
    assert lease.if_due(connection, HOUR, lambda: "ticked") is None
    connection.run("lease/renew", holder="dead", seconds=-1)
    assert lease.if_due(connection, HOUR, lambda: "ticked") == "ticked"
