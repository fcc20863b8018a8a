import logging
import select
import socket
import socketserver
import threading
import traceback
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from graphmem import InvalidInputError, Memory, ServerError, UnavailableError
from graphmem.store.connection import Connection, require_supported

BOLT_COMMIT = b"\x00\x02\xb0\x12"


class Relay(socketserver.BaseRequestHandler):
    """Passes bytes to the test server, and hangs up once at a commit: before or after Neo4j has it."""

    def handle(self):
        with socket.create_connection(self.server.target) as neo4j, suppress(OSError):
            while True:
                source = select.select([self.request, neo4j], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                if source is self.request and data.startswith(BOLT_COMMIT) and self.server.drops:
                    if self.server.drops.pop() == "after":
                        neo4j.sendall(data)
                        neo4j.recv(1 << 16)
                    return
                (neo4j if source is self.request else self.request).sendall(data)


@pytest.fixture
def relay(server):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as listener:
        target = urlsplit(server.uri)
        listener.target, listener.drops, listener.daemon_threads = (target.hostname, target.port), [], True
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield listener
        listener.shutdown()


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_connection_dropped_at_commit_writes_exactly_once(relay, namespace, moment):
    with Memory(namespace, uri=f"bolt://127.0.0.1:{relay.server_address[1]}") as memory:
        relay.drops.append(moment)
        (fact,) = memory.add("Ana likes figs.").added
        relay.drops.append(moment)
        memory.access(fact.id)
        assert [(len(each.episode_ids), each.access_count) for each in memory.facts()] == [(1, 1)]

        relay.drops.append(moment)
        assert memory.forget(fact.episode_ids[0]).facts == [fact.id]
        assert (relay.drops, memory.episodes()) == ([], [])


@pytest.mark.parametrize("listening", [False, True])
def test_a_closed_or_silent_port_is_an_error_that_says_what_to_do(listening):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listening:
            own.listen()
        with pytest.raises(UnavailableError, match="Check the URI"):
            Memory(uri=f"bolt://127.0.0.1:{own.getsockname()[1]}", auth=("neo4j", "unused"))


def test_a_password_appears_in_no_error_repr_or_log(server, namespace, caplog):
    wrong = "not-" + "the-password"
    with caplog.at_level(logging.DEBUG):
        with pytest.raises(ServerError, match="NEO4J_PASSWORD") as refused:
            Memory(uri=server.uri, auth=(server.username, wrong))
        with pytest.raises(InvalidInputError, match="no username or password") as embedded:
            Memory(uri=server.uri.replace("//", f"//neo4j:{wrong}@"))
        with Memory(namespace) as memory:
            memory.add_fact("Ana", "likes", "figs")

    errors = [traceback.format_exception(each.value) for each in (refused, embedded)]
    shown = repr((errors, memory, vars(memory), server, caplog.text))
    assert "LOGON" in shown
    assert wrong not in shown
    assert server.password not in shown


def test_the_database_is_chosen_by_the_environment_unless_it_is_given(server, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "elsewhere")
    with pytest.raises(ServerError, match=r"(?s)elsewhere.*NEO4J_DATABASE"):
        Memory()
    Memory(database="neo4j").close()


def over(scheme, address, namespace, host="127.0.0.1"):
    uri = f"{scheme}://{host}:{urlsplit(address.uri).port}"
    return Memory(namespace, uri=uri, auth=(address.username, address.password))


@pytest.fixture
def trusted(authority, monkeypatch):
    with authority.cert_pem.tempfile() as file:
        monkeypatch.setenv("SSL_CERT_FILE", file)
        yield


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_tls_with_a_certificate_that_is_trusted_or_waived(oldest_server, namespace, scheme, request):
    with pytest.raises(
        UnavailableError, match=rf"TLS certificate was refused.*issuer.*{scheme}\+ssc"
    ) as refused:
        over(f"{scheme}+s", oldest_server, namespace)
    assert "is running" not in str(refused.value)
    with over(f"{scheme}+ssc", oldest_server, namespace) as memory:
        (fact,) = memory.add_fact("Ana", "likes", "figs").added

    request.getfixturevalue("trusted")
    with over(f"{scheme}+s", oldest_server, namespace) as memory:
        assert memory.get(fact.id).object == "figs"
    with pytest.raises(UnavailableError, match=r"TLS certificate was refused.*mismatch.*localhost"):
        over(f"{scheme}+s", oldest_server, namespace, host="localhost")


def test_tls_to_a_server_without_it_names_the_plain_scheme(server, namespace):
    with pytest.raises(UnavailableError, match=r"TLS handshake failed.*use bolt://"):
        over("bolt+ssc", server, namespace)


def test_a_server_that_hangs_up_on_plain_bolt_may_want_tls():
    class HangUp(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(1 << 16)

    with socketserver.TCPServer(("127.0.0.1", 0), HangUp) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(UnavailableError, match=r"requires TLS, use bolt\+s://"):
            Memory(uri=f"bolt://127.0.0.1:{listener.server_address[1]}", auth=("neo4j", "unused"))
        listener.shutdown()


def test_a_too_old_server_is_refused():
    for version in ("4.4.30", "5.26.1", "2026.01.4"):
        with pytest.raises(ServerError, match=r"needs 2026\.02 or later"):
            require_supported(version)
    require_supported("2026.02.0")


def test_a_closed_memory_says_so(memory):
    memory.for_namespace("sibling").close()
    assert memory.facts() == []
    memory.close()
    with pytest.raises(ServerError, match="closed"):
        memory.facts()


def exercise(memory, clock):
    memory.set_goals(["find a flat"])
    memory.add("I live in Porto. I like figs.", at="2025-01-10", session="chat")
    move = memory.add("I moved to Graz.", at="2025-06-02", session="chat").episodes[0]
    memory.add_fact("Ana", "married_to", "Bo")
    memory.merge_entities("user", "Ana")
    assert memory.search("Where do I live?", kind="fact")[0].fact.object == "Graz"
    assert memory.search("Where do I live?", kind="fact", as_of="2025-03-01")[0].fact.object == "Porto"
    assert memory.search("figs", kind="episode", where={"session": "chat"}, known_at=clock.now)
    assert "Graz" in memory.context("Where do I live?")
    assert [fact.object for fact in memory.forget(move.id).reopened] == ["Porto"]
    memory.add_many({"content": f"The backup took {n} minutes."} for n in range(3))
    assert memory.consolidate().insights
    assert memory.forget_entity("figs").blanked
    clock.advance(days=90_000)
    assert memory.decay_tick().archived.facts > 0
    assert [fact.object for fact in memory.facts()] == ["Porto"]
    assert memory.check().ok


def test_the_routing_scheme(server, namespace, clock):
    uri = server.uri.replace("bolt://", "neo4j://")
    with Memory(namespace, uri=uri, clock=clock) as memory:
        exercise(memory, clock)

    connection = Connection(uri, (server.username, server.password), None)
    with pytest.raises(ServerError, match="read access mode"):
        connection.read("store/save_namespace", space="none", properties={})
    connection.close()


def test_the_oldest_neo4j_without_the_plugin(oldest_server, namespace, clock):
    auth = (oldest_server.username, oldest_server.password)
    with Memory(namespace, uri=oldest_server.uri, auth=auth, clock=clock) as memory:
        exercise(memory, clock)
