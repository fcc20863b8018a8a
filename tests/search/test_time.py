"""Search in valid time and recorded time."""

import pytest

from graphmem.search.fetch import facts
from graphmem.search.fetch.indexes import Breadth
from graphmem.search.parse import parse
from graphmem.search.request import Request


def objects(memory, query="Where does Bo live?", **options):
    return [hit.fact.object for hit in memory.search(query, kind="fact", reinforce=False, **options)]


@pytest.fixture
def mover(memory):
    for city, since in (("Oslo", "2018"), ("Porto", "2021"), ("Graz", "2025")):
        memory.add_fact("user", "lives_in", city, valid_from=f"{since}-06-01")
    for firm, since in (("Borel", "2019"), ("Oskarn", "2025")):
        memory.add_fact("user", "works_at", firm, valid_from=f"{since}-09-01")
    return memory


def test_a_late_arrival_is_history_at_once(memory):
    memory.add("Bo lives in Riga.", at="2025-01-01")
    memory.add("Bo lives in Bern.", at="2021-01-01")

    assert objects(memory) == objects(memory, "Bo lives in Bern") == ["Riga"]
    assert objects(memory, as_of="2023-01-01") == ["Bern"]
    episodes = [(hit.text, hit.outdated) for hit in memory.search("Bo lives in Bern", kind="episode")]
    assert episodes == [("Bo lives in Riga.", False), ("Bo lives in Bern.", True)]
    (then,) = memory.search("Bo", kind="episode", as_of="2023-01-01")
    assert (then.text, then.outdated) == ("Bo lives in Bern.", False)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Where did I live in 2023?", "Porto"),
        ("Where did I live in March 2019?", "Oslo"),
        ("Where did I live two years ago?", "Porto"),
        ("Where did I live before Graz?", "Porto"),
        ("Where did I live before Porto?", "Oslo"),
        ("Where did I live after Oslo?", "Porto"),
        ("Where did I work before I moved to Graz?", "Borel"),
        ("Who was my previous employer?", "Borel"),
        ("What was my previous city?", "Porto"),
        ("When did I live in Oslo?", "Oslo"),
        ("Where does my former employer think I live now?", "Graz"),
    ],
)
def test_a_question_about_the_past_finds_history_without_a_flag(mover, question, answer):
    cities_or_firms = {"Borel", "Oskarn"} if answer == "Borel" else {"Oslo", "Porto", "Graz"}
    found = objects(mover, question)

    assert next(each for each in found if each in cities_or_firms) == answer
    assert answer in found[:2]


def test_a_question_about_the_present_finds_none(mover):
    for question in (
        "Where do I live?",
        "Do I live in Porto?",
        "Where do I go before work?",
        "Who wrote 2023?",
    ):
        assert set(objects(mover, question)) == {"Graz", "Oskarn"}


def test_history_shows_old_values_below_the_current_one(mover):
    hits = [hit for hit in mover.search("Where do I live?", include_history=True) if "lives" in hit.text]

    assert (hits[0].fact.object, hits[0].outdated) == ("Graz", False)
    by_id = {hit.id: hit.fact.object for hit in hits}
    assert {hit.fact.object: by_id[hit.fact.superseded_by] for hit in hits[1:] if hit.outdated} == {
        "Oslo": "Porto",
        "Porto": "Graz",
    }


def test_a_future_fact_is_not_current_but_can_be_asked_for(mover):
    mover.add_fact("user", "lives_in", "Lima", valid_from="2027-01-01")

    assert "Lima" not in objects(mover, "Where do I live?")
    assert objects(mover, "Where will I live in 2028?")[0] == "Lima"


def test_known_at_alone_and_with_as_of(memory, clock):
    clock.set("2025-02-01")
    memory.add("Bo lives in Riga.", at="2020-01-01")
    clock.set("2025-08-01")
    memory.add("Bo lives in Bern.", at="2023-01-01")

    assert objects(memory, known_at="2025-01-01") == []
    assert objects(memory, known_at="2025-03-01") == ["Riga"]
    assert objects(memory, known_at="2025-03-01", as_of="2024-01-01") == ["Riga"]
    assert objects(memory, known_at="2025-09-01", as_of="2024-01-01") == ["Bern"]
    assert objects(memory, known_at="2025-09-01", as_of="2022-01-01") == ["Riga"]
    assert memory.search("Bo", kind="fact", known_at="2025-03-01")[0].fact.valid_to is None
    (episode,) = memory.search("Bo", kind="episode", known_at="2025-03-01")
    assert (episode.text, episode.outdated) == ("Bo lives in Riga.", False)


def test_a_retracted_fact_is_only_in_history_and_in_what_was_known(memory, clock):
    wrong = memory.add("Bo lives in Riga.").added[0]
    clock.advance(days=10)
    memory.weaken(wrong.id, "wrong")

    assert objects(memory) == objects(memory, "Where did Bo live?") == []
    assert objects(memory, "Where did Bo live previously?") == []
    assert objects(memory, include_history=True) == objects(memory, known_at="2026-01-05") == ["Riga"]
    assert memory.search("Bo", kind="episode")[0].outdated


def test_the_archive_is_searched_on_request_and_for_the_past(memory, clock):
    memory.add_fact("Bo", "lives_in", "Bern", valid_from="2020-01-01", importance=0)
    memory.add_fact("Bo", "lives_in", "Riga", valid_from="2024-01-01", importance=0)
    memory.add("The spare key is under the pot.", importance=0, facts=[])
    clock.advance(days=100)
    memory.decay_tick()

    assert memory.search("Bo's spare key") == []
    assert all(hit.memory.archived for hit in memory.search("Bo's spare key", include_archived=True))
    assert objects(memory, include_archived=True) == ["Riga"]
    assert objects(memory, as_of="2022-01-01") == objects(memory, "Where did Bo live in 2022?") == ["Bern"]


def test_a_chain_of_replacements_leads_to_the_latest_whatever_its_words(scripted, script):
    for month, (text, city) in enumerate(
        [("My home is a flat in Porto.", "Porto"), ("Off to Lima!", "Lima"), ("Graz it is.", "Graz")], 1
    ):
        claim = {"subject": "user", "predicate": "lives_in", "object": city}
        scripted.add(script.say(text, claim), at=f"2025-0{month}-01")
    scripted.add_many({"content": f"Flat {number} in Porto is for sale."} for number in range(80))

    hits = scripted.search("My home is a flat in Porto", 3, kind="episode")

    assert [(hit.text[:4], hit.outdated) for hit in hits] == [("Graz", False), ("Off ", True), ("My h", True)]


def test_a_stop_replaces_what_it_ends(memory):
    memory.add("Bo plays chess.", at="2025-01-01")
    memory.add("Bo stopped playing chess.", at="2025-06-01")

    hits = memory.search("Bo plays chess")

    assert [(hit.text, hit.outdated) for hit in hits] == [
        ("Bo stopped playing chess.", False),
        ("Bo plays chess.", True),
    ]


def test_an_outdated_message_still_answers_for_what_else_it_says(memory):
    memory.add("I live in Porto. My locker code is ZX41.", at="2025-01-01")
    memory.add("I moved to Graz.", at="2025-06-01")

    first = memory.search("What is my locker code?", kind="episode")[0]

    assert "ZX41" in first.text
    assert first.outdated


def test_what_is_said_of_the_past_is_not_outdated(memory):
    memory.add("Back in 2019 I worked at Borel.")

    assert not memory.search("Borel", kind="episode")[0].outdated
    assert objects(memory, "Where did I work?") == ["Borel"]


@pytest.mark.parametrize("question", ["Where is home for a town dweller?", "Where did a town dweller live?"])
def test_a_long_history_does_not_crowd_out_what_holds_now(memory, question):
    fact = {"subject": "Ana", "predicate": "lives_in"}
    memory.add_facts(fact | {"object": f"Town {n}", "valid_from": f"{1800 + n}-01-01"} for n in range(120))
    memory.add_facts([fact | {"object": "Ouagadougou", "valid_from": "2020-01-01"}])
    search = parse(memory._space, Request.of(question, 1))

    # By its vector alone: a walk, or a second try, would find it anyway.
    found = facts.fetch(search, Breadth(facts=20, episodes=1, worded=0, leading=0)).candidates.facts

    assert [each.text for each in found.values() if each.selected] == ["Ana lives in Ouagadougou"]
