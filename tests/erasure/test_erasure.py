import pytest

from graphmem import HeldError, InvalidInputError, NotFoundError


def triples(facts):
    return sorted((fact.subject, fact.predicate, fact.object) for fact in facts)


@pytest.fixture
def size(cypher, namespace):
    query = "MATCH (n {namespace: $namespace}) RETURN count(n) AS nodes, sum(COUNT { (n)-->() }) AS edges"
    return lambda: cypher(query, namespace=namespace)[0]


@pytest.mark.parametrize("earlier", [[], ["Cy likes figs.", "Bo owns a kayak."]])
def test_case_9_forgetting_an_episode_restores_the_counts(memory, size, earlier):
    for text in earlier:
        memory.add(text)
    before = size()
    result = memory.add("Cy owns a kayak.")
    assert size() != before

    report = memory.forget(result.episodes[0].id)
    assert (report.episodes, report.facts) == ([result.episodes[0].id], [result.added[0].id])
    assert size() == before


def test_case_10_nothing_is_left_after_consolidation(memory, namespace, stored_text):
    secret = memory.add("Cy's locker code is ZX41.").episodes[0]
    memory.add("Cy likes figs.")
    memory.consolidate()
    memory.forget(secret.id)

    assert "zx41" not in stored_text(namespace)
    assert [fact.object for fact in memory.facts()] == ["figs"]


def test_what_an_erased_episode_ended_reopens(memory):
    memory.add("Ana lives in Oslo.", at="2020-01-01")
    memory.add("Ana lives in Lima.", at="2022-01-01", id="move")
    memory.add("Ana likes figs.")

    assert [fact.object for fact in memory.forget("move").reopened] == ["Oslo"]
    assert memory.check().ok


def test_a_dry_run_reports_the_same_and_changes_nothing(memory, namespace, stored_text):
    memory.add("Ana lives in Oslo.", at="2020-01-01")
    memory.add("Ana lives in Lima.", at="2022-01-01", id="move")
    before = stored_text(namespace)

    rehearsal = memory.forget("move", dry_run=True)
    assert stored_text(namespace) == before
    assert rehearsal == memory.forget("move").model_copy(update={"dry_run": True})


def test_claims_resolved_through_an_erased_episode_are_read_again(memory, namespace, stored_text):
    memory.add("My sister Ottilie is a nurse.", session="chat", id="who")
    memory.add("She lives in Graz.", session="chat")
    memory.add("My sister likes figs.", session="chat")
    assert ("Ottilie", "lives_in", "Graz") in triples(memory.facts())

    memory.forget("who")
    fresh = memory.for_namespace(f"{namespace}-fresh")
    fresh.add("She lives in Graz.", session="chat")
    fresh.add("My sister likes figs.", session="chat")
    assert "ottilie" not in stored_text(namespace)
    assert triples(memory.facts()) == triples(fresh.facts()) != []
    assert memory.check().ok


def test_an_entity_takes_the_spelling_of_what_remains(memory):
    first = memory.add_fact("ANA", "likes", "figs").added[0]
    memory.add_fact("Ana", "likes", "plums")
    memory.forget(first.id)

    assert [fact.text for fact in memory.facts()] == ["Ana likes plums"]


def test_erasing_a_fact_blanks_its_words_and_spares_the_others(memory, namespace, stored_text, cypher):
    episode = memory.add("I live in Graz and I work at Borel.").episodes[0]
    vector = "MATCH (e:Episode {namespace: $namespace}) RETURN e.embedding AS vector"
    before = cypher(vector, namespace=namespace)
    report = memory.forget(memory.facts(predicate="lives_in")[0].id)

    assert report.blanked == [episode.id]
    assert "graz" not in stored_text(namespace)
    assert cypher(vector, namespace=namespace) != before
    assert "work at Borel" in memory.get(episode.id).text
    assert [fact.object for fact in memory.facts()] == ["Borel"]


def test_the_report_names_episodes_that_still_mention_the_value(memory):
    fact = memory.add("I live in Graz.").added[0]
    question = memory.add("Is GRAZ far from the sea?").episodes[0]
    memory.add("Are the cattle grazing?")

    assert memory.forget(fact.id).still_mentioned_in == [question.id]


def test_an_ended_fact_leaves_neither_its_stop_nor_its_end(memory, namespace, stored_text):
    owned = memory.add("Cy owns a kayak.", at="2025-01-01").added[0]
    memory.add("Cy sold the kayak.", at="2025-02-01")
    liked = memory.add("Cy likes quinces.", at="2025-01-01")
    memory.end_fact(liked.added[0].id)
    memory.forget(owned.id)
    memory.forget(liked.episodes[0].id)

    assert "kayak" not in stored_text(namespace)
    assert "quince" not in stored_text(namespace)


def test_forget_entity_erases_every_name_of_it_from_every_tier(memory, clock, namespace, stored_text):
    memory.add("Zoë works at Borel. Bo works at Borel.", importance=0)
    memory.add("Have you heard from ZOE lately?")
    memory.add("I like quinces.", speaker="Zoë")
    memory.alias("Zoë", "Zozo")
    memory.add("Zozo's dog is a beagle.")
    clock.advance(days=400)
    assert memory.decay_tick().archived.facts

    report = memory.forget_entity("zoe")
    text = stored_text(namespace)
    assert not any(word in text for word in ("zoe", "zoë", "zozo", "quince"))
    assert report.still_mentioned_in == []
    assert triples(memory.facts(include_archived=True)) == [("Bo", "works_at", "Borel")]
    assert memory.check().ok
    with pytest.raises(NotFoundError):
        memory.forget_entity("Zoë")


def test_forget_all_takes_one_session_or_everything(memory, size):
    memory.add("I live in Oslo.", session="a", at="2020-01-01")
    memory.add("I live in Lima. " + "The rest is long. " * 200, session="b", at="2022-01-01")
    memory.add_fact("Bo", "likes", "figs", metadata={"form": 7})

    memory.forget_all(where={"session": "b"})
    assert sorted(fact.object for fact in memory.facts()) == ["Oslo", "figs"]
    assert len(memory.forget_all(where={"form": 7}).facts) == 1
    with pytest.raises(InvalidInputError, match="leave it out"):
        memory.forget_all(where={})
    memory.forget_all()
    assert size() == {"nodes": 0, "edges": 0}


def test_a_hold_stops_every_erasure(memory):
    held = memory.add("Ana works at Borel.")
    memory.add("Ana likes figs.")
    fact, episode = held.added[0], held.episodes[0]

    for protected in (fact.id, episode.id):
        memory.hold(protected, "case 7")
        for id in (fact.id, episode.id):
            with pytest.raises(HeldError, match="case 7"):
                memory.forget(id)
        assert memory.forget_entity("Ana").held == [protected]
        assert memory.forget_all().held == [protected]
        assert (memory.get(fact.id).text, memory.get(episode.id).text) == (fact.text, episode.text)
        memory.release(protected)
    assert memory.forget_all().facts == [fact.id]


def test_resending_a_blanked_message_does_not_bring_its_words_back(memory):
    memory.forget(memory.add("I live in Graz.", id="m1").added[0].id)

    assert "Graz" not in memory.add("I live in Graz.", id="m1").episodes[0].text
    assert memory.facts() == []
