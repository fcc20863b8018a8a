"""Questions that name a thing, a time, a kind or a set, and those with no answer."""

import random
from datetime import UTC, datetime

import pytest

from graphmem import CrossEncoderReranker, EmbeddingError
from graphmem.search.query import Query

NOW = datetime(2026, 7, 24, 15, tzinfo=UTC)


def texts(memory, query, top_k=10, **options):
    return [hit.text for hit in memory.search(query, top_k, reinforce=False, **options)]


def state(memory, *facts):
    memory.add_facts(
        dict(zip(("subject", "predicate", "object"), each.split("|"), strict=True)) for each in facts
    )


@pytest.mark.parametrize("kind", ["fact", "episode"])
def test_a_name_wins_over_the_same_words_apart(scripted, clock, kind):
    shelves = random.Random(0).sample(range(40), 40)
    if kind == "fact":
        state(scripted, *(f"Aisle {aisle}|stocks|shelf {shelf}" for aisle, shelf in enumerate(shelves)))
    else:
        scripted.add_many(
            {"content": f"Aisle {aisle} stocks shelf {shelf}", "at": f"{1980 + aisle}-01-01"}
            for aisle, shelf in enumerate(shelves)
        )

    for number in (3, 17, 31):
        assert texts(scripted, f"what does aisle {number} stock?")[0].startswith(f"Aisle {number} ")
        assert texts(scripted, f"Which aisle stocks shelf {number}?")[0].endswith(f"shelf {number}")


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("What did I do yesterday?", "07-23", "07-23"),
        ("what happened the day before yesterday", "07-22", "07-22"),
        ("3 days ago", "07-21", "07-21"),
        ("what did i tell you on 21 july", "07-21", "07-21"),
        ("What did we discuss in the last 3 days?", "07-21", "07-24"),
        ("anything new over the past week?", "07-17", "07-24"),
        ("What did I do this month?", "07-01", "07-31"),
        ("What did I say last month?", "06-01", "06-30"),
    ],
)
def test_a_time_is_a_period_and_no_topic(question, first, last):
    query = Query.read(question, NOW)

    assert f"{query.period.start:%m-%d}" == first
    assert f"{query.period.end - datetime.resolution:%m-%d}" == last
    assert not query.topic
    assert not {"month", "day", "yesterday", "week"} & query.terms.keys()


def test_a_question_that_names_only_a_time_finds_that_time_first(scripted, clock):
    clock.set(NOW)
    scripted.add_many(
        {
            "content": f"What I did yesterday, {n} days into this month, I told you.",
            "at": f"2026-05-{n % 28 + 1:02}",
        }
        for n in range(70)
    )
    for day, text in (
        (21, "Repotted the ferns."),
        (22, "Tax forms are filed."),
        (23, "Swam two kilometres."),
    ):
        scripted.add(text, at=f"2026-07-{day}T09:00")

    assert texts(scripted, "What did I do yesterday?")[0] == "Swam two kilometres."
    assert texts(scripted, "3 days ago")[0] == "Repotted the ferns."
    assert texts(scripted, "what did i tell you on 21 july")[0] == "Repotted the ferns."
    for question in ("What did I do in the last 3 days?", "What did I do this month?"):
        assert not any("told you" in text for text in texts(scripted, question, 3))


@pytest.mark.parametrize("reranker", [None, CrossEncoderReranker()], ids=["plain", "reranked"])
def test_a_day_is_found_by_its_date_and_not_by_the_word_for_it(scripted, clock, reranker):
    clock.set(NOW)
    said = {
        f"What do I have to do tomorrow for errand {n}? Show my notes.": f"04-{n % 28 + 1:02}"
        for n in range(90)
    }
    said |= {
        "Chemistry exam, July 25th, hall B.": "05-30",
        "The plumber is coming tomorrow.": "07-12",
        "Repotted the ferns.": "07-15",
        "Dinner with Ana next Monday.": "07-21",
    }
    scripted.add_many({"content": text, "at": f"2026-{day}T09:00"} for text, day in said.items())

    for question, answer in (
        ("What do I have tomorrow?", "Chemistry exam"),
        ("is there an exam tomorrow", "Chemistry exam"),
        ("What's on Monday?", "Dinner"),
        ("Show my notes from 9 days ago", "Repotted"),
    ):
        assert texts(scripted, question, reranker=reranker)[0].startswith(answer), question


def test_days_are_the_speaker_s(scripted, clock):
    clock.set("2026-03-04T08:00+09:00")
    scripted.add("Bought a kettle.", at="2026-03-02T20:00+09:00")
    scripted.add("Ran by the river.", at="2026-03-03T06:30+09:00")

    assert texts(scripted, "What did I do yesterday?")[0] == "Ran by the river."
    assert texts(scripted, "What did I do on 2 March?")[0] == "Bought a kettle."


def test_a_kind_finds_a_thing_of_that_kind(memory):
    state(
        memory, "we|uses|bun", "we|uses|Postgres", "we|uses|Helix", "user|manager|Priya", "user|owns|a Skoda"
    )
    memory.add("The package from my manager arrived.", facts=[])

    assert texts(memory, "Which package manager should I use?")[0] == "we uses bun"
    assert texts(memory, "What database are we on?")[0] == "we uses Postgres"
    assert texts(memory, "which car do i have")[0] == "user owns a Skoda"


def test_a_question_for_a_set_gets_all_of_it(memory):
    kids = ["user|has_daughter|Mia", "user|has_son|Teo", "user|has_child|Noor"]
    others = ["user|married_to|Sam", "user|has_sister|Lena", "user|has_father|Otto"]
    state(memory, *kids, *others, "Bo|has_son|Kit", *(f"user|has|{n} houseplants" for n in range(50)))
    memory.add_many({"content": f"Make a list of {n} family films for kids.", "facts": []} for n in range(12))

    def objects(question, count):
        return {hit.fact and hit.fact.object for hit in memory.search(question, count, reinforce=False)}

    assert objects("how many kids do I have?", 3) == {"Mia", "Teo", "Noor"}
    assert objects("List my family", 6) == {"Mia", "Teo", "Noor", "Sam", "Lena", "Otto"}


def test_a_question_with_no_answer_is_seen_to_have_none(memory):
    state(memory, "user|lives_in|Graz", "user|plays|the cello", "user|works_at|Borel")

    for question in ("What is my blood type?", "When does my passport expire?"):
        assert texts(memory, question)
        assert texts(memory, question, min_score=memory.answer_score()) == []
        assert "Nothing matched well" in memory.context(question)
    for question in ("Where do I live?", "What instrument did I take up?"):
        assert texts(memory, question, min_score=memory.answer_score())


def test_the_walk_follows_the_fact_that_is_in_use(memory, clock):
    for used, unused in (("Halden", "Norvik"), ("Norvik", "Halden")):
        own = memory.for_namespace(f"{memory.namespace}-{used}")
        state(own, f"user|has_client|{used}", f"user|has_client|{unused}")
        state(own, "Halden|located_in|Riga", "Norvik|located_in|Lyon")
        clock.advance(days=120)
        own.access(next(fact.id for fact in own.facts("user") if fact.object == used))

        places = [text for text in texts(own, "Where is my client located?") if "located" in text]
        assert places[0].startswith(used)


class Preferring:
    def __init__(self, word):
        self.word = word

    def score(self, query, texts):
        return [float(self.word in text) for text in texts]


def test_a_reranker_reorders_the_best_hits_but_revives_nothing(scripted, script):
    scripted.add_many({"content": f"The {name} room has a projector."} for name in ("red", "blue", "green"))
    for at, city in (("2024-01-01", "Porto"), ("2025-01-01", "Graz")):
        scripted.add(
            script.say(f"I live in {city}.", {"subject": "user", "predicate": "lives_in", "object": city}),
            at=at,
        )

    for name in ("red", "blue", "green"):
        (hit,) = scripted.search("Which room has a projector?", 1, reranker=Preferring(name))
        assert name in hit.text
        assert sum(hit.explanation.parts.values()) == pytest.approx(hit.score)
    assert "Graz" in texts(scripted, "Where do I live?", kind="episode", reranker=Preferring("Porto"))[0]
    with pytest.raises(EmbeddingError, match="reranker failed"):
        scripted.search("room", reranker=Preferring(None))
