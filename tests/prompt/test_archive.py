"""Fading lowers a memory's rank, and never makes a prompt wrong."""

import pytest

from graphmem import MemoryTools

OLD, NEW = "havent told marcus about therapy yet", "he knows now, put it on the calendar"


@pytest.fixture
def faded(scripted, say, claim, clock):
    """By name, the ids of three archived messages and of one that is pinned."""
    ids = {
        "old": say("2023-01-01", OLD, claim.note(OLD)),
        "new": say("2023-02-01", NEW, claim.on(OLD, "follow")),
        "key": say("2023-03-01", "The spare key is under the blue pot."),
        "other": say("2023-04-01", "It rained in Bern."),
    }
    say("2023-05-01", "Be brief", claim.note("Be brief", "instruction"))
    ids = {name: result.episodes[0].id for name, result in ids.items()}
    scripted.pin(ids["old"])
    clock.advance(days=8)
    scripted.decay_tick()
    assert [each.id for each in scripted.episodes()] == [ids["old"]]
    return ids


def test_the_archive_answers_and_the_answer_comes_back(scripted, faded):
    question = "Where is the spare key?"
    assert faded["key"] not in [hit.id for hit in scripted.search(question)]
    assert "blue pot" not in scripted.context(question, include_archived=False)
    assert "blue pot" in scripted.context(question, reinforce=False)
    assert scripted.get(faded["key"]).archived

    assert "Bern" in scripted.context(question)

    key = scripted.get(faded["key"])
    assert (key.archived, key.strength, key.access_count) == (False, 1, 1)
    assert scripted.get(faded["other"]).archived


def test_an_archived_update_or_instruction_is_still_shown(scripted, faded):
    text = scripted.context("Does Marcus know about my therapy?", include_archived=False)

    assert NEW in text
    assert "Be brief" in text
    assert not scripted.get(faded["new"]).archived


def test_only_the_answer_counts_as_used(scripted):
    key = scripted.add_fact("user", "allergic_to", "peanuts", importance=0.95).added[0]
    answer = scripted.add_fact("the boiler", "reset_code_is", "4417").added[0]

    scripted.context("boiler reset code")
    scripted.context("boiler reset code", reinforce=False)

    assert (scripted.get(key.id).access_count, scripted.get(answer.id).access_count) == (0, 1)


def test_recall_reaches_into_the_archive_too(scripted, faded):
    found = MemoryTools(scripted).run("recall", {"query": "Where is the spare key?"})["memories"]

    assert found[0]["id"] == faded["key"]
    assert not scripted.get(faded["key"]).archived
