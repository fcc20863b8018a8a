import pytest

from graphmem import ConflictError, InvalidInputError, Memory, NotFoundError, Policy, Schema


def triples(facts):
    return sorted((fact.subject, fact.predicate, fact.object) for fact in facts)


def test_an_unknown_predicate_holds_many_until_configured(memory):
    memory.add_fact("Ticket 1", "escalated_to", "Ana", valid_from="2025-01-01")
    memory.add_fact("Ticket 1", "escalated_to", "Bo", valid_from="2025-02-01")
    untouched = memory.add_fact("Ana", "likes", "figs").added[0]
    assert len(memory.facts("Ticket 1")) == 2

    report = memory.configure(schema=Schema(predicates={"escalated_to": "one"}))
    assert [fact.object for fact in report.ended] == ["Ana"]
    assert [fact.object for fact in memory.configure(schema=Schema()).reopened] == ["Ana"]
    assert memory.get(untouched.id) == untouched
    assert memory.check().ok


def test_synonyms_inverses_and_opposites(memory):
    rules = {"cardinality": "one", "synonyms": ["kept in"], "inverse": "shelves", "opposite": "barred_from"}
    memory.configure(schema=Schema(predicates={"shelved_in": rules}))
    memory.add_fact("Atlas", "Kept In", "Bay 1", valid_from="2025-01-01")
    memory.add_fact("Bay 2", "shelves", "Atlas", valid_from="2025-02-01")

    assert triples(memory.facts()) == [("Atlas", "shelved_in", "Bay 2")]
    assert memory.facts("Bay 2", "shelves") == memory.facts("atlas", "kept in") == memory.facts()
    memory.add_fact("Atlas", "barred_from", "Bay 2")
    assert triples(memory.facts()) == [("Atlas", "barred_from", "Bay 2")]


def test_a_symmetric_fact_ends_from_either_side(memory):
    memory.add_fact("Ana", "married_to", "Bo", valid_from="2010-01-01")
    assert memory.add_fact("Bo", "married_to", "Ana", valid_from="2012-01-01").added == []
    assert triples(memory.facts("Bo")) == [("Bo", "married_to", "Ana")]

    memory.add_fact("Cy", "married_to", "Bo", valid_from="2020-01-01")
    assert memory.facts("Ana") == []


def test_settings_are_stored_and_a_different_one_names_configure(server, namespace):
    schema, policy = Schema(default_cardinality="one"), Policy(half_life_days=10)
    Memory(namespace, schema=schema, policy=policy).close()

    with Memory(namespace) as later:
        assert (later.settings().schema, later.settings().policy) == (schema, policy)
    Memory(namespace, schema=schema, policy=policy).close()
    for other in ({"schema": Schema()}, {"policy": Policy()}):
        with pytest.raises(ConflictError, match="configure"):
            Memory(namespace, **other)


def test_a_schema_loads_from_toml_as_people_save_it(tmp_path):
    path = tmp_path / "schema.toml"
    path.write_bytes(
        '\ufeff[predicates]\r\nplan = "one"\r\n[predicates.pairs_with]\r\nsymmetric = true\r\n'.encode()
    )
    assert Schema.from_toml(path) == Schema(predicates={"plan": "one", "pairs_with": {"symmetric": True}})

    path.write_text('[predicates]\nplan = "single"')
    with pytest.raises(InvalidInputError, match=r"schema\.toml(?s:.*)predicates\.plan"):
        Schema.from_toml(path)


def test_a_word_cannot_stand_for_two_predicates():
    with pytest.raises(InvalidInputError, match="stands for both"):
        Schema(predicates={"a": {"synonyms": ["c"]}, "b": {"synonyms": ["c"]}})


def test_an_alias_applies_to_the_past_and_the_future(memory):
    memory.add_fact("Bob", "likes", "figs")
    memory.alias("Robert", "Bob")
    memory.add_fact("BÓB", "likes", "plums")

    assert triples(memory.facts()) == [("Robert", "likes", "figs"), ("Robert", "likes", "plums")]
    with pytest.raises(ConflictError, match="merge_entities"):
        memory.alias("Roberta", "Bob")
    with pytest.raises(NotFoundError, match="Zed"):
        memory.merge_entities("Robert", "Zed")
    assert memory.check().ok
