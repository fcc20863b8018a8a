"""An erasure never breaks search, and an index that fails all the same only slows it."""

import threading

import pytest

from graphmem import Memory, ServerError
from graphmem.store import fallback
from graphmem.store.connection import Connection, statement
from graphmem.store.format import script_statements

pytestmark = pytest.mark.usefixtures("cheap_vectors")


def found(memory, query="Graz"):
    return sorted(hit.text for hit in memory.search(query, include_history=True, reinforce=False))


def fill(memory):
    told = [{"subject": "user", "predicate": "lives_in", "object": "Graz"}]
    memory.add("I live in Graz.", facts=told)
    memory.add("Filler goes here. " * 200 + "Graz is far.", facts=[])
    return found(memory)


def erase_and_search(login, caplog):
    with Memory("one", **login) as one:
        other = one.for_namespace("other")
        for erase in (
            lambda said: one.forget(said.added[0].id),
            lambda said: one.forget(said.episodes[0].id),
            lambda said: one.forget_entity("Zorbia"),
        ):
            moves = [
                {"subject": "user", "predicate": "lives_in", "object": "Zorbia", "valid_from": "2020-01-01"}
            ]
            said = one.add("Back then, Zorbia.", facts=moves)
            one.add_fact("user", "lives_in", "Graz")
            assert "user lives in Zorbia" in found(one)
            erase(said)
            assert [text for text in found(one) if "lives" in text] == ["user lives in Graz"]
            assert found(other) == []
            one.forget_all()
    assert caplog.messages == []


def test_erasing_a_superseded_fact_breaks_no_search(database, caplog):
    erase_and_search(database.login, caplog)


def test_nor_on_the_oldest_neo4j(oldest_server, caplog):
    login = {"uri": oldest_server.uri, "auth": (oldest_server.username, oldest_server.password)}
    erase_and_search(login, caplog)


def test_a_store_that_release_1_broke_answers_and_is_mended_on_opening(database, caplog):
    with Memory("one", **database.login) as one:
        database.run("DROP INDEX graphmem_fact_vector")
        for text in [*script_statements("schema/search_indexes"), "CALL db.awaitIndexes()"]:
            database.run(text)
        # One segment with one deletion, and a search that nothing in it matches.
        hats = one.add_facts({"subject": "Bo", "predicate": "owns", "object": f"hat {n}"} for n in range(30))
        found(one)
        one.forget(hats.added[0].id)

        assert found(one.for_namespace("other")) == []
        assert "Index 33554431 out of bounds" in caplog.text
        assert "binary quantisation" in one.check().problems[0]
    database.run("MATCH (g:GraphMem) SET g.format = 1")
    caplog.clear()

    with Memory("one", **database.login) as one:
        assert found(one.for_namespace("other")) == []
        assert "Bo owns hat 7" in found(one, "hat 7")
        assert one.check().problems == caplog.messages == []


@pytest.mark.parametrize("index", ["fact_vector", "passage_vector", "episode_text"])
def test_without_an_index_a_search_scans_and_warns_until_check_mends_it(database, caplog, index):
    with Memory(**database.login) as memory:
        expected = fill(memory)
        fill(memory.for_namespace("other"))
        database.run(f"DROP INDEX graphmem_{index}")
        try:
            assert found(memory) == found(memory) == expected != []
            assert memory.add("I like Graz.").episodes
            assert ["check --repair" in message for message in caplog.messages] == [True]
        finally:
            report = memory.check(repair=True)
        assert (report.repaired, report.problems) == ([f"search index that is missing: graphmem_{index}"], [])


def test_an_index_that_never_answers_is_waited_for_once(memory, monkeypatch, caplog):
    expected, read, asked, released = fill(memory), Connection.read, [], threading.Event()

    def silent(self, name, /, **parameters):
        if "VECTOR INDEX" in statement(name):
            asked.append(name)
            released.wait()
        return read(self, name, **parameters)

    monkeypatch.setattr(Connection, "read", silent)
    monkeypatch.setattr(fallback, "PATIENCE_SECONDS", 1)
    try:
        assert found(memory) == found(memory) == expected
    finally:
        released.set()
    assert sorted(asked) == ["search/episodes", "search/facts"]
    assert "no answer" in caplog.text


def test_a_failure_that_no_index_caused_is_raised(server, caplog):
    connection = Connection(server.uri, (server.username, server.password), None)
    with pytest.raises(ServerError, match="Expected parameter"):
        fallback.read_with_fallback(connection, "search/facts")
    connection.close()
    assert caplog.messages == []
