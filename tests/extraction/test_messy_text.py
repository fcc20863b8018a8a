"""Text as people type it. Each example stands for a kind."""

from datetime import UTC, datetime

import pytest

from graphmem import Context, Message, Predicate, Vocabulary


def reply(extractor, question, answer):
    at = datetime(2025, 6, 1, tzinfo=UTC)
    asked = Message(id="asked", text=question, at=at, speaker="assistant", role="assistant")
    (found,) = extractor.extract([Message(id="said", text=answer, at=at)], Context(Vocabulary(), [asked]))
    return found.claims


def test_a_fact_in_passing_is_read(read):
    assert read("I'm allergic to penicillin in case that's ever relevant") == [
        "user | allergic_to | penicillin"
    ]


def test_a_word_that_only_looks_like_a_verb_gives_nothing(read):
    assert read("You should try places like Florence") == []


def test_what_is_said_of_a_relative_is_not_the_speakers(extract):
    claims = extract("my wife is half Japanese", speaker="Akib").claims
    assert [claim.subject for claim in claims if "Japanese" in claim.object] == ["Akib's wife"]


def test_a_reply_is_read_with_its_question(extractor):
    claims = reply(extractor, "Any allergies?", "peanuts, and sesame")
    assert [(claim.predicate, claim.object) for claim in claims] == [
        ("allergic_to", "peanuts"),
        ("allergic_to", "sesame"),
    ]


@pytest.mark.parametrize(
    ("answer", "value"), [("yes, the second one", "Pro"), ("the first", "Basic"), ("the latter", "Pro")]
)
def test_a_reply_picks_from_its_question(extractor, answer, value):
    (claim,) = reply(extractor, "Are you on the Basic plan or the Pro plan?", answer)
    assert (claim.subject, claim.object.split()[0], claim.resolved_through) == ("user", value, ("asked",))


@pytest.mark.parametrize(
    "text",
    [
        "No guessing, only evidence",
        "I haven't tried yoga",
        "I never played golf",
        "we don't use Redis",
        "I am not a nurse",
    ],
)
def test_a_denial_is_never_dropped(extract, text):
    stated = [claim.predicate for claim in extract(text).claims if claim.kind == "assert"]
    assert all("not" in predicate.split("_") for predicate in stated), stated


def test_each_fact_has_its_own_importance(extract):
    claims = extract("I was diagnosed with epilepsy. I like crosswords.").claims
    importance = {claim.object: claim.importance for claim in claims}
    assert importance["epilepsy"] > 0.9
    assert importance["crosswords"] < 0.8


def test_a_stopped_drug_matters_less_than_the_current_one(extract):
    claims = extract("I stopped taking ramipril and I take candesartan now.").claims
    importance = {claim.object: claim.importance for claim in claims}
    assert importance["ramipril"] < 0.5 < importance["candesartan"]


def test_a_schemas_own_verb_and_its_synonym_need_no_training(read):
    vocabulary = Vocabulary({"moors_at": Predicate(cardinality="one", synonyms=("berths at",))})
    assert read("I berth at Kilrush.", vocabulary=vocabulary) == ["user | moors_at | Kilrush"]
