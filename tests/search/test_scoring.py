"""The pure part of a search: features, the scorer and the ordering rules. No server and no model."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmem import Policy, Schema
from graphmem.core.settings import Rules
from graphmem.search.candidates import DAY, Candidates, EpisodeCandidate, FactCandidate, StatedFact
from graphmem.search.features import EVIDENCE, PRIORS
from graphmem.search.order.distinct import distinct
from graphmem.search.order.rules import Opinion, order
from graphmem.search.query import Query
from graphmem.search.reranking import shown
from graphmem.search.scoring import ANSWER_SCORE, LEAST_PRIOR, Scorer, fitted, score

NOW = datetime(2026, 7, 24, 15, tzinfo=UTC)
OPEN = float("inf")


def ago(days):
    return NOW.timestamp() - days * DAY


def episode(text, similarity=0.4, days=30, **fields):
    return EpisodeCandidate(
        id=text, text=text, similarity=similarity, said_at=ago(days), length=len(text), **fields
    )


def fact(triple, similarity=0.4, days=30, end=OPEN, **fields):
    subject, predicate, value = triple.split("|")
    text = value if predicate == "noted" else triple.replace("|", " ").replace("_", " ")
    ids = {
        "id": triple,
        "subject": subject,
        "subject_id": subject,
        "object_id": value,
        "predicate": predicate,
    }
    times = {"said_at": ago(days), "start": ago(days), "end": end}
    return FactCandidate(text=text, similarity=similarity, **ids, **times, **fields)


def table(question, *memories, scorer=None, **fields):
    candidates = Candidates(
        namespace="test",
        query=Query.read(question, NOW),
        rules=Rules(Schema(), Policy()),
        moment=NOW.timestamp(),
        facts={each.id: each for each in memories if isinstance(each, FactCandidate)},
        episodes={each.id: each for each in memories if isinstance(each, EpisodeCandidate)},
        **fields,
    )
    return score(candidates, scorer or fitted())


def ranked(question, *memories, **fields):
    return [row.memory.id for row in distinct(order([table(question, *memories, **fields)], fitted()), 10)]


def test_the_shipped_scorer_weighs_exactly_the_table_s_features():
    weights = fitted().weights

    assert weights.keys() == EVIDENCE.keys() | PRIORS.keys()
    assert min(weights[name] for name in EVIDENCE) >= 0
    assert min(weights["vector"], weights["flow"], fitted().reranker_slope) > 0


@given(st.dictionaries(st.sampled_from(list(PRIORS)), st.floats(-5, 5)), st.floats(0, 1))
def test_priors_scale_the_evidence_and_never_make_it(priors, similarity):
    scorer = Scorer({"vector": 1} | priors)
    (row,) = table("tides", episode("I met Ana last week.", similarity), scorer=scorer).rows

    gain = sum(weight * row.features.get(name, 0) for name, weight in priors.items())
    assert row.features.keys() <= EVIDENCE.keys() | PRIORS.keys()
    assert row.total == pytest.approx(similarity * max(LEAST_PRIOR, 1 + gain), abs=1e-9)
    assert sum(row.parts.values()) == pytest.approx(row.total)


def test_a_rare_word_counts_for_more_than_a_common_one():
    common = [episode(f"The garden has plot {number}.") for number in range(30)]
    rows = table("garden hose", *common, episode("The hose leaks.")).episodes

    assert rows["The hose leaks."].features["words"] > 2 * rows[common[0].id].features["words"] > 0


def test_a_reply_takes_from_the_question_before_it():
    question = episode("What is the puppy called?", 0.7, speaker="Bo")
    reply = episode("Biscuit!", 0.1, speaker="Ana", previous=question.id, replies_to=question.text)

    assert ranked("puppy name", question, reply, episode("Taxes are due.", 0.2, days=9))[1] == "Biscuit!"


def test_the_walk_goes_on_only_as_far_as_the_question_does():
    chain = fact("Ana|works_at|Borel", 0.5), fact("Borel|located_in|Graz", 0.3)
    other, named = fact("Oskarn|located_in|Riga", 0.32), {"Ana": (0, 3)}

    assert ranked("Ana works where?", *chain, other, named=named)[0] == "Ana|works_at|Borel"
    assert ranked("Ana works at a firm located where?", *chain, other, named=named)[-1] == other.id


def test_ordering_leaves_the_scored_table_as_it_was():
    scored = table(
        "stamps", episode("I have 40 stamps.", 0.5, strength=0.2), episode("Now 55 stamps.", days=2)
    )
    before = [(row.total, dict(row.parts)) for row in scored.rows]

    first = order(
        [scored], fitted(), Opinion({("test", "I have 40 stamps."): 5.0, ("test", "Now 55 stamps."): 1.0})
    )[0]

    assert first.memory.id == "I have 40 stamps."
    assert [(row.total, row.parts) for row in scored.rows] == before


def test_of_two_rivals_the_later_leads_unless_the_beginning_is_asked_for():
    rivals = episode("I have 40 stamps.", 0.45, days=60), episode("Up to 55 stamps.", 0.42, days=5)

    assert ranked("How many stamps do I have?", *rivals)[0] == "Up to 55 stamps."
    assert ranked("How many stamps did I have originally?", *rivals)[0] == "I have 40 stamps."


def test_doubt_lowers_all_scores_alike_and_the_reranker_can_lift_it():
    scored = table("Which telescope do I own?", episode("I went to bed.", 0.3), episode("Nice stars.", 0.35))
    factors = {row.address: 3.0 for row in scored.rows}

    unsure, sure = (order([scored], fitted(), Opinion(factors, odds)) for odds in (-6.0, 6.0))

    assert unsure[0].total < ANSWER_SCORE < sure[0].total
    assert unsure[1].total / unsure[0].total == pytest.approx(sure[1].total / sure[0].total)


def test_a_replacement_leads_whatever_a_reranker_thinks():
    new = episode("Graz it is.", 0.05, days=5)
    old = episode("I live in Porto.", 0.8, stated=[StatedFact("f", 0.8, ended=True, replacement=new.id)])

    rows = order(
        [table("Where do I live?", old, new)],
        fitted(),
        Opinion({("test", old.id): 9.0, ("test", new.id): 0.1}),
    )

    assert [row.memory.id for row in rows] == [new.id, old.id]


@pytest.mark.parametrize(("of_note", "of_episode"), [(0.6, 0.3), (0.05, 0.9)])
def test_a_note_and_its_episode_take_one_place(of_note, of_episode):
    text = "Dull day. We store all timestamps in UTC, says the handbook."
    note = fact("user|noted|We store all timestamps in UTC", of_note, episode_ids=[text])
    source = episode(text, of_episode, stated=[StatedFact(note.id, of_note)])

    found = ranked("clock convention", note, source, episode("Lunch was soup.", 0.1, days=3))

    assert found[0] in (note.id, source.id)
    assert found[1:] == ["Lunch was soup."]


def test_the_fact_in_a_slot_leads_the_note_of_the_same_message():
    note = fact("user|noted|I finally live in Graz, with forty boxes", 0.5, episode_ids=["e"])

    assert ranked("Where do I live?", note, fact("user|lives_in|Graz", 0.4, episode_ids=["e"]))[1] == note.id


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What do I have tomorrow?", "The exam is on 25 July."),
        ("anything planned for sunday", "Brunch with Ana in three days."),
        ("Show my notes from 9 days ago", "Repotted the ferns."),
        ("What happened on 13 July?", "The plumber is coming tomorrow."),
    ],
)
def test_a_time_is_read_from_the_day_on_which_it_was_said(question, answer):
    said = [
        episode("The plumber is coming tomorrow.", 0.7, days=12),
        episode("The exam is on 25 July.", 0.1, days=40),
        episode("Brunch with Ana in three days.", 0.1, days=1),
        episode("Repotted the ferns.", 0.0, days=9),
        episode("My notes from some days ago show nothing planned.", 0.8, days=3),
    ]

    assert ranked(question, *said)[0] == answer


def test_a_fact_gains_nothing_from_a_message_that_was_found_for_an_ended_one():
    allergy = fact("user|allergic_to|soba", 0.1, episode_ids=["old"])
    stated = [StatedFact("gone", 0.5, ended=True), StatedFact(allergy.id, 0.1)]
    found_for_home = episode("Osaka is home. No soba for me.", 0.7, stated=stated)
    found_for_soba = episode(found_for_home.text, 0.7, stated=[stated[0]._replace(similarity=0.0), stated[1]])

    assert not table("address", allergy, found_for_home).facts[allergy.id].features.get("source")
    assert table("buckwheat", allergy, found_for_soba).facts[allergy.id].features["source"] > 0


def test_a_reranker_is_shown_the_words_of_a_fact_unless_they_add_nothing():
    scored = table("Which package am I on?", fact("user|uses|Gigamax"))
    (row,), query = scored.rows, scored.candidates.query

    assert "upgraded my package" in shown(query, row, row.memory.text, "upgraded my package to Gigamax")
    assert shown(query, row, row.memory.text, "uses Gigamax") == shown(query, row, row.memory.text)


def test_a_later_message_on_the_topic_does_not_overtake_the_answer():
    answer = episode("I read e-books on the train.", 0.55, days=60)
    later = episode("Lent Ana two books.", 0.35, days=5)

    assert ranked("Which format of books suits my commute?", answer, later)[0] == answer.id


def test_the_latest_passes_a_rival_that_has_itself_overtaken_another():
    said = [
        episode("The league record stands at 1-1.", 0.8, days=90),
        episode("My league record is 3-2.", 0.45, days=60),
        episode("League record now 5-2.", 0.3, days=5),
    ]

    assert ranked("What is my current league record?", *said)[0] == said[-1].id


def test_only_the_ended_fact_that_is_asked_about_hands_on_its_relevance():
    drug, doctor = episode("On to amlodipine.", 0.1, days=9), episode("Okafor took us on.", 0.1, days=5)
    stated = [StatedFact("a", 0.27, None, True, drug.id), StatedFact("b", 0.18, None, True, doctor.id)]
    old = episode("Dr Haddad has me on ramipril for blood pressure.", 0.54, stated=stated)

    assert ranked("What do I take for blood pressure?", old, drug, doctor) == [drug.id, old.id, doctor.id]


def test_a_shortened_long_name_is_no_look_alike():
    old = episode("Three trips with my Canon EOS 80D.", 0.5, days=60)
    new = episode("The EOS 80D, my Canon, has now had five trips.", 0.45, days=5)

    assert ranked("How many trips has my Canon EOS 80D had?", old, new)[0] == new.id
