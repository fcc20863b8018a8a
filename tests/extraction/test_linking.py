"""Changes as people tell of them, in a real memory that holds many other facts."""

from datetime import UTC, date, datetime, timedelta

import pytest

OTHERS = [
    {"subject": "user", "predicate": predicate, "object": f"{thing} {number}", "valid_from": "2025-01-15"}
    for predicate, thing in (("uses", "widget"), ("owns", "stamp"), ("likes", "song"))
    for number in range(44)
]
# The messages, and words of the objects that are current afterwards and of those that have ended.
KINDS = {
    "a story": (
        ["I live in Leeds", "We made it! Finally in Glasgow, moved Saturday"],
        ["Glasgow"],
        ["Leeds"],
    ),
    "a statement that looks like a question": (
        ["I'm vegetarian", "So I guess I'm pescatarian now??"],
        ["pescatarian"],
        ["vegetarian"],
    ),
    "another word for the slot": (["My manager is Greg", "My new boss is called Aisha"], ["Aisha"], ["Greg"]),
    "an end that names only the kind": (["I drive a Corolla", "Sold the car last week"], [], ["Corolla"]),
    "facts that fall together": (
        ["I take sertraline 50mg", "my sertraline went up to 100mg", "im not on sertraline any more"],
        [],
        ["50mg", "sertraline", "100mg"],
    ),
    "one of two, told by its kind": (
        ["billing-api runs on Fly.io, and uses arq", "billing-api is back on Celery"],
        ["Fly.io", "Celery"],
        ["arq"],
    ),
    "a version": (
        ["billing-api uses Postgres 15", "billing-api database upgraded from Postgres 15 to Postgres 17"],
        ["Postgres 17"],
        ["Postgres 15"],
    ),
    "a town in its country": (["I live in Porto", "I live in Portugal"], ["Porto", "Portugal"], []),
    "a move abroad": (
        ["I live in Porto", "I live in Portugal", "I moved to Graz"],
        ["Graz"],
        ["Porto", "Portugal"],
    ),
    "a plan called off": (["We're going to Japan in October", "We cancelled Japan"], [], ["Japan"]),
}
BURIED = {
    "by its kind": ("I use Vim", "Switched to Zed", "Vim", "Zed"),
    "by its slot": ("My rent is 900", "Rent went up to 950", "900", "950"),
    "by its entity": (
        "The orders service uses Postgres",
        "We moved the orders service to MySQL",
        "Postgres",
        "MySQL",
    ),
}


def tell(memory, *texts):
    return [memory.add(text, at=date(2025, 1, 1) + timedelta(days=30 * n)) for n, text in enumerate(texts)]


def told(memory, **options):
    return [fact for fact in memory.facts(**options) if fact.episode_ids]


@pytest.mark.parametrize(("texts", "current", "ended"), KINDS.values(), ids=KINDS)
def test_a_change_lands(memory, clock, texts, current, ended):
    clock.set("2025-06-01")
    tell(memory, *texts)
    assert {fact.object for fact in memory.facts() if not fact.predicate.startswith("does_not")} == set(
        current
    )
    over = [
        fact for fact in memory.facts(include_history=True) if fact.valid_to and fact.valid_to < clock.now
    ]
    assert {fact.object for fact in over} == set(ended)
    assert not any(fact.retracted for fact in over)


def test_a_change_finds_its_fact_behind_many_others(memory):
    memory.add_many({"content": first, "at": "2025-01-01"} for first, *_ in BURIED.values())
    memory.add_facts(OTHERS)
    for kind, (_, later, old, new) in BURIED.items():
        result = memory.add(later, at="2025-02-01")
        assert ([each.object for each in result.ended], [each.object for each in result.added]) == (
            [old],
            [new],
        ), kind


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


def test_an_event_has_its_date_and_does_not_hold_for_ever(memory):
    (fact,) = memory.add("I ran the Berlin marathon last Sunday", at="2025-04-09").added
    assert (fact.valid_from.date(), fact.valid_to.date()) == (date(2025, 4, 6), date(2025, 4, 7))


def test_a_plan_stands_until_its_date_has_passed(memory):
    (fact,) = memory.add("I signed up for the run in September", at="2025-04-09").added
    assert (fact.valid_from.date(), fact.valid_to.date()) == (date(2025, 4, 9), date(2025, 10, 1))


def test_a_plan_ends_when_it_is_carried_out(memory):
    tell(memory, "I'm planning to move to Graz.", "Finally moved to Graz!")
    assert [(fact.predicate, fact.object) for fact in memory.facts()] == [("lives_in", "Graz")]
