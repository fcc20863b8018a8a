"""`update` replaces an episode's text, ends what only the old text stated, and keeps the history."""

import pytest

from graphmem import ExtractionError, HeldError, InvalidInputError, NotFoundError
from graphmem.cli import main


def ships(*countries):
    facts = [{"subject": "Shop", "predicate": "ships_to", "object": each} for each in countries]
    return {"text": f"We ship to {' and '.join(countries)}.", "facts": facts}


def objects(facts):
    return sorted(fact.object for fact in facts)


@pytest.fixture
def shop(scripted, clock):
    first = ships("Norway", "Peru", "Chile")
    scripted.add(first["text"], facts=first["facts"], id="faq", session="kb", metadata={"team": "sales"})
    scripted.add_fact("Shop", "ships_to", "Chile")
    clock.advance(days=10)
    return scripted


def test_only_what_the_old_text_alone_stated_ends(shop, clock):
    shop.pin("faq")
    result = shop.update("faq", **ships("Norway", "Japan"))
    assert [objects(each) for each in (result.added, result.confirmed, result.ended)] == [
        ["Japan"],
        ["Norway"],
        ["Peru"],
    ]
    assert (result.added[0].episode_ids, result.ended[0].valid_to) == (["faq"], clock.now)
    assert objects(shop.facts()) == ["Chile", "Japan", "Norway"]
    assert (
        objects(shop.facts(as_of="2026-01-05"))
        == objects(shop.facts(known_at="2026-01-05"))
        == ["Chile", "Norway", "Peru"]
    )

    new, old = shop.episodes()
    assert result.episodes == [new] == [shop.get("faq")]
    assert (new.text, new.session, new.metadata, new.pinned) == (
        "We ship to Norway and Japan.",
        "kb",
        {"team": "sales"},
        True,
    )
    assert (old.withdrawn_at, old.replaced_by, old.pinned) == (clock.now, "faq", False)
    assert result.ended[0].episode_ids == [old.id]
    hits = shop.search("Where do we ship?", kind="episode")
    assert [(hit.id, hit.outdated) for hit in hits] == [("faq", False), (old.id, True)]
    assert shop.check().ok


def test_several_updates_and_erasing_them_all(shop, clock, stored_text):
    for countries in (["Norway"], ["Japan"], ["Peru"]):
        shop.update("faq", **ships(*countries))
    assert objects(shop.facts()) == ["Chile", "Peru"]
    shop.update("faq", "We ship to Peru.")
    assert len(shop.episodes()) == 4
    assert shop.check().ok
    assert len(shop.forget("faq").episodes) == 4
    assert "norway" not in stored_text(shop.namespace)


def test_erasing_by_filter_takes_earlier_texts_whose_metadata_differed(shop, stored_text):
    shop.update("faq", **ships("Japan"), metadata={"team": "legal"})
    assert len(shop.forget_all(where={"team": "legal"}).episodes) == 2
    assert "norway" not in stored_text(shop.namespace)


def test_what_cannot_be_updated_changes_nothing(shop, script):
    def refused(error, cause, id, **arguments):
        with pytest.raises(error, match=cause):
            shop.update(id, "Closed.", **arguments)

    shop.update("faq", **ships("Japan"))
    refused(NotFoundError, "no fact or episode", "other")
    refused(InvalidInputError, "is a fact", shop.facts()[0].id)
    refused(InvalidInputError, "earlier text of 'faq'", shop.episodes()[1].id)
    refused(InvalidInputError, "before the text", "faq", at="2020-01-01")
    script.extract = lambda messages, context: 1 / 0
    refused(ExtractionError, "keeps its old text", "faq")
    shop.hold("faq", "audit")
    refused(HeldError, "legal hold", "faq")
    assert (len(shop.episodes()), objects(shop.facts())) == (2, ["Chile", "Japan"])


def test_reading_again_does_not_revive_an_old_text(scripted, script):
    scripted.add("We ship to Peru.", id="faq")
    scripted.update("faq", "We are closed.")
    script.say("We ship to Peru.", *ships("Peru")["facts"])
    scripted.reread(force=True)
    assert scripted.facts() == []


def test_the_command(memory):
    memory.add("I live in Graz. I like figs.", id="bio", at="2025-01-01")
    with pytest.raises(SystemExit) as exit:
        main(["update", "bio", "I live in Linz.", "--at", "2025-06-01", "--namespace", memory.namespace])
    assert (exit.value.code, objects(memory.facts())) == (0, ["Linz"])
