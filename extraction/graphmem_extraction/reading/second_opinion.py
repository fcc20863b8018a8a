"""Where the parse overrules the tagger: it is the surer of the two on which words belong to one clause."""

from dataclasses import replace
from itertools import dropwhile, takewhile

from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.clauses import Clause
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.phrases import Phrase
from graphmem_extraction.networks import outputs
from graphmem_extraction.reading.grammar import Place, clause_span
from graphmem_extraction.reading.quotes import Quote
from graphmem_extraction.reading.tagger import Tagged
from graphmem_extraction.stages import overlap


def with_second_opinion(tagged: Tagged, place: Place, text: str, vocabulary: Vocabulary) -> Tagged:
    predicate = next(iter(tagged.predicates))
    if predicate == outputs.VERB and tagged.relation.text.lower() == "trying":
        predicate = "considering"
    subject, scope = tagged.subject, tagged.scope
    if subject.span and subject.span[0] < place.sentence.span[0] < subject.span[1]:
        inside = place.sentence.span[0], subject.span[1]
        subject = Quote(text[slice(*inside)], inside, subject.probability)
    if (
        place.clause
        and place.clause.subject
        and place.is_stated
        and not overlap(place.clause.subject.span, tagged.value.span)
    ):
        subject = _of_the_clause(subject, place, predicate, text, vocabulary)
    moved = _moved(place, text) if predicate in words("predicates.scoped") else None
    if moved and (not subject.span or overlap(subject.span, moved.span)):
        subject, scope = Quote("", None, subject.probability), replace(moved, probability=scope.probability)
    elif purpose := _purpose_after(place, predicate, scope):
        scope = Quote(purpose.bare().text, purpose.bare().span, scope.probability)
    scope = Quote("", None) if overlap(scope.span, tagged.value.span) else scope
    tagged = replace(tagged, subject=subject, scope=scope)
    return (
        tagged
        if subject.text or not place.clause
        else _with_whole_attribute(tagged, place.clause, predicate, vocabulary)
    )


def _with_whole_attribute(tagged: Tagged, clause: Clause, predicate: str, vocabulary: Vocabulary) -> Tagged:
    """ "My work email" is not just any email, and what "my car is insured with" is not my flat's insurer."""
    named = clause.subject
    if not named or named.norms[0] not in ("my", "our", "the") or overlap(named.span, tagged.value.span):
        return tagged
    bare = named.bare()
    if len(bare.words) > 3 or not all(
        word.role == "word" and word.norm.isalpha() and word.tag != "IN" for word in bare.words
    ):
        return tagged
    if predicate == outputs.ATTRIBUTE and overlap(tagged.relation.span, bare.span):
        return replace(tagged, relation=replace(tagged.relation, text=bare.text, span=bare.span))
    rule = vocabulary.rule(predicate)
    if tagged.scope.text or not rule.one or vocabulary.rule(bare.text).name == rule.name:
        return tagged
    if vocabulary.rule(bare.head.norm).name == rule.name:
        bare = bare.part(0, -1)
    elif not clause.passive:
        return tagged
    return replace(tagged, scope=Quote(bare.text, bare.span, tagged.scope.probability))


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
    personal = any(word.among("grammar.personal") for word in place.sentence.words)
    if parsed.has_name and not (subject.text or personal) and place.clause.verb == "be":
        # A sentence about somebody else says nothing of the speaker.
        return Quote(text[slice(*parsed.bare().span)], parsed.bare().span, subject.probability)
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
            if plain and (misplaced or expected or overlap(scope.span, phrase.span)):
                return phrase
    return None


def _moved(place: Place, text: str) -> Quote | None:
    """What "moved the gateway from Express to Fastify" moved is the scope of both values."""
    before = [word for word in place.before if not word.adverb]
    verb = next(
        (word for word in reversed(before) if word.verb in words("verbs.changing") and word.past), None
    )
    if (
        verb is None
        or before[-1].norm not in ("from", "to")
        or any(word.nominal for word in before[: before.index(verb)][-1:])
    ):
        return None
    named = list(takewhile(lambda word: word.norm not in ("from", "to"), before[before.index(verb) + 1 :]))
    named = list(dropwhile(lambda word: word.tag in ("DT", "PRP$"), named))
    if (
        not 0 < len(named) <= 3
        or not named[-1].nominal
        or any(word.tag in ("IN", "PRP") or word.punctuation for word in named)
    ):
        return None
    span = named[0].start, named[-1].end
    return Quote(text[slice(*span)], span)
