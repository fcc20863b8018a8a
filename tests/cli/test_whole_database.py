"""The commands that touch every namespace, on a server of their own."""

import neo4j
import pytest

from graphmem import Memory
from graphmem.embedding.models import DEFAULT_MODEL


@pytest.fixture
def database(cli, own_server, monkeypatch, clock):
    """Runs a statement on a database that holds one faded fact in each of two namespaces."""
    address = own_server.start()
    monkeypatch.setenv("NEO4J_URI", address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    auth = (address.username, address.password)
    with neo4j.GraphDatabase.driver(address.uri, auth=auth, telemetry_disabled=True) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
        clock.set("2020-01-01")
        with Memory(clock=clock) as memory:
            for name in ("ana", "bo"):
                memory.for_namespace(name).add_fact(name, "likes", "figs", importance=0)
        yield driver.execute_query
        driver.execute_query("MATCH (n) DETACH DELETE n")


def test_maintain_and_check_everywhere(cli, database):
    ticked = cli("maintain", "--all", "--json").json
    assert (ticked["archived"]["facts"], ticked["failed"]) == (2, {})

    database("MATCH ()-[f:FACT {namespace: 'bo'}]->() DELETE f")
    broken = cli("check", "--all")
    assert broken.code == 1
    assert broken.out.startswith("bo: missing fact")
    repaired = cli("check", "--all", "--repair", "--json").json
    assert {name: len(report["repaired"]) > 0 for name, report in repaired.items()} == {
        "ana": False,
        "bo": True,
    }


def test_reembed_moves_a_database_that_another_model_wrote(cli, database):
    database("MATCH (g:GraphMem) SET g.model = 'an-older-model'")
    refused = cli("search", "figs", "-n", "ana")
    assert (refused.code, f"graphmem reembed --model {DEFAULT_MODEL}" in refused.err) == (1, True)
    assert cli("reembed", "--model", DEFAULT_MODEL, "--json").json["facts"] == 2
    assert "ana likes figs" in cli("search", "figs", "-n", "ana").out
