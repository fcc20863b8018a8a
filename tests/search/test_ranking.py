"""What comes first, through the real extractor, embedder and server."""

import pytest

from graphmem import Memory, Policy

FRAMEWORK_NOTES = {
    "2025-01-15": "Uses Express for the API gateway",
    "2025-02-10": "Express middleware patterns for auth",
    "2025-03-12": "Evaluating Fastify as Express replacement",
    "2025-04-20": "Migrated main service to Fastify",
    "2025-05-18": "Trying Hono for the new edge service",
}
FRAMEWORK = "what web framework do I use?"


def texts(memory, query, **options):
    return [hit.text for hit in memory.search(query, reinforce=False, **options)]


def notes(memory, said, **arguments):
    return memory.add_many({"content": text, **arguments} for text in said).episodes


@pytest.fixture
def developer(memory, clock):
    clock.set("2025-06-15")
    memory.add_many({"content": text, "at": at} for at, text in FRAMEWORK_NOTES.items())
    return memory


def test_the_migration_and_hono_rank_above_every_express_note(developer):
    for kind in (None, "fact", "episode"):
        found = texts(developer, FRAMEWORK, kind=kind)
        first_express = next(place for place, text in enumerate(found) if "Express" in text)
        above = " ".join(found[:first_express])
        assert "Fastify" in above, found
        assert "Hono" in above, found

    facts = [hit.fact for hit in developer.search(FRAMEWORK, 2, kind="fact")]
    assert {(fact.object, fact.scope, f"{fact.valid_from:%m-%d}") for fact in facts} == {
        ("Fastify", "main service", "04-20"),
        ("Hono", "edge service", "05-18"),
    }
    assert developer.search(FRAMEWORK, kind="fact", as_of="2025-02-01")[0].fact.object == "Express"


def test_moving_the_gateway_marks_its_note_outdated(developer):
    moved = developer.add("Moved the API gateway from Express to Fastify").episodes[0]

    assert "Express" not in [hit.fact.object for hit in developer.search(FRAMEWORK, kind="fact")]
    for query in (FRAMEWORK, "Uses Express for the API gateway"):
        hits = developer.search(query, kind="episode")
        order = [hit.text for hit in hits]
        # The move also ends the evaluation that led to it.
        outdated = [hit.text for hit in hits if hit.outdated and not hit.text.startswith("Evaluating")]
        assert outdated == [FRAMEWORK_NOTES["2025-01-15"]]
        assert order.index(moved.text) < order.index(FRAMEWORK_NOTES["2025-01-15"])


def test_a_value_searched_a_hundred_times_still_gives_way(memory, clock):
    old = memory.add("The app is on v3.")
    for _ in range(100):
        clock.advance(hours=6)
        memory.search("the app is on v3")
    searched = memory.get(old.added[0].id)
    assert searched.access_count == 100
    assert searched.strength < 0.98

    memory.add("The app is on v4.")

    for kind in (None, "fact", "episode"):
        assert "v4" in texts(memory, "the app is on v3", kind=kind)[0]


def test_a_much_used_memory_does_not_beat_a_relevant_one(scripted, clock):
    fillers = [f"Reminder number {number}: water the plants in room {number}." for number in range(200)]
    stored = notes(scripted, [*fillers[:100], "The spare umbrella hangs behind the door.", *fillers[100:]])
    for _ in range(500):
        clock.advance(hours=1)
        scripted.access(stored[101].id)

    assert scripted.search("Where are the umbrellas?")[0].id == stored[100].id


def test_an_old_exact_match_beats_fresh_unrelated_notes(scripted, clock):
    old = scripted.add("The boiler's reset code is 4417.").episodes[0]
    clock.advance(days=300)
    notes(scripted, [f"Lunch on day {number} was soup and bread." for number in range(50)])

    first = scripted.search("boiler reset code")[0]

    assert first.id == old.id
    assert first.strength < 0.05


def test_the_policy_can_raise_strength_to_a_plain_product(server, namespace, clock, script):
    with Memory(namespace, clock=clock, extractor=script, policy=Policy(strength_weight=1)) as memory:
        memory.add("The boiler's reset code is 4417.")
        clock.advance(days=90)
        (hit,) = memory.search("boiler reset code")

    relevance = hit.score - hit.explanation.parts["strength"]
    assert hit.strength == pytest.approx(0.25)
    assert hit.score == pytest.approx(relevance * hit.strength)


def test_an_unrelated_query_is_a_visibly_weak_match(memory):
    notes(memory, ["I live in Graz.", "My sister plays the cello.", "The invoice is due on Friday."])

    related = [memory.search(query)[0].score for query in ("Where do I live?", "musical instruments")]
    unrelated = [memory.search(query)[0].score for query in ("quantum chromodynamics", "zebra migration")]

    assert max(unrelated) < 0.25 < min(related)


def test_the_parts_of_a_score_add_up(developer):
    hits = developer.search("Which framework serves the API gateway?")

    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert {"vector", "text", "graph", "strength"} <= {name for hit in hits for name in hit.explanation.parts}
    for hit in hits:
        assert sum(hit.explanation.parts.values()) == pytest.approx(hit.score)


def test_near_duplicates_give_way_to_the_strongest_and_parallel_truths_stay(memory, clock):
    memory.add("I really love hiking!", at="2025-03-01")
    strongest = memory.add("I love hiking.", at="2025-12-20").episodes[0]
    memory.add("I just love hiking", at="2025-06-01")
    memory.add_facts({"subject": "user", "predicate": "speaks", "object": each} for each in ("Thai", "Czech"))
    notes(memory, ["Gate 14 is shut.", "Gate 15 is shut."])

    assert [hit.id for hit in memory.search("hiking", kind="episode") if "hiking" in hit.text] == [
        strongest.id
    ]
    assert {hit.fact.object for hit in memory.search("languages I speak", 2, kind="fact")} == {
        "Thai",
        "Czech",
    }
    assert set(texts(memory, "Which gate is shut?", top_k=2, kind="episode")) == {
        "Gate 14 is shut.",
        "Gate 15 is shut.",
    }


def test_copies_of_one_message_do_not_fill_the_results(scripted):
    notes(
        scripted, ["Please restart the printer."] * 120 + ["The printer needs toner.", "The scanner is fine."]
    )

    assert len(texts(scripted, "Please restart the printer.")) == 3


def test_an_episode_that_says_no_more_than_its_fact_is_left_out(memory):
    notes(memory, ["I live in Graz.", "I work at Borel, which pays late but has a fine canteen."])

    found = texts(memory, "Where do I live and work?")

    assert "user lives in Graz" in found
    assert "I live in Graz." not in found
    assert any("canteen" in text for text in found)
    assert "I live in Graz." in texts(memory, "Where do I live?", kind="episode")


def test_an_answer_is_found_through_the_question_before_it(scripted):
    turns = [
        ("Ana", "The bus was late again."),
        ("Bo", "What did you name the new puppy?"),
        ("Ana", "Biscuit!"),
        ("Bo", "I have to file my taxes."),
        ("Ana", "It may rain tomorrow."),
    ]
    scripted.add([{"role": "user", "name": name, "content": text} for name, text in turns], session="walk")

    hits = scripted.search("What is Ana's puppy called?", 2)

    assert "neighbours" in next(hit for hit in hits if hit.text == "Biscuit!").explanation.parts


def test_the_speaker_and_the_date_that_a_query_names_count(scripted):
    for speaker, at, dish in (("Ana", "03-08", "pie"), ("Bo", "03-20", "bread"), ("Ana", "09-14", "tart")):
        scripted.add(f"I baked a {dish}.", speaker=speaker, at=f"2025-{at}")

    assert texts(scripted, "What did Bo bake?")[0] == "I baked a bread."
    assert texts(scripted, "What did Ana bake in March 2025?")[0] == "I baked a pie."
    assert texts(scripted, "What did Ana bake on 14 September, 2025?")[0] == "I baked a tart."


def test_the_later_of_two_reports_comes_first_with_no_fact_extracted(scripted):
    scripted.add("My stamp collection has reached 40 stamps.", at="2025-02-01")
    scripted.add("Busy week. By the way, the stamp collection is up to 55.", at="2025-03-01")
    scripted.add("The dentist moved my appointment.", at="2025-12-01")

    assert "55" in texts(scripted, "How many stamps are in my collection?")[0]
    assert "40" in texts(scripted, "How many stamps did my collection have originally?")[0]


def test_an_insight_ranks_below_its_best_source(scripted):
    places = ("the Alps", "the Tatras", "Norway", "Scotland")
    notes(scripted, [f"We went hiking in {place} and the mountain trails were steep." for place in places])
    assert scripted.consolidate().insights

    roles = [hit.episode.role for hit in scripted.search("hiking on steep mountain trails")]

    assert roles[0] == "user"
    assert roles.count("user") == len(places)
