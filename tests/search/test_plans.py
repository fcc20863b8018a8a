"""The work that a search makes the server do. Counted, never timed."""

from functools import partial

import pytest

from graphmem import Memory
from graphmem.maintenance.warm_up import warm_up
from graphmem.search.fetch import facts
from graphmem.store import connection
from graphmem.store.connection import Connection, statement


def operators(plan):
    yield plan
    for child in plan.get("children", ()):
        yield from operators(child)


def reads(call):
    """The name and the parameters of each statement that a call reads with."""
    ran, read = [], Connection.read

    def recorded(self, name, /, **parameters):
        ran.append((name, parameters))
        return read(self, name, **parameters)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Connection, "read", recorded)
        call()
    return ran


@pytest.fixture
def profiled(driver):
    """Runs a call, and gives the operators of the statements that it ran, by the statement's name."""

    def profile(call):
        ran = reads(call)
        with driver.session() as session:
            for name, parameters in ran:
                text = statement(name).replace("CYPHER 25", "CYPHER 25 PROFILE", 1)
                yield name, list(operators(session.run(text, parameters).consume().profile))

    return lambda call: list(profile(call))


def work(plans):
    return sum(operator.get("dbHits", 0) for _, plan in plans for operator in plan)


def crowd(memory, numbers):
    memory.add_many({"content": f"Ticket {number} was closed."} for number in numbers)
    memory.add_facts({"subject": "user", "predicate": "likes", "object": f"song {n}"} for n in numbers)
    memory.add_facts({"subject": f"Clerk {n}", "predicate": "works_at", "object": "Borel"} for n in numbers)


def test_no_hot_statement_scans_or_grows_with_the_store(scripted, profiled):
    def read():
        scripted.search("Which songs did I like at Borel in March 2026?", reinforce=False)
        scripted.context("Who works at Borel?", reinforce=False)
        subscription.get(0)

    few = scripted.for_namespace(scripted.namespace + "-few")
    few.add_facts({"subject": "Ana", "predicate": "likes", "object": f"song {n}"} for n in range(5))
    alone = profiled(lambda: few.search("songs", reinforce=False))
    crowd(scripted, range(100))
    subscription = scripted.subscribe("tickets")
    small = profiled(read)
    crowd(scripted, range(100, 500))
    subscription = scripted.subscribe("tickets")
    large = profiled(read)

    assert {"search/facts", "search/episodes", "prompt/key_memories", "search/written_since"} <= dict(
        large
    ).keys()
    for name, plan in large:
        assert not [each["operatorType"] for each in plan if "Scan" in each["operatorType"]], name
    assert 0 < work(large) < 1.3 * work(small)
    assert len(few.search("songs", reinforce=False)) == 5
    assert work(profiled(lambda: few.search("songs", reinforce=False))) < 1.1 * work(alone)


def test_a_question_in_the_past_tense_takes_no_more_statements(scripted):
    crowd(scripted, range(60))

    for question in ("Which songs do I like?", "Which songs did I like?"):
        ran = reads(partial(scripted.search, question, reinforce=False))
        assert sorted(name for name, _ in ran) == ["search/episodes", "search/facts", "store/read_memories"]


def test_a_namespace_of_facts_is_asked_for_no_episode_until_it_has_one(scripted):
    def search():
        return scripted.search("Graz", reinforce=False)

    scripted.add_fact("Ana", "lives_in", "Graz")
    search()
    assert "search/episodes" not in dict(reads(search))

    scripted.add("Graz is lovely.")
    assert [{hit.kind for hit in search()} for _ in range(2)] == [{"fact", "episode"}] * 2


def test_a_large_index_is_searched_further_and_gives_the_same_hits(scripted, profiled, monkeypatch):
    def search():
        return [hit.id for hit in scripted.search("song 7", 1, reinforce=False)]

    scripted.add_facts({"subject": "user", "predicate": "likes", "object": f"song {n}"} for n in range(200))
    usual, usual_work = search(), work(profiled(search))
    monkeypatch.setattr(facts, "LARGE_INDEX", 200)

    assert search() == usual
    assert work(profiled(search)) > usual_work


def test_every_statement_runs_on_the_oldest_supported_neo4j(oldest_server, namespace, clock):
    auth = oldest_server.username, oldest_server.password
    with Memory(namespace, uri=oldest_server.uri, auth=auth, clock=clock) as memory:
        subscription = memory.subscribe("Where do I live?", kind="fact")
        memory.add("I live in Porto.", at="2023-01-01", session="a")
        memory.add("I moved to Graz.", at="2025-01-01", session="b")

        assert memory.search("Where do I live?", kind="fact")[0].fact.object == "Graz"
        assert memory.search("Where did I live in 2024?", kind="fact")[0].fact.object == "Porto"
        assert memory.search("home", where={"session": "a"}, include_archived=True)[0].outdated
        assert "Graz" in memory.context()
        assert subscription.get(5).fact.object == "Graz"


def test_warming_up_plans_a_chat_s_search_even_on_a_namespace_of_facts(database):
    def statements(call):
        return {name for name, _ in reads(call)}

    with Memory("first", **database.login) as memory:
        memory.add_fact("Ana", "lives_in", "Graz")
        chat = memory.for_namespace("second")
        chat.add_many({"content": text} for text in ("I live in Porto.", "It rained all day."))
        needed = statements(lambda: chat.search("Where did it rain?", reinforce=False))
        assert "search/episodes" in needed
        assert needed <= statements(lambda: warm_up(memory._space.runtime))
        assert memory.facts()[0].access_count == 0


@pytest.mark.parametrize("empty", [True, False])
def test_warming_up_plans_an_add_and_stores_nothing(database, monkeypatch, empty):
    def statements(call):
        ran = set()
        with monkeypatch.context() as patch:
            patch.setattr(connection, "statement", lambda name: ran.add(name) or statement(name))
            call()
        return ran

    with Memory(**database.login) as memory:
        if not empty:
            memory.add("I live in Porto.")
        before = database.run("MATCH (n) RETURN properties(n)")
        warmed = statements(lambda: warm_up(memory._space.runtime))
        assert database.run("MATCH (n) RETURN properties(n)") == before
        assert statements(lambda: memory.add("I moved to Graz.")) <= warmed


def test_looking_for_an_erased_value_in_episodes_reads_no_fact(scripted, profiled):
    def look():
        given = {"clues": [["graz"]], "episode_fields": ["text"], "claim_fields": []}
        assert scripted._space.view().run("scans/find_texts", **given)

    scripted.add("Graz is lovely.")
    alone = work(profiled(look))
    scripted.add_facts({"subject": "Ana", "predicate": "likes", "object": f"song {n}"} for n in range(100))
    assert work(profiled(look)) == alone
