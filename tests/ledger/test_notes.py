"""Facts keep their words, notes are facts, and a `follow` ends nothing."""

REASON = "moved to arq because Celery kept dropping jobs"


def note(text, words, **fields):
    start = text.index(words)
    claim = {"subject": "user", "predicate": "noted", "object": words, "span": (start, start + len(words))}
    return claim | fields


def test_a_fact_has_the_words_of_its_statement(scripted, script):
    text = "\U0001f600 any tips? im in leeds btw"
    home = {
        "subject": "user",
        "predicate": "lives_in",
        "object": "leeds",
        "span": (18, 23),
        "quote": (12, 27),
    }
    added = scripted.add(script.say(text, home | {"category": "lasting"})).added
    again = scripted.add(script.say("still in leeds", home | {"span": None, "quote": (0, 14)})).confirmed
    for facts in (added, again, scripted.facts()):
        assert [(fact.words, fact.category) for fact in facts] == [("im in leeds btw", "lasting")]
    assert scripted.add_fact("user", "likes", "figs").added[0].words is None


def test_a_note_reads_as_its_words_and_can_end(scripted, script, clock):
    scripted.add(script.say(f"fyi {REASON}", note(f"fyi {REASON}", REASON, category="decision")))
    assert [(fact.text, fact.words) for fact in scripted.facts()] == [(REASON, REASON)]
    clock.advance(days=9)
    stop = {"subject": "user", "predicate": "noted", "object": REASON, "kind": "stop"}
    assert [fact.text for fact in scripted.add(script.say("arq is gone", stop)).ended] == [REASON]


def test_a_follow_is_kept_and_ends_nothing(scripted, script, clock):
    salary = {"subject": "user", "predicate": "salary", "object": "98k"}
    fact = scripted.add(script.say("I earn 98k", salary)).added[0]
    clock.advance(days=9)
    text = "they may go to 101"
    later = scripted.add(script.say(text, note(text, text), salary | {"kind": "follow", "quote": (0, 18)}))
    assert not later.ended
    assert not later.confirmed
    assert {each.object for each in scripted.facts()} == {"98k", text}
    assert [each.words for each in scripted.why(fact.id).followed_by] == [text]
    assert scripted.check().ok
    scripted.forget(later.episodes[0].id)
    assert scripted.why(fact.id).followed_by == []
