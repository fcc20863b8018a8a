"""A long-lived `Memory` and a local server that goes away."""

import socket
from urllib.parse import urlsplit

import psutil
import pytest

from graphmem import Memory, UnavailableError
from graphmem.local import process


def test_a_memory_restarts_a_server_that_died_and_not_one_that_was_stopped(
    own_server, namespace, monkeypatch
):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("GRAPHMEM_HOME", str(own_server.home))
    monkeypatch.setenv("GRAPHMEM_RETRY_SECONDS", "0")
    monkeypatch.setenv("NEO4J_DATABASE", "of-another-server")
    with Memory(namespace) as memory:
        (fact,) = memory.add_fact("Ana", "likes", "figs").added
        before = own_server.status()
        (java := psutil.Process(before.pid)).kill()
        process.end(java)

        with socket.socket() as squatter:
            squatter.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            squatter.bind(("127.0.0.1", urlsplit(before.address.uri).port))
            squatter.listen()
            assert memory.get(fact.id).object == "figs"
        assert own_server.status().address.uri != before.address.uri

        own_server.stop()
        with pytest.raises(UnavailableError, match="graphmem server start"):
            memory.get(fact.id)
        assert not own_server.status().running
