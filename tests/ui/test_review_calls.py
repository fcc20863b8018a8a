"""The calls that the page's queue and lists rest on."""

import pytest

from graphmem import ConflictError, HeldError, InvalidInputError, NotFoundError
from graphmem.analysis.forgetting_curve import forgetting_curve

JOB = {"subject": "user", "predicate": "works_at", "object": "Borel"}
CELLO = {"subject": "user", "predicate": "plays", "object": "cello", "confidence": 0.4}
NEWS, MAYBE = "Handed in my badge today.", "Might dust off the cello."


@pytest.fixture
def doubting(scripted, script, cheap_vectors):
    scripted.add(script.say("I work at Borel.", JOB), at="2025-01-10")
    scripted.add(script.say(NEWS, JOB | {"kind": "follow"}), at="2025-06-02", id="news")
    scripted.add(script.say(MAYBE, CELLO), at="2025-07-01", id="maybe")
    return scripted


def values(memory):
    return sorted(fact.object for fact in memory.facts())


def test_suspected_changes_come_before_unsure_facts(doubting):
    change, unsure = doubting.doubts()
    assert (change.fact.object, change.change.words) == ("Borel", NEWS)
    assert (unsure.id, unsure.fact.object, unsure.change) == (unsure.fact.id, "cello", None)
    assert (doubting.doubts(limit=1), doubting.doubts(offset=1)) == ([change], [unsure])
    with pytest.raises(InvalidInputError, match="offset"):
        doubting.doubts(offset=-1)

    doubting.add("I work at Borel.", at="2025-08-01")
    assert doubting.doubts() == [unsure]


def test_yes_survives_a_reading_that_says_otherwise(doubting, script):
    change, unsure = doubting.doubts()
    assert str(doubting.accept(change.id).ended[0].valid_to.date()) == "2025-06-02"
    assert doubting.accept(unsure.id).confirmed[0].confidence > 0.6
    with pytest.raises(ConflictError, match="no longer in doubt"):
        doubting.accept(change.id)

    script.say(NEWS), script.say(MAYBE)
    doubting.reread(force=True)
    assert (values(doubting), doubting.doubts(), doubting.check().ok) == (["cello"], [], True)
    doubting.forget("maybe")
    assert values(doubting) == []


def test_no_survives_a_reading_that_says_otherwise(doubting, script):
    change, unsure = doubting.doubts()
    doubting.hold("news", "Audit")
    with pytest.raises(HeldError):
        doubting.reject(change.id)
    doubting.release("news")
    assert doubting.reject(change.id).confirmed[0].object == "Borel"
    assert doubting.reject(unsure.id).ended[0].retracted
    with pytest.raises(NotFoundError):
        doubting.reject(change.id)

    script.say(NEWS, JOB | {"kind": "stop"}), script.say(MAYBE, CELLO | {"confidence": 1})
    doubting.reread(force=True)
    assert (values(doubting), doubting.doubts(), doubting.check().ok) == (["Borel"], [], True)
    assert doubting.why(change.fact.id).followed_by == []


def test_the_profile_has_threads_by_section(doubting):
    doubting.add("Never use emoji.", category="instruction")
    doubting.add_fact("user", "allergic_to", "peanuts")
    sections = doubting.profile().sections
    assert {name: [each.line.text for each in threads] for name, threads in sections.items()} == {
        "instruction": ["Never use emoji."],
        "health": ["user allergic to peanuts"],
        "lasting": ["I work at Borel."],
    }
    assert [line.text for line in sections["lasting"][0].later] == [NEWS]


def test_the_weakest_and_their_curves(scripted, clock, cheap_vectors):
    for name, importance in (("figs", 0.9), ("rain", 0.0), ("jazz", 0.5)):
        scripted.add_fact("user", "likes", name, importance=importance)
    clock.advance(days=45)
    scripted.decay_tick()
    jazz, figs = scripted.weakest()
    assert (jazz.object, scripted.weakest(offset=1)) == ("jazz", [figs])
    assert [fact.object for fact in scripted.weakest(archived=True)] == ["rain"]

    scripted.access(jazz.id)
    curve = forgetting_curve(scripted, jazz.id)
    assert [cause for *_, cause in curve.changes] == ["said", "used"]
    assert min(strength for _, strength in curve.past) == pytest.approx(0.5)
    assert curve.ahead[0][1] == 1 > curve.archive_below > curve.ahead[-1][1]


def test_about_pages_through_both_sides_of_a_name(scripted, clock, cheap_vectors):
    scripted.add_fact("Lena", "lives_in", "Lyon")
    scripted.add_fact("user", "has_sister", "Lena")
    clock.advance(days=2)
    scripted.add_fact("Lena", "lives_in", "Graz")
    scripted.weaken(scripted.add_fact("Lena", "plays", "oboe").added[0].id, "wrong")
    scripted.alias("Lena", "Leni")

    first = scripted.about("leni", limit=2)
    assert (first.name, first.aliases) == ("Lena", ["Leni"])
    rest = scripted.about("Lena", after=first.facts[-1].id)
    assert [fact.object for fact in (*first.facts, *rest.facts)] == ["Graz", "Lena", "Lyon"]
    known = scripted.about("Lena", known_at="2026-01-02").facts
    assert [(fact.object, fact.valid_to) for fact in known] == [("Lena", None), ("Lyon", None)]
    assert scripted.about("Nobody").facts == []


def test_the_pages_of_what_was_known_agree_with_the_whole_log(scripted, clock, cheap_vectors):
    def state(*triples, **options):
        scripted.add_facts(dict(zip(JOB, each.split(), strict=True)) | options for each in triples)
        clock.advance(days=2)

    state("Lena lives_in Lyon", "Lena likes figs", "Lena plays oboe", "Bo manages Lena", "Leni likes jazz")
    state("Lena lives_in Graz", "Lena married_to Bo", "Ida married_to Udo", valid_from="2025-03-01")
    state("Lena lives_in Lyon", "Bo married_to Ida", "Lena dislikes figs")
    state("Lena lives_in Oslo", valid_from="2025-06-01")
    scripted.weaken(scripted.facts("Lena", "plays")[0].id, "wrong")
    scripted.alias("Lena", "Leni")

    for day in ("2026-01-02", "2026-01-04", "2026-01-06", "2026-01-08", "2026-02-01"):
        log = scripted.facts(known_at=day, include_history=True)
        expected = [each for each in log if "Lena" in (each.subject, each.object) and not each.retracted]
        paged, last = [], None
        while page := scripted.about("Lena", known_at=day, limit=2, after=last).facts:
            paged, last = [*paged, *page], page[-1].id
        assert sorted(paged, key=lambda each: each.id) == expected != []
    with pytest.raises(NotFoundError, match="first page"):
        scripted.about("Lena", after="f-gone")
