"""The reinforcement of one namespace never holds up another."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem.maintenance import recalls

PATIENCE = 120


@pytest.fixture
def tenants(scripted, monkeypatch):
    """Two namespaces of one client. The first one's reinforcement stalls in mid-write until `release`."""
    slow, quick = (scripted.for_namespace(f"{scripted.namespace}-{name}") for name in ("slow", "quick"))
    stalled, release, written = threading.Event(), threading.Event(), threading.Event()

    def reinforce(batch, write, usual=recalls._reinforce):
        if write.space.name == slow.namespace:
            stalled.set()
            release.wait(2 * PATIENCE)
        usual(batch, write)
        if write.space.name == quick.namespace:
            written.set()

    monkeypatch.setattr(recalls, "_reinforce", reinforce)
    for tenant in (slow, quick):
        tenant.add_fact("Ana", "likes", "figs")
    for tenant in (slow, quick):
        assert tenant.search("figs")
    assert stalled.wait(PATIENCE)
    yield slow, quick, release, written
    release.set()


def test_a_list_waits_only_for_its_own_namespace(tenants):
    slow, quick, release, _ = tenants
    with ThreadPoolExecutor(2) as threads:
        waiting, other = threads.submit(slow.facts), threads.submit(quick.facts)
        try:
            assert [fact.access_count for fact in other.result(PATIENCE)] == [1]
            assert not waiting.done()
        finally:
            release.set()
        assert [fact.access_count for fact in waiting.result()] == [1]


def test_the_other_namespaces_are_written_unasked_meanwhile(tenants):
    *_, written = tenants
    assert written.wait(PATIENCE)
