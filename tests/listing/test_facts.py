import pytest


@pytest.mark.parametrize("known_at", [None, "2026-02-01"])
def test_facts_are_filtered_by_object_and_category(scripted, known_at):
    stated = ("Ana works_at Borel", "Bo works_at Borel", "Bo likes Borel", "Ana married_to Bo", "Ana age 30")
    for each in stated:
        subject, predicate, object = each.split()
        scripted.add_fact(subject, predicate, object)
    scripted.add("Call Borel", category="task")

    def found(*parts, **options):
        return sorted(fact.text for fact in scripted.facts(*parts, known_at=known_at, **options))

    assert found(object="borel") == ["Ana works at Borel", "Bo likes Borel", "Bo works at Borel"]
    assert (
        found("Bo", "works_at", "Borel") == found(predicate="employs", object="Bo") == ["Bo works at Borel"]
    )
    assert found(object="Ana") == found("Bo", None, "Ana") == ["Bo married to Ana"]
    assert found(object=30) == ["Ana's age is 30"]
    assert found("Ana", object="Saab") == found(object="Saab") == []
    assert found(category="task") == ["Call Borel"]
