"""Isolation, and what a page of "what do you know about me" needs."""

import pytest

from graphmem import NotFoundError

ODD_NAMES = [
    "red-team",
    "red",
    "team",
    "Red",
    "",
    " ",
    "a'}) DETACH DELETE n //",
    "*:* OR x",
    "\x00",
    "é" * 9000,
]


def test_case_12_any_string_is_a_namespace_of_its_own(memory, namespace):
    siblings = [memory.for_namespace(namespace + name) for name in ODD_NAMES]
    for number, sibling in enumerate(siblings):
        sibling.add_fact("Ana", "likes", f"tea {number}")

    for number, sibling in enumerate(siblings):
        assert [fact.object for fact in sibling.facts()] == [f"tea {number}"]
        assert [hit.fact.object for hit in sibling.search("Ana likes tea red team")] == [f"tea {number}"]
    names = sorted(sibling.namespace for sibling in siblings)
    assert memory.namespaces(prefix=namespace) == names
    assert memory.namespaces(prefix=namespace, after=names[1], limit=2) == names[2:4]


def test_case_24_no_id_or_edge_reaches_another_namespace(memory, namespace, cypher):
    other = memory.for_namespace(f"{namespace}-b")
    memory.add("Borel uses Go.", id="same")
    theirs = other.add_fact("Borel", "owes", 900).added[0]
    other.add("Borel is late.", id="same")

    assert not any("900" in hit.text or "late" in hit.text for hit in memory.search("What does Borel owe?"))
    for call in (memory.get, memory.history, memory.access, memory.forget, memory.end_fact, memory.pin):
        with pytest.raises(NotFoundError):
            call(theirs.id)
    crossing = "MATCH (a {namespace: $namespace})-[r]-(b) RETURN DISTINCT r.namespace AS r, b.namespace AS b"
    assert cypher(crossing, namespace=namespace) == [{"r": namespace, "b": namespace}]
    memory.forget_all()
    assert other.get("same").text == "Borel is late."


def test_reads_create_nothing(memory, namespace):
    assert memory.facts() == memory.episodes() == memory.search("anything") == []
    assert memory.check().ok
    assert memory.stats().total.facts == memory.decay_tick().decayed.facts == 0
    assert memory.consolidate().insights == []
    assert namespace not in memory.namespaces()


def pages(read):
    page = read(limit=3, after=None)
    while page:
        yield page
        page = read(limit=3, after=page[-1].id)


def test_pages_cover_everything_even_while_it_is_deleted(memory):
    memory.add_many({"content": f"Note {number}."} for number in range(8))
    memory.add_facts(
        {"subject": "Ana", "predicate": "owns", "object": f"hat {number}"} for number in range(8)
    )
    assert [
        each for page in pages(lambda **more: memory.facts("Ana", **more)) for each in page
    ] == memory.facts()

    for read in (memory.facts, memory.episodes):
        everything, seen = read(), []
        for page in pages(read):
            seen += page
            memory.forget(page[-1].id)
        assert seen == everything


def test_where_needs_one_source_to_match_every_key(memory):
    memory.add("Ana likes figs.", speaker="Bo", session="a", metadata={"topic": "food", "rank": 1})
    memory.add("Ana likes figs.", speaker="Cy", session="b")

    for where in ({"speaker": "Cy"}, {"session": "a", "topic": "food"}, {"rank": 1.0}):
        assert (len(memory.facts(where=where)), len(memory.episodes(where=where))) == (1, 1)
    for where in ({"speaker": "Cy", "session": "a"}, {"rank": "1"}, {"rank": True}):
        assert memory.facts(where=where) == memory.episodes(where=where) == []
