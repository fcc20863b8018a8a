"""Whom a message's words mean."""

from datetime import UTC, datetime

from graphmem.core.protocol import Context, KnownFact, Message
from graphmem.core.vocabulary import Vocabulary


def triples(memory):
    return {
        (fact.subject, fact.predicate, fact.object) for fact in memory.facts() if fact.predicate != "noted"
    }


def test_i_is_the_speaker_and_we_is_one_entity(memory):
    memory.add("I live in Oslo. We use Go for the API.", speaker="Ana", at="2025-01-01")
    memory.add("I live in Riga. We use Rust for the API now.", speaker="Bo", at="2025-02-01")
    assert triples(memory) == {
        ("Ana", "lives_in", "Oslo"),
        ("Bo", "lives_in", "Riga"),
        ("we", "uses", "Rust"),
    }


def test_a_pronoun_reaches_across_calls_but_not_across_sessions(memory):
    memory.add("Had lunch with Ingrid.", session="a", at="2025-01-01")
    memory.add("She works at Tessel.", session="b", at="2025-01-02")
    memory.add("She works at Borel.", session="a", at="2025-01-03")
    assert triples(memory) == {("Ingrid", "works_at", "Borel")}


def test_erasing_the_antecedent_takes_the_resolved_fact_with_it(memory):
    (lunch,) = memory.add("Had lunch with Ingrid.", at="2025-01-01").episodes
    memory.add("She works at Borel.", at="2025-01-02")
    memory.forget(lunch.id)
    assert triples(memory) == set()


def test_a_relative_is_one_entity_with_or_without_her_name(memory):
    memory.add("My sister lives in Oslo.", at="2025-01-01")
    memory.add("My sister Ana works at Borel.", at="2025-02-01")
    memory.add("Ana moved to Lima.", at="2025-03-01")
    memory.add("My sister plays chess.", at="2025-04-01")
    assert {(fact.predicate, fact.object) for fact in memory.facts("Ana")} == {
        ("lives_in", "Lima"),
        ("works_at", "Borel"),
        ("plays", "chess"),
    }


def test_two_sisters_stay_two_people(memory):
    memory.add("My sister Ana lives in Oslo.", at="2025-01-01")
    memory.add("My sister Bea lives in Lima.", at="2025-02-01")
    assert {(f.subject, f.object) for f in memory.facts(predicate="lives_in")} == {
        ("Ana", "Oslo"),
        ("Bea", "Lima"),
    }


def test_a_pronoun_follows_gender_and_passes_over_whoever_is_addressed(read):
    assert read("My brother Theo met my aunt Vera.", "She lives in Oslo.") == ["Vera | lives_in | Oslo"]
    assert read("Thanks, Maria!", "She lives in Oslo.") == []
    assert read("I met Vera and Ingrid.", "She lives in Oslo.") == []


def test_a_claim_names_the_episodes_that_it_was_resolved_through(extract, extractor):
    assert [claim.resolved_through for claim in extract("I use Vim.", "Switched to Zed.").claims] == [("m0",)]
    assert [claim.resolved_through for claim in extract("I use Vim.", "I live in Oslo.").claims] == [()]
    known = KnownFact("user", "has_sister", "Ana", episode_ids=("stored",))
    message = Message(id="new", text="My sister lives in Oslo.", at=datetime(2025, 1, 1, tzinfo=UTC))
    (found,) = extractor.extract([message], Context(Vocabulary(), facts=[known]))
    (claim,) = (each for each in found.claims if each.predicate == "lives_in")
    assert (claim.subject, claim.resolved_through) == ("Ana", ("stored",))


def test_things_that_differ_in_one_word_stay_apart(read):
    assert read("The EU cluster is on v3.", "The US cluster is on v4.") == ["US cluster | version | v4"]
