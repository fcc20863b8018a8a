"""A note holds its speaker's words, and later claims repeat them. Erasure reaches all of those."""

import pytest

from graphmem import HeldError

pytestmark = pytest.mark.usefixtures("cheap_vectors")

REASON = "moved to Zorq because Dorian kept losing jobs"
FIRST, STOP, NEWS = f"fyi {REASON}. use tabs", "that queue is gone now", "it may come back in May"


def claim(text, predicate, value, **fields):
    span = (text.index(value), text.index(value) + len(value)) if value in text else None
    return {"subject": "user", "predicate": predicate, "object": value, "span": span} | fields


@pytest.fixture
def ids(scripted, script, clock):
    """A note with a fact inside it, another note beside it, and messages that end and follow the first."""
    said = [claim(FIRST, "noted", REASON), claim(FIRST, "uses", "Zorq"), claim(FIRST, "noted", "use tabs")]
    scripted.add(script.say(FIRST, *said), id="first")
    for text, kind in ((NEWS, "follow"), (STOP, "stop")):
        clock.advance(days=2)
        link = claim(text, "noted", REASON, kind=kind, quote=(0, len(text)))
        scripted.add(script.say(text, claim(text, "noted", text), link), id=kind)
    return {fact.object: fact.id for fact in scripted.facts(include_history=True)}


@pytest.mark.parametrize(
    ("erase", "gone", "first", "left"),
    [
        (lambda memory, ids: memory.forget("first"), ["zorq", "dorian", "tabs"], None, set()),
        (
            lambda memory, ids: memory.forget(ids[REASON]),
            ["dorian", "losing"],
            "fyi Zorq. use tabs",
            {"Zorq"},
        ),
        (lambda memory, ids: memory.forget_entity("Dorian"), ["dorian"], "fyi Zorq. use tabs", {"Zorq"}),
        (lambda memory, ids: memory.forget(ids["Zorq"]), ["zorq"], FIRST.replace("Zorq", ""), set()),
        (lambda memory, ids: memory.forget_entity("Zorq"), ["zorq"], "fyi . use tabs", set()),
    ],
    ids=["episode", "note", "name", "fact inside", "its name"],
)
def test_no_erased_word_stays_and_no_other_goes(scripted, ids, stored_text, erase, gone, first, left):
    erase(scripted, ids)
    stored = stored_text(scripted.namespace)
    assert [word for word in gone if word in stored] == []
    texts = [each.text.replace("\u2588", "") for each in scripted.episodes()]
    assert texts == [*filter(None, [first]), NEWS, STOP]
    beside = {"use tabs"} if first else set()
    assert {fact.object for fact in scripted.facts(include_history=True)} == {NEWS, STOP} | beside | left
    assert scripted.check().ok


def test_a_follow_goes_with_its_own_words(scripted, ids):
    assert [each.words for each in scripted.why(ids[REASON]).followed_by] == [NEWS]
    scripted.forget(ids[NEWS])
    assert scripted.why(ids[REASON]).followed_by == []
    assert scripted.get(ids[REASON]).object == REASON


def test_a_held_note_protects_the_words_in_it(scripted, ids):
    scripted.hold(ids[REASON], "audit")
    with pytest.raises(HeldError):
        scripted.forget(ids["Zorq"])
    assert scripted.get("first").text == FIRST


def test_a_follow_goes_with_the_fact_that_it_names(scripted, script, clock, stored_text):
    scripted.add(script.say("I earn 98k", claim("I earn 98k", "salary", "98k")), id="pay")
    clock.advance(days=1)
    scripted.add(script.say("that may rise", claim("", "salary", "98k", kind="follow")), id="news")
    scripted.forget("pay")
    assert "98k" not in stored_text(scripted.namespace)
    assert scripted.get("news").text == "that may rise"
