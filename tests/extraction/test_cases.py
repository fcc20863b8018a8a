"""Faults reported against other memory stores that begin with misreading a text."""

from datetime import UTC, datetime


def add(memory, *texts):
    """A month apart, from January 2025."""
    for month, text in enumerate(texts, 1):
        memory.add(text, at=datetime(2025, month, 1, tzinfo=UTC))


def current(memory, **options):
    return {(fact.subject, fact.predicate, fact.object) for fact in memory.facts(**options)}


def ended(memory):
    """Without notes, since a statement may give one beside its facts."""
    facts = (each for each in memory.facts(include_history=True) if each.predicate != "noted")
    return {(fact.subject, fact.predicate, fact.object) for fact in facts if fact.valid_to}


def test_another_fact_about_the_same_names_ends_nothing(memory):
    add(memory, "Ana works at Borel.", "Ana manages Borel's wiki.")
    assert ("Ana", "works_at", "Borel") in current(memory)
    assert any("Borel's wiki" in fact.text for fact in memory.facts())
    assert ended(memory) == set()


def test_moving_between_projects_leaves_home_alone(memory):
    add(memory, "Ana lives in Oslo.", "Ana is on project Elm.", "Ana moved from Elm to project Fir.")
    assert current(memory) == {("Ana", "lives_in", "Oslo"), ("Ana", "on_project", "Fir")}
    assert ended(memory) == {("Ana", "on_project", "Elm")}


def test_a_stop_ends_a_fact_and_keeps_its_past(memory):
    memory.add("Bo plays chess.", at="2025-01-01")
    (fact,) = memory.add("Bo stopped playing chess.", at="2025-06-01").ended
    assert fact.valid_to == datetime(2025, 6, 1, tzinfo=UTC)
    assert current(memory) == set()
    assert memory.search("What does Bo play?", kind="fact", as_of="2025-03-01")[0].fact.object == "chess"


def test_a_new_count_replaces_the_old(memory):
    add(memory, "The team has 7 members.", "The team has 8 members.")
    (fact,) = memory.facts()
    assert [each.object[0] for each in memory.history(fact.id)] == ["7", "8"]


def test_a_dislike_ends_the_like(memory):
    add(memory, "I like olives.", "I dislike olives.")
    assert (current(memory), ended(memory)) == (
        {("user", "dislikes", "olives")},
        {("user", "likes", "olives")},
    )


def test_two_peoples_cars_are_two_things(memory):
    add(memory, "My car is red.", "My sister's car is blue.")
    assert {fact.object for fact in memory.facts()} == {"red", "blue"}


def test_text_in_another_language_is_kept_and_found_with_no_invented_fact(memory):
    add(memory, "小林住在京都", "I like figs.")
    assert memory.search("京都")[0].text == "小林住在京都"
    assert current(memory) == {("user", "likes", "figs")}


def test_context_fed_back_by_the_assistant_adds_and_strengthens_nothing(memory):
    add(memory, "I live in Graz.", "I like figs.")
    before, echo = memory.facts(), memory.context(reinforce=False)
    assert "Graz" in echo
    for _ in range(20):
        result = memory.add([{"role": "assistant", "content": echo}])
        assert (result.added, result.confirmed) == ([], [])
    assert memory.facts() == before


def test_a_person_and_a_place_of_one_name_are_two_entities(memory, cypher):
    add(memory, "Jordan works at Borel.", "I flew to Jordan.")
    query = "MATCH (e:Entity {namespace: $namespace, name: 'Jordan'}) RETURN count(e) AS entities"
    assert cypher(query, namespace=memory.namespace) == [{"entities": 2}]


def test_names_that_differ_in_a_number_never_merge(memory):
    add(memory, "Gate 14 is shut.", "Gate 15 is open.")
    assert current(memory) == {("Gate 14", "status", "shut"), ("Gate 15", "status", "open")}


def test_the_framework_notes_keep_each_choice_in_its_scope(memory):
    add(
        memory,
        "Uses Express for the API gateway",
        "Express middleware patterns for auth",
        "Evaluating Fastify as Express replacement",
        "Migrated main service to Fastify",
        "Trying Hono for the new edge service",
    )
    assert {(fact.predicate, fact.object, fact.scope) for fact in memory.facts()} == {
        ("uses", "Express", "API gateway"),
        ("uses", "Fastify", "main service"),
        ("trying", "Hono", "edge service"),
    }
    assert ended(memory) == {("user", "considering", "Fastify")}
    assert current(memory, as_of="2025-02-01") == {("user", "uses", "Express")}
    moved = memory.add("Moved the API gateway from Express to Fastify", at="2025-06-15")
    assert [(fact.object, fact.scope) for fact in moved.ended] == [("Express", "API gateway")]
    assert ("Fastify", "API gateway") in [(fact.object, fact.scope) for fact in moved.added]
