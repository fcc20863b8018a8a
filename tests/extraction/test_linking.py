"""Changes as people tell of them, in a real memory that holds many other facts."""

from datetime import UTC, date, datetime, timedelta

import pytest

OTHERS = [
    {"subject": "user", "predicate": predicate, "object": f"{thing} {number}", "valid_from": "2025-01-15"}
    for predicate, thing in (("uses", "widget"), ("owns", "stamp"), ("likes", "song"))
    for number in range(44)
]
BURIED = {
    "by its kind": ("I use Vim", "Switched to Zed", "Vim", "Zed"),
    "by its slot": ("My rent is 900", "Rent went up to 950", "900", "950"),
    "by its entity": (
        "The orders service uses Postgres",
        "The orders service uses MySQL now, not Postgres",
        "Postgres",
        "MySQL",
    ),
}


def tell(memory, *texts):
    return [memory.add(text, at=date(2025, 1, 1) + timedelta(days=30 * n)) for n, text in enumerate(texts)]


def test_a_change_finds_its_fact_behind_many_others(memory):
    memory.add_many({"content": first, "at": "2025-01-01"} for first, *_ in BURIED.values())
    memory.add_facts(OTHERS)
    for kind, (_, later, old, new) in BURIED.items():
        result = memory.add(later, at="2025-02-01")
        assert [each.object for each in result.ended] == [old], kind
        assert new in [each.object for each in result.added], kind


def test_a_slip_is_retracted_and_not_ended(memory):
    first, _ = tell(
        memory, "I'm allergic to sesame", "That was wrong. It's my brother who is allergic, not me"
    )
    assert memory.get(first.added[0].id).retracted
    assert memory.facts("user", "allergic_to", as_of="2025-01-15") == []


def test_a_late_message_is_linked_as_if_it_had_come_in_order(memory):
    memory.add("Switched to Zed", at="2025-06-01")
    (vim,) = memory.add("I use Vim", at="2025-01-01").added
    assert vim.valid_to == datetime(2025, 6, 1, tzinfo=UTC)
    assert [fact.object for fact in memory.facts()] == ["Zed"]
    assert memory.check().ok


def test_the_speakers_name_is_the_speaker_until_that_is_taken_back(memory):
    tell(memory, "My name is Ilse", "Ilse likes figs.")
    assert {fact.text for fact in memory.facts()} == {"user's name is Ilse", "user likes figs"}
    memory.unalias("Ilse")
    assert {fact.text for fact in memory.facts()} == {"user's name is Ilse", "Ilse likes figs"}
    assert memory.check().ok


def test_erasure_follows_the_speakers_name(memory, stored_text):
    tell(memory, "My name is Ilse", "I live in Graz.")
    memory.forget_entity("Ilse")
    assert "ilse" not in stored_text(memory.namespace)
    assert memory.facts() == []


def test_erasing_the_name_alone_takes_its_alias_along(memory, stored_text):
    named, _ = tell(memory, "My name is Ilse", "I live in Graz.")
    memory.forget(named.added[0].id)
    assert "ilse" not in stored_text(memory.namespace)
    assert [fact.object for fact in memory.facts()] == ["Graz"]


def test_a_first_name_is_the_one_person_who_has_it_and_with_two_is_neither(memory):
    tell(memory, "Dorian Vexley lives in Oslo.", "Dorian plays chess.")
    assert [fact.subject for fact in memory.facts(predicate="plays")] == ["Dorian Vexley"]
    (second,) = memory.add("Dorian Quill lives in Lima.", at="2025-06-01").episodes
    assert [fact.subject for fact in memory.facts(predicate="plays")] == ["Dorian"]
    memory.forget(second.id)
    assert [fact.subject for fact in memory.facts(predicate="plays")] == ["Dorian Vexley"]
    assert memory.check().ok


@pytest.mark.parametrize("text", ["I have a cold today", "I'm staying in Lisbon this week"])
def test_what_passes_ends_by_itself_and_ends_nothing_else(memory, text):
    memory.add("I live in Graz", at="2025-01-01")
    memory.add(text, at="2025-04-08")
    assert len(memory.facts(as_of="2025-04-09")) == 2
    assert [fact.object for fact in memory.facts(as_of="2025-04-20")] == ["Graz"]


def test_a_task_ends_when_it_is_done(memory):
    _, done = tell(memory, "I need to renew my passport", "Renewed the passport today")
    assert [(fact.predicate, fact.category) for fact in done.ended] == [("noted", "task")]


def test_a_son_with_the_speakers_name_is_somebody_else(memory):
    tell(memory, "My name is Alex", "My son Alex is allergic to peanuts")
    assert [fact.subject for fact in memory.facts(predicate="allergic_to")] == ["Alex (user's son)"]


def test_a_batch_is_linked_as_its_messages_are_one_by_one(memory):
    texts = [text for first, later, *_ in BURIED.values() for text in (first, later)]
    batched = memory.for_namespace(f"{memory.namespace}-batched")
    batched.add_many(
        {"content": text, "at": date(2025, 1, 1) + timedelta(days=30 * n)} for n, text in enumerate(texts)
    )
    tell(memory, *texts)
    one_by_one, together = (
        {(fact.text, fact.valid_to) for fact in each.facts(include_history=True)}
        for each in (memory, batched)
    )
    assert one_by_one == together
    assert sum(valid_to is not None for _, valid_to in together) >= len(BURIED)
