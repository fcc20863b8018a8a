"""Where the parse overrules the tagger: it is the surer of the two on which words belong to one clause."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.phrases import Phrase
from graphmem_extraction.reading.grammar import Parsed, Place, clause_span, place_of
from graphmem_extraction.reading.quotes import Quote
from graphmem_extraction.reading.tagger import Tagged
from graphmem_extraction.stages import overlap


def with_second_opinion(
    tagged: Tagged, place: Place, sentences: Sequence[Parsed], text: str, vocabulary: Vocabulary
) -> Tagged:
    predicate = next(iter(tagged.predicates))
    subject, scope = tagged.subject, tagged.scope
    if (
        subject.span
        and predicate in words("predicates.scoped")
        and _is_a_purpose(subject, tagged.value, sentences)
    ):
        subject, scope = Quote("", None, subject.probability), subject
    if (
        place.clause
        and place.clause.subject
        and place.is_stated
        and not overlap(place.clause.subject.span, tagged.value.span)
    ):
        subject = _of_the_clause(subject, place, predicate, text, vocabulary)
    if purpose := _purpose_after(place, predicate, scope):
        scope = Quote(purpose.bare().text, purpose.bare().span, scope.probability)
    elif scope.span and not _is_near(scope, place):
        scope = Quote("", None, scope.probability)
    return replace(tagged, subject=subject, scope=scope)


def _is_a_purpose(subject: Quote, value: Quote, sentences: Sequence[Parsed]) -> bool:
    """In "uses Go for the backend" the backend is the scope."""
    assert subject.span
    before = (
        word
        for word in reversed(place_of(subject.span, sentences).before)
        if word.tag not in ("DT", "PRP$", "JJ")
    )
    opener = next(before, None)
    return bool(opener and opener.norm == "for" and value.span and value.span[1] <= subject.span[0])


def _of_the_clause(subject: Quote, place: Place, predicate: str, text: str, vocabulary: Vocabulary) -> Quote:
    assert place.clause
    assert place.clause.subject
    parsed, whole = place.clause.subject, clause_span(place.clause)
    within = overlap(subject.span, whole) or overlap(subject.span, parsed.span)
    speaks = any(
        word.among("grammar.first_person")
        for word in place.sentence.words[place.clause.start : place.clause.end]
    )
    if parsed.norms == ["i"] and subject.span and not within and predicate in words("predicates.personal"):
        return Quote("", None, subject.probability)
    if (
        parsed.norms in (["he"], ["she"])
        and not subject.text
        and not speaks
        and predicate in words("predicates.personal")
    ):
        return Quote(parsed.text, parsed.span, subject.probability)
    # "My sister's car is blue" describes the car, and "my work laptop" is not just any laptop.
    if (
        subject.span
        and overlap(subject.span, parsed.span)
        and not parsed.split(*words("grammar.prepositions"), "and", ",")
    ):
        bare = parsed.bare()
        owns = (
            "'s" in parsed.norms
            and predicate in words("predicates.describing")
            and parsed.noun not in vocabulary
        )
        compound = subject.span[1] == bare.span[1] and all(
            word.tag == "NN" and word.role == "word" for word in bare.words
        )
        if owns or compound:
            return Quote(text[slice(*bare.span)], bare.span, subject.probability)
    return subject


def _purpose_after(place: Place, predicate: str, scope: Quote) -> Phrase | None:
    """The phrase right after the value: "for the backend", and "at work" if the tagger sees any scope."""
    for clause in place.sentence.clauses:
        for phrase in clause.phrases:
            if (
                phrase.words[0].index != place.words[-1].index + 2
                or phrase.is_time
                or phrase.is_pronoun
                or phrase.is_quantity
            ):
                continue
            expected = phrase.preposition == "for" and predicate in words("predicates.scoped")
            misplaced = (
                scope.span
                and not overlap(scope.span, phrase.span)
                and phrase.preposition in ("for", "at", "on", "in")
            )
            plain = len(phrase.bare().words) <= 4 and phrase.noun not in words("nouns.vague") | words(
                "nouns.occasions"
            )
            if plain and (misplaced or (expected and not overlap(scope.span, phrase.span))):
                return phrase
    return None


def _is_near(scope: Quote, place: Place) -> bool:
    """A scope stands in its value's own sentence."""
    return overlap(scope.span, place.sentence.span)
