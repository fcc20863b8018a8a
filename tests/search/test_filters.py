"""Filters never starve a result, and any text is a query."""

import pytest

from graphmem import InvalidInputError
from graphmem.search.scoring import fitted


def test_where_finds_a_few_far_memories_among_many_near_ones(scripted):
    near, far = {"team": "red"}, {"team": "blue", "floor": 2}
    scripted.add_many({"content": f"Invoice {n} is overdue.", "metadata": near} for n in range(330))
    scripted.add_facts(
        {"subject": f"Invoice {n}", "predicate": "status", "object": "overdue", "metadata": near}
        for n in range(330)
    )
    scripted.add("The ferns need water.", speaker="Bo", session="s1", metadata=far)
    scripted.add_fact("Bo", "likes", "ferns", metadata=far)

    def found(**where):
        return {hit.text for hit in scripted.search("overdue invoices", where=where)}

    assert found(team="blue") == found(team="blue", floor=2) == {"The ferns need water.", "Bo likes ferns"}
    assert found(speaker="Bo") == found(session="s1") == {"The ferns need water."}
    assert found(team="red", floor=2) == set()
    assert found(floor={"gte": 2}) == found(NOT=[{"team": "red"}]) == found(team="blue")
    assert len(found(team="red")) == 10
    assert len(scripted.search("overdue invoices", 400)) == 400


def test_a_long_history_does_not_hide_the_current_value_or_an_old_one(memory):
    memory.add_facts(
        {"subject": "Bo", "predicate": "lives_in", "object": f"Town {year}", "valid_from": f"{year}-01-01"}
        for year in range(1800, 2025)
    )
    memory.add_fact("Bo", "lives_in", "Ouagadougou", valid_from="2025-01-01")

    def objects(query, **options):
        return [hit.fact.object for hit in memory.search(query, **options)]

    assert objects("Which town does Bo live in?") == ["Ouagadougou"]
    assert objects("Which town does Bo live in?", as_of="1850-06-01") == ["Town 1850"]
    assert objects("Which town does Bo live in?", known_at="2026-01-01") == ["Ouagadougou"]


def test_min_confidence_looks_past_doubtful_matches(memory, clock):
    memory.add_facts({"subject": f"Clerk {n}", "predicate": "likes", "object": "tea"} for n in range(260))
    clock.advance(days=400)
    sure = memory.add_fact("Bo", "owns", "a kayak").added[0]

    assert [hit.id for hit in memory.search("Who likes tea?", min_confidence=0.9)] == [sure.id]
    assert memory.search("Who likes tea?", min_confidence=1) == []


def test_lucene_syntax_in_a_query_is_text(scripted):
    report = scripted.add("The NATO report covers C++").episodes[0]
    scripted.add("The lecture covers C and vitamin C.")

    for query in ("NATO", "C++"):
        first = scripted.search(query)[0]
        assert first.id == report.id
        assert first.explanation.parts["text"] > fitted().weights["words"] / 2
    many_words = " ".join(f"word{number}" for number in range(2000))
    for query in (
        "a AND",
        "(x",
        "a/b:c",
        many_words,
        '"',
        "\\",
        "*",
        "space:*",
        "OR",
        "x" * 50_000,
        "\0",
        "🙂",
    ):
        assert len(scripted.search(query)) == 2
    for query in ("in 0001", "on 31 February 2024", "before 1900", "999 decades ago", "since 2099", "in May"):
        assert len(scripted.search(f"What did the report cover {query}?")) == 2


def test_other_scripts_and_accents_are_matched(memory):
    memory.add_many(
        {"content": text}
        for text in ("小林住在京都", "田中喜欢喝茶", "Zoë flew to Kraków.", "Он живёт в Риге")
    )

    for query, text in (("京都", "京都"), ("krakow", "Kraków"), ("KRAKÓW", "Kraków"), ("риге", "Риге")):
        first = memory.search(query, kind="episode")[0]
        assert text in first.text
        assert first.explanation.parts["text"] > fitted().weights["words"] / 2


def test_the_end_of_a_long_document_is_found_by_word_and_by_meaning(scripted):
    body = " ".join(f"Clause {number} sets out the duties of the tenant." for number in range(150))
    document = scripted.add(body + " Finally, a parrot named Quibble may live on the balcony.").episodes[0]
    scripted.add_many({"content": f"Meeting {number} was about the budget."} for number in range(60))

    for query in ("Quibble", "Are pet birds allowed?"):
        assert scripted.search(query)[0].id == document.id
    assert "a parrot named Quibble" in scripted.context("Quibble", max_tokens=400)


def test_an_empty_namespace_gives_nothing_and_stays_uncreated(memory):
    assert memory.search("anything") == []
    assert memory.context("anything") == memory.context() == ""
    assert memory.namespaces(prefix=memory.namespace) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda memory: memory.search(" "),
        lambda memory: memory.search("x", 0),
        lambda memory: memory.search("x", kind="facts"),
        lambda memory: memory.search("x", min_confidence=2),
        lambda memory: memory.search("x", min_score=-1),
        lambda memory: memory.search("x", also="team"),
        lambda memory: memory.search("x", since="2026", until="2025"),
        lambda memory: memory.search("x", reranker="a model"),
        lambda memory: memory.context(max_tokens=0),
        lambda memory: memory.context(""),
        lambda memory: memory.subscribe("x", min_score=-1),
        lambda memory: memory.subscribe("x").get(-1),
    ],
)
def test_bad_arguments_are_refused(memory, call):
    with pytest.raises(InvalidInputError):
        call(memory)
