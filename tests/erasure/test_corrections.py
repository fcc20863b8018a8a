"""A corrected fact still has its sources' words, so erasure follows the correction."""

import pytest

from graphmem import HeldError

pytestmark = pytest.mark.usefixtures("cheap_vectors")


def say(memory, id, **more):
    told = [{"subject": "user", "predicate": "lives_in", "object": "Zorbia"}]
    memory.add("I live in Zorbia.", id=id, facts=told, **more)
    return memory.facts()[0]


def test_a_fact_whose_dates_were_corrected_goes_with_its_episode(memory, namespace, stored_text):
    once = memory.correct(say(memory, "said").id, valid_from="2020-01-01").added[0]
    twice = memory.correct(once.id, valid_from="2019-01-01").added[0]

    assert twice.id in memory.forget("said").facts
    assert "zorbia" not in stored_text(namespace)
    assert memory.stats().claims == memory.stats().entities == 0


def test_it_stays_while_another_source_does(memory):
    say(memory, "first", metadata={"form": 1, "note": "private"})
    memory.correct(say(memory, "second", metadata={"form": 2}).id, valid_from="2020-01-01")
    memory.forget("first")

    assert [(each.valid_from.year, each.metadata) for each in memory.facts(where={"form": 2})] == [
        (2020, {"form": 2})
    ]
    assert memory.check().problems == []
    memory.forget("second")
    assert memory.facts(include_history=True) == []


def test_a_value_that_the_caller_gave_stays(memory, namespace, stored_text):
    graz = memory.correct(say(memory, "said", metadata={"from": "Zorbia"}).id, object="Graz").added[0]
    memory.correct(graz.id, valid_from="2020-01-01")
    memory.forget("said")

    assert [each.object for each in memory.facts()] == ["Graz"]
    assert "zorbia" not in stored_text(namespace)


def test_forgetting_the_corrected_fact_blanks_its_words_in_the_source(memory, namespace, stored_text):
    corrected = memory.correct(say(memory, "said").id, valid_from="2020-01-01").added[0]

    assert memory.forget(corrected.id).blanked == ["said"]
    assert "zorbia" not in stored_text(namespace)


def test_a_hold_on_the_corrected_fact_protects_the_episode(memory):
    corrected = memory.correct(say(memory, "said").id, valid_from="2020-01-01").added[0]
    memory.hold(corrected.id, "case 7")

    with pytest.raises(HeldError, match="case 7"):
        memory.forget("said")
    assert memory.forget_all().held == [corrected.id]
    assert memory.get("said").text == "I live in Zorbia."
