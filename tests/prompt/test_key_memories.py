"""What is shown whatever the query, and the profile."""

import re

import pytest

from graphmem import Policy
from graphmem.prompt import key_memories
from graphmem.prompt.packing import tokens
from graphmem.store.connection import Connection


def always(memory, query="Where is the spare key?", **options):
    return memory.context(query, **options).partition("Always:\n")[2].partition("\nRelated")[0]


def test_instructions_and_health_come_every_time_in_the_user_s_words(scripted, say, claim):
    dashes, once = "pls stop using em dashes", "For this one email, no bullet points"
    say("2025-01-01", dashes, claim.note(dashes, "instruction"))
    say("2025-01-02", "penicillin gives me hives", claim.fact("allergic_to", "penicillin"))
    say("2025-01-03", "my heart skips", claim.note("my heart skips", importance=0.95))
    say("2025-01-04", "never push on Fridays", claim.fact("does_not_want", "Fridays"))
    say("2025-01-05", once, claim.fact("does_not_want", "bullet points", category="passing"))
    say("2025-01-06", "I play the oboe", claim.fact("plays", "oboe", importance=0.8))
    say("2025-02-01", "dashes are ok in poems", claim.on(dashes, "follow"))
    scripted.add("The spare key is under the blue pot.")

    assert always(scripted).splitlines() == [
        f'- 2025-01-01 user: "{dashes}"',
        '  - 2025-02-01 user: "dashes are ok in poems"',
        '- 2025-01-02 user: "penicillin gives me hives"',
        '- 2025-01-03 user: "my heart skips"',
        '- 2025-01-04 user: "never push on Fridays"',
    ]
    assert always(scripted, key_facts=False) == always(scripted, kind="episode") == ""


def test_what_was_known_has_the_key_facts_of_then_without_the_whole_log(scripted, clock, monkeypatch):
    nuts = scripted.add_fact("user", "allergic_to", "peanuts").added[0]
    diet = scripted.add_fact("user", "diet", "vegan").added[0]
    then = clock.now
    clock.advance(days=1)
    scripted.correct(nuts.id, object="sesame")
    scripted.end_fact(diet.id, at=then)
    # More later ones than are looked through.
    scripted.add_facts({"subject": "user", "predicate": "takes", "object": f"pill {n}"} for n in range(30))
    monkeypatch.setattr(key_memories, "_WINDOW", 3)
    monkeypatch.setattr(key_memories, "_USUAL_WINDOW", 3)
    ran, read = [], Connection.read
    monkeypatch.setattr(Connection, "read", lambda *a, **given: ran.append(a[1]) or read(*a, **given))

    shown = always(scripted, known_at=then, max_tokens=400)

    assert sorted(re.findall("peanuts|vegan|sesame|pill", shown)) == ["peanuts", "vegan"]
    assert "store/list_claims" not in ran


def test_many_instructions_keep_to_their_share_and_leave_room_for_health(scripted):
    for number in range(30):
        scripted.add(f"Always sign letter {number} in green ink.", category="instruction")
    scripted.add_fact("user", "allergic_to", "peanuts")
    scripted.add_many({"content": f"Spare key {number} is under a pot."} for number in range(30))

    shown = always(scripted, max_tokens=500)

    assert "peanuts" in shown
    assert 70 < tokens(shown) <= 100


def test_the_profile_suits_a_project(scripted, say, claim):
    reason = "We went with arq. Celery kept dropping jobs."
    say("2025-01-01", "Store all times in UTC", claim.note("Store all times in UTC", "instruction"))
    say("2025-01-02", reason, claim.note("We went with arq", "decision"))
    say("2025-01-03", "Must fix the flaky test", claim.note("Must fix the flaky test", "task"))
    say("2025-01-04", "Must bump Node", claim.note("Must bump Node", "task"))
    say("2025-01-05", "Node is bumped", claim.on("Must bump Node", "stop"))
    say("2025-01-06", "Got a cold", claim.note("Got a cold", "passing"))
    say("2025-01-07", "Lena's on call", claim.fact("is", "on call", "Lena"))
    say("2025-01-08", "Imagine me as a pilot", claim.fact("works_as", "pilot", confidence=0.4))
    say("2025-01-09", "im in Graz", claim.fact("lives_in", "Graz"))
    scripted.add_fact("user", "allergic_to", "peanuts")

    assert scripted.context().splitlines()[1:] == [
        "Instructions and conventions:",
        '- 2025-01-01 user: "Store all times in UTC"',
        "Health:",
        '- "user allergic to peanuts" (since 2026-01-01)',
        "About the user:",
        '- 2025-01-09 user: "im in Graz"',
        'About "Lena":',
        '- 2025-01-07 user: "Lena\'s on call"',
        "Decisions:",
        f'- 2025-01-02 user: "{reason}"',
        "Open tasks and plans:",
        '- 2025-01-03 user: "Must fix the flaky test"',
    ]
    assert "pilot" in scripted.context(min_confidence=0.3)
    assert "peanuts" in scripted.context(max_tokens=60)
    assert "cold" in scripted.context(as_of="2025-01-10")


def test_no_section_crowds_out_another(scripted, claim):
    scripted.add_facts(claim.fact("likes", f"song {n}", importance=0.85) for n in range(60))
    scripted.add("Renew the certificate.", category="task")

    assert "certificate" in scripted.context(max_tokens=300)


@pytest.fixture
def secrets(scripted, say, claim):
    """As a namespace holds them that does not blank them, or did not when they were said."""
    scripted.configure(policy=Policy(blank_secrets=False))
    vital = {"importance": 0.95}
    both = "I am allergic to nuts, and my password is hunter2"
    say("2025-01-01", both, claim.fact("allergic_to", "nuts", quote="I am allergic to nuts", **vital))
    say("2025-01-02", "card 4111 1111 1111 1111", claim.note("card 4111 1111 1111 1111", **vital))
    say("2025-01-03T10:00", "What is the router's password?", speaker="assistant", session="a")
    say("2025-01-03T10:01", "Tulip77x", claim.fact("password_is", "Tulip77x", **vital), session="a")
    scripted.pin(scripted.add_fact("the wifi", "password_is", "Sunflower9").added[0].id)
    scripted.pin(scripted.add("My PIN code is safe, but the token is abc123XYZ789").episodes[0].id)
    return "hunter2", "4111", "Tulip77x", "Sunflower9", "abc123XYZ789"


def test_a_secret_is_shown_only_to_a_query_that_asks_for_it(scripted, secrets):
    for query in (None, "What should I cook tonight?"):
        text = scripted.context(query)
        assert "allergic to nuts" in text
        assert [each for each in secrets if each in text] == []

    text = scripted.context("What is the wifi password?")
    assert "Sunflower9" in text.partition("Related")[2]
    assert "4111" not in text


def test_a_secret_between_two_statements_is_not_quoted_with_them(scripted, say, claim):
    scripted.configure(policy=Policy(blank_secrets=False))
    first, last = "I keep bees behind the shed at the far end of the garden.", "I grow leeks."
    text = f"{first} Password: hunter2!\n{last}{' So it goes.' * 5}"
    say("2025-01-01", text, claim.note(first), claim.note(last))

    shown = scripted.context()

    assert first in shown
    assert "hunter2" not in shown


def test_age_does_not_make_an_allergy_doubtful(scripted, clock, claim):
    scripted.add_facts([claim.fact("allergic_to", "peanuts"), claim.fact("likes", "peanuts")])
    clock.advance(days=900)

    assert scripted.context(min_confidence=0.8).splitlines()[2:] == [
        '- "user allergic to peanuts" (since 2026-01-01)'
    ]
