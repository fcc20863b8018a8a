"""Questions that take more than one fact."""

import pytest

from graphmem.search.walk import WalkedEdge, neighbourhood, pagerank


def state(memory, *triples):
    items = (dict(zip(("subject", "predicate", "object"), each, strict=True)) for each in triples)
    return memory.add_facts(items).added


def objects(memory, query, top_k=10):
    return [hit.fact.object for hit in memory.search(query, top_k, kind="fact", reinforce=False)]


def test_three_hops_through_a_hub_and_past_lookalikes(memory):
    state(
        memory,
        ("user", "has_sister", "Lena"),
        ("Lena", "works_at", "Borel"),
        ("Borel", "has_office_in", "Graz"),
        *((f"Firm {number}", "has_office_in", f"Town {number}") for number in range(60)),
        *((f"Clerk {number}", "works_at", "Borel") for number in range(60)),
        *(("user", "likes", f"song {number}") for number in range(60)),
    )

    hits = memory.search("Where does my sister's employer have its office?", 3, kind="fact")

    assert {hit.fact.object for hit in hits} == {"Lena", "Borel", "Graz"}
    answer = next(hit for hit in hits if hit.fact.object == "Graz")
    assert answer.explanation.path == [
        "user has sister Lena",
        "Lena works at Borel",
        "Borel has office in Graz",
    ]


def test_the_walk_follows_what_is_true_now(memory, clock):
    state(
        memory,
        ("Ana", "works_at", "Borel"),
        ("Borel", "located_in", "Graz"),
        ("Oskarn", "located_in", "Riga"),
    )
    clock.advance(days=30)
    state(memory, ("Ana", "works_at", "Oskarn"))
    question = "In which city is Ana's employer?"

    assert set(objects(memory, question, 2)) == {"Oskarn", "Riga"}
    assert {hit.fact.object for hit in memory.search(question, 2, as_of="2026-01-15")} == {"Borel", "Graz"}


def test_an_episode_is_reached_through_its_fact(scripted, script):
    said = {
        "My sister Lena works at Borel.": [("user", "has_sister", "Lena"), ("Lena", "works_at", "Borel")],
        "Borel is based in Graz.": [("Borel", "located_in", "Graz")],
        "Oskarn is based in Riga.": [("Oskarn", "located_in", "Riga")],
    }
    for text, triples in said.items():
        claims = (dict(zip(("subject", "predicate", "object"), each, strict=True)) for each in triples)
        scripted.add(script.say(text, *claims), session=text)

    hits = scripted.search("Where is the company that my sister works at based?", kind="episode")

    assert hits[-1].text == "Oskarn is based in Riga."
    assert next(hit for hit in hits if "Graz" in hit.text).explanation.path[-1] == "Borel located in Graz"


def test_an_alias_names_its_entity(memory):
    state(memory, ("Robert Quill", "lives_in", "Riga"), ("Bobbie Stone", "lives_in", "Bern"))
    memory.alias("Robert Quill", "Bob")

    assert objects(memory, "Where does Bob live?")[0] == "Riga"


def test_the_walk_stays_in_its_namespace(memory):
    other = memory.for_namespace(memory.namespace + "-b")
    memory.add("Borel uses Go.")
    other.add("Borel owes 900.")
    state(other, ("Go", "created_by", "Google"))

    hits = memory.search("What does Borel owe, and who created what it uses?", include_history=True)

    assert hits
    assert all("Go" in hit.text and "Google" not in hit.text for hit in hits)
    assert "900" not in memory.context("Borel owes")


def flows(*links):
    graph = neighbourhood(
        WalkedEdge(f"{one}-{other}", one, other, weight, False) for one, other, weight in links
    )
    return {fact: visit.flow for fact, visit in pagerank(graph, {"a": 1.0}).items()}


def test_flow_divides_by_weight_and_a_hub_passes_on_little():
    spokes = [("hub", f"spoke{number}", 1.0) for number in range(20)]
    flow = flows(("a", "b", 1.0), ("b", "c", 1.0), ("a", "hub", 1.0), ("a", "weak", 0.5), *spokes)

    assert flow["a-b"] == pytest.approx(2 * flow["a-weak"])
    assert flow["b-c"] == pytest.approx(20 * flow["hub-spoke0"])
    assert flow["b-c"] < flow["a-b"]
