"""What is stored for a statement, given what a reader and a linker say of it. No network is involved."""

from datetime import UTC, datetime

import pytest

from graphmem import KnownFact, Message, Vocabulary
from graphmem_extraction.decoding import Weighing
from graphmem_extraction.linking import linker
from graphmem_extraction.linking.claims import ClaimWriter
from graphmem_extraction.network import VERDICTS
from graphmem_extraction.stages import Statement, Timing, Triple

NOW = datetime(2025, 6, 18, tzinfo=UTC)
MESSAGE = Message(id="new", text="the words", at=NOW)
NOTE = ("assert", "noted", "the words", None)


def stored(triples, weighed=(), **fields):
    """`weighed` has each known fact's predicate and object, and the probability that it is replaced."""
    statement, vocabulary = Statement("user", (0, 9), triples, **fields), Vocabulary()
    pairs = []
    for predicate, value, change, *scope in weighed:
        fact = KnownFact("user", predicate, value, *scope, valid_from=datetime(2025, 1, 1, tzinfo=UTC))
        verdicts = dict.fromkeys(VERDICTS, 0.0) | {"replaces": change, "unrelated": 1 - change}
        rival = linker.rival_of(statement, fact, vocabulary)
        pairs.append(linker.Pair(statement, fact, Weighing(verdicts, None, 0), rival))
    links = linker.links(MESSAGE, pairs, vocabulary)
    return ClaimWriter(MESSAGE, statement, [pair.fact for pair in pairs], {}, vocabulary).claims(links)


def gists(*arguments, **fields):
    return [(each.kind, each.predicate, each.object, each.replaces) for each in stored(*arguments, **fields)]


def test_an_unsure_triple_is_a_note():
    assert gists([Triple("user", "likes", "figs")]) == [("assert", "likes", "figs", None)]
    assert gists([Triple("user", "likes", "figs", confidence=0.2)]) == [NOTE]


def test_a_value_takes_a_held_slot_only_if_the_linker_agrees():
    job = [Triple("user", "works_at", "bakery")]
    assert gists(job, [("works_at", "Borel", 0.9)]) == [("assert", "works_at", "bakery", "Borel")]
    assert gists(job, [("works_at", "Borel", 0.1)]) == [("follow", "works_at", "Borel", None), NOTE]


@pytest.mark.parametrize(
    ("predicate", "probability", "kind"),
    [
        ("uses", 0.75, "stop"),
        ("noted", 0.75, "follow"),
        ("noted", 0.85, "stop"),
        ("allergic_to", 0.85, "follow"),
    ],
)
def test_health_and_notes_need_a_surer_link_to_end(predicate, probability, kind):
    assert gists([], [(predicate, "it", probability)]) == [(kind, predicate, "it", None), NOTE]


def test_words_that_may_be_no_statement_end_nothing():
    assert gists([], [("uses", "Jira", 1.0)], confidence=0.6) == [("follow", "uses", "Jira", None), NOTE]


def test_an_ending_that_the_linker_doubts_ends_nothing():
    over = [Triple("user", "uses", "Jira", over=True)]
    assert gists(over, [("uses", "Jira", 0.05)]) == [("follow", "uses", "Jira", None), NOTE]


def test_a_statement_that_names_one_of_two_like_facts_leaves_the_other():
    found = gists([], [("owns", "canoe", 1.0), ("owns", "words", 0.95)])
    assert found == [("follow", "owns", "canoe", None), ("stop", "owns", "words", None), NOTE]


def test_a_dose_falls_with_its_drug():
    found = gists([], [("takes", "sertraline", 1.0), ("dose", "50mg", 0.0, "sertraline")])
    assert found == [("stop", "takes", "sertraline", None), ("stop", "dose", "50mg", None), NOTE]


def test_a_town_and_its_country_both_hold_until_a_move_abroad():
    country, abroad = [Triple("user", "lives_in", "Portugal")], [Triple("user", "lives_in", "Graz")]
    assert gists(country, [("lives_in", "Porto", 1.0)]) == [("assert", "lives_in_country", "Portugal", None)]
    assert ("stop", "lives_in_country", "Portugal", None) in gists(
        abroad, [("lives_in_country", "Portugal", 0.0)]
    )


def test_a_date_from_before_the_old_value_does_not_bury_the_new_one():
    long_ago = Timing(datetime(2019, 1, 1, tzinfo=UTC), datetime(2020, 1, 1, tzinfo=UTC))
    (claim,) = stored([Triple("user", "lives_in", "Graz", timing=long_ago)], [("lives_in", "Porto", 1.0)])
    assert (claim.replaces, claim.valid_from) == ("Porto", None)
