"""A message that says an earlier fact was never true, and why a fact holds."""

import pytest

from graphmem import InvalidInputError, NotFoundError

SESAME = {"subject": "user", "predicate": "allergic_to", "object": "sesame"}


def objects(memory, **options):
    return [fact.object for fact in memory.facts(**options)]


def test_a_retracted_fact_never_held_and_comes_back_when_the_retraction_is_erased(scripted, script, clock):
    (fact,) = scripted.add(script.say("sesame", SESAME), at="2025-01-01").added
    known = clock.now
    clock.advance(days=1)
    scripted.add(script.say("not me", SESAME | {"kind": "retract"}), at="2025-02-01", id="slip")
    assert scripted.get(fact.id).retracted
    assert objects(scripted, as_of="2025-01-15") == []
    assert objects(scripted, known_at=known) == ["sesame"]
    assert [claim.kind for claim in scripted.why(fact.id).ended_by] == ["retract"]
    assert scripted.check().ok
    scripted.forget("slip")
    assert [each.id for each in scripted.facts()] == [fact.id]
    assert scripted.check().ok


def test_what_a_retracted_fact_replaced_holds_again(scripted, script):
    uses = {"subject": "user", "predicate": "uses"}
    scripted.add(script.say("vim", uses | {"object": "Vim"}), at="2025-01-01")
    texts = [
        script.say("zed", uses | {"object": "Zed", "replaces": "Vim"}),
        script.say("typo", uses | {"object": "Zed", "kind": "retract"}),
    ]
    scripted.add_many({"content": text, "at": f"2025-02-0{day}"} for day, text in enumerate(texts, 1))
    assert objects(scripted) == ["Vim"]
    assert scripted.check().ok


def test_saying_it_again_after_a_retraction_starts_a_new_fact(scripted, script):
    for day, claim in enumerate([SESAME, SESAME | {"kind": "retract"}, SESAME], 1):
        scripted.add(script.say(f"message {day}", claim), at=f"2025-01-0{day}")
    assert [fact.valid_from.day for fact in scripted.facts()] == [3]


def test_why_gives_the_words_the_extractor_and_what_ended_what(scripted, script):
    home = {"subject": "user", "predicate": "lives_in"}
    first = script.say("Hi! I live in Leeds.", home | {"object": "Leeds", "span": (4, 19), "confidence": 0.8})
    (leeds,) = scripted.add(first, at="2025-01-01").added
    (glasgow,) = scripted.add_fact("user", "lives_in", "Glasgow", valid_from="2025-06-01").added
    old, new = scripted.why(leeds.id), scripted.why(glasgow.id)
    assert [(each.words, each.extractor, each.confidence) for each in old.claims] == [
        ("I live in Leeds", "ScriptedExtractor", 0.8)
    ]
    assert [(each.object, each.words, each.extractor) for each in old.ended_by] == [("Glasgow", None, None)]
    assert ([fact.id for fact in new.replaced], new.ended_by) == ([leeds.id], [])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"subject": "Bo"}, ("Bo", "likes", "at home")),
        ({"predicate": "grows"}, ("Ana", "grows", "at home")),
        ({"scope": "at work"}, ("Ana", "likes", "at work")),
        ({"scope": ""}, ("Ana", "likes", None)),
    ],
)
def test_correct_changes_any_part(memory, change, expected):
    (wrong,) = memory.add_fact("Ana", "likes", "figs", scope="at home", valid_from="2025-01-01").added
    memory.correct(wrong.id, **change)
    (right,) = memory.facts()
    assert (right.subject, right.predicate, right.scope, right.valid_from) == (*expected, wrong.valid_from)
    assert memory.get(wrong.id).retracted
    assert memory.check().ok
    with pytest.raises(InvalidInputError, match="no word"):
        memory.correct(right.id, predicate="__")


def test_replaces_finds_the_stored_spelling_or_says_that_it_found_none(memory):
    memory.add_facts(
        {"subject": "web", "predicate": "uses", "object": each, "valid_from": "2025-01-01"}
        for each in ("Next.js 14", "Gate 14")
    )
    found = memory.add_fact("web", "uses", "Next.js 15", replaces="Next 14")
    assert ([fact.object for fact in found.ended], found.not_found) == (["Next.js 14"], [])
    missed = memory.add_fact("web", "uses", "Gate 2", replaces="Gate 1")
    assert (missed.ended, missed.not_found) == ([], ["Gate 1"])


def test_an_alias_can_be_taken_back(memory):
    memory.add_fact("Ana", "likes", "figs")
    memory.add_fact("Nita", "plays", "chess")
    memory.alias("Ana", "Nita")
    memory.unalias("Nita")
    assert {(fact.subject, fact.object) for fact in memory.facts()} == {("Ana", "figs"), ("Nita", "chess")}
    assert memory.check().ok
    with pytest.raises(NotFoundError):
        memory.unalias("Nita")
