"""Rules for a plain sentence about a named thing, with any verb or noun. The tagger knows only chat."""

from collections.abc import Iterator
from dataclasses import dataclass

from graphmem.core.vocabulary import ATTRIBUTE, Vocabulary, predicate_name
from graphmem_extraction.english.clauses import Clause
from graphmem_extraction.english.lexicon import third_person, words
from graphmem_extraction.english.phrases import Phrase
from graphmem_extraction.reading.grammar import ParsedSentence


@dataclass(frozen=True, slots=True)
class Triple:
    subject: Phrase
    predicate: str
    value: Phrase
    scope: Phrase | None = None


def triples(sentence: ParsedSentence, vocabulary: Vocabulary) -> Iterator[tuple[Triple, Clause]]:
    for previous, clause in zip([None, *sentence.clauses], sentence.clauses, strict=False):
        group, subject = clause.group, clause.subject
        if not (group and subject and clause.phrases and clause in sentence.stated):
            continue
        if clause.negated or group.governors or group.modal or group.progressive:
            continue
        if previous and "restrictive" in previous.links:
            found = _specified(clause, subject, previous)
        elif clause.verb == "be":
            found = _attribute(clause, subject, vocabulary) or _description(clause, subject)
        else:
            found = _any_verb(clause, subject, vocabulary)
        if found:
            yield from ((each, clause) for each in _listed(found, sentence, vocabulary))


def tells_of_change(clause: Clause) -> bool:
    """The rules know no verb's effect, so these are left to the trained reader."""
    if clause.passive:
        moved = clause.verb_in("verbs.changing") or clause.verb_in("verbs.ending")
        return moved and not any(each.preposition in ("by", "in") for each in clause.phrases)
    if not clause.object and [each.preposition for each in clause.phrases] == ["in"]:
        # It only says where something happened.
        return False
    return any(clause.verb_in(f"verbs.{name}") for name in ("changing", "ending", "acquiring", "joining"))


def is_plain(triple: Triple, clause: Clause, sentence: ParsedSentence) -> bool:
    """A whole sentence about something named, with nothing in it that the triple would leave out."""
    parts = [each for each in (triple.subject, triple.value, triple.scope) if each]
    last = max(each.span[1] for each in parts)
    whole = all(each.span[0] < last for each in clause.phrases)
    alone = not clause.fronted and all(
        each is clause or _is_within_subject(each, clause) for each in sentence.clauses
    )
    bare = clause.passive and clause.subject is not None and clause.subject.bare() is clause.subject
    named = triple.subject.has_name or triple.subject.is_name or (bare and not triple.subject.is_pronoun)
    unmarked = clause.adverbs <= words("grammar.prepositions") | {"."}
    return whole and alone and named and unmarked and not triple.value.is_pronoun


def _is_within_subject(inner: Clause, clause: Clause) -> bool:
    said = clause.subject.words if clause.subject else []
    return bool(said) and said[0].index <= inner.start and inner.end <= said[-1].index + 1


def _any_verb(clause: Clause, subject: Phrase, vocabulary: Vocabulary) -> Triple | None:
    """ "Bo juggles torches." "Borel was founded by Ana." """
    assert clause.group
    value, rest = next(iter(clause.complements), None), clause.complements[1:]
    if value is None or value.infinitive or (clause.verb in words("verbs.empty") and not clause.passive):
        return None
    link = value.preposition or ""
    present = predicate_name(f"{third_person(clause.verb)} {link}")
    done = clause.passive or clause.group.past or clause.group.perfect
    predicate = predicate_name(f"{clause.group.main.norm} {link}") if done else present
    scope = next((each for each in rest if each.preposition == "for"), None)
    whole = subject.split("of") if subject.norms[0] == "the" and not subject.is_name else None
    if whole and not scope:
        # What holds of "the headquarters of Borel" is kept on Borel.
        return Triple(whole[1], predicate, value, whole[0])
    return Triple(subject, predicate, value, scope)


def _attribute(clause: Clause, subject: Phrase, vocabulary: Vocabulary) -> Triple | None:
    """ "The capital of Peru is Lima." "Lima is the capital of Peru." "Cy's locker code is ZX41." """
    other = clause.object
    for named, value in ((subject, other), (other, subject)) if other else ():
        assert named
        assert value
        if (parts := _noun_and_owner(named)) and not (value.is_adjective or value.indefinite):
            noun = " ".join(parts[0].bare().norms)
            listed = noun in vocabulary and (
                predicate_name(noun) in vocabulary.own or vocabulary.is_noun(noun)
            )
            return Triple(parts[1], predicate_name(noun) + ("" if listed else ATTRIBUTE), value)
    return None


def _noun_and_owner(phrase: Phrase) -> tuple[Phrase, Phrase] | None:
    """Cut before the name if there is one, so that "the head of sales | of Borel" is Borel's."""
    if phrase.norms[:3] == ["the", "name", "of"] and phrase.part(3).split("of", "in"):
        return _noun_and_owner(phrase.part(3))
    if phrase.norms[0] != "the":
        parts = phrase.split("'s")
        return parts and (parts[1], parts[0])
    links = [
        i for i, word in enumerate(phrase.words[:-1]) if i > 1 and word.norm in ("of", "in", "at", "for")
    ]
    named = next(
        (i for i, word in enumerate(phrase.words) if word.role == "name" and links and i > links[0]), 0
    )
    cut = max((link for link in links if link < named), default=links[0] if links else 0)
    return (phrase.part(0, cut), phrase.part(cut + 1)) if cut else None


def _description(clause: Clause, subject: Phrase) -> Triple | None:
    """ "Ana is a citizen of Peru." "Borel is famous for Zed." """
    if not clause.complements or clause.complements[0].preposition:
        return None
    first, *rest = clause.complements
    if first.indefinite and (parts := first.split("of")) and parts[1].has_name:
        return Triple(subject, predicate_name(f"{parts[0].bare().text} of"), parts[1])
    if first.is_adjective and rest and rest[0].preposition and not rest[0].infinitive:
        return Triple(subject, predicate_name(f"{first.norms[-1]} {rest[0].preposition}"), rest[0])
    return None


def _specified(clause: Clause, subject: Phrase, inner: Clause) -> Triple | None:
    """ "The instrument that Bo plays is the oboe." "The firm that makes Zed is Borel." """
    if not (inner.group and clause.verb == "be" and clause.object):
        return None
    verb = inner.group.main.norm if inner.group.past or inner.passive else third_person(inner.verb)
    if inner.object:
        return Triple(
            inner.object, predicate_name(f"{subject.bare().norms[0]} that {verb} is"), clause.object
        )
    link = "at" if "where" in inner.links else min(inner.adverbs & words("grammar.prepositions"), default="")
    return Triple(inner.subject, predicate_name(f"{verb} {link}"), clause.object) if inner.subject else None


def _listed(triple: Triple, sentence: ParsedSentence, vocabulary: Vocabulary) -> Iterator[Triple]:
    """One for each member of a list. Where only one value fits, "Trinidad and Tobago" is no list."""
    values = triple.value.members
    if vocabulary.rule(triple.predicate).one:
        values = [triple.value.through(values[-1], sentence.words)]
    for subject in triple.subject.split("and") or (triple.subject,):
        for value in values:
            yield Triple(subject.bare(), triple.predicate, _unwrapped(value).bare(), triple.scope)


def _unwrapped(phrase: Phrase) -> Phrase:
    """ "The city of Porto" is "Porto"."""
    parts = phrase.split("of")
    classed = parts and phrase.norms[0] == "the" and len(parts[0].words) == 2
    return parts[1] if parts and classed and parts[0].head.among("nouns.classifiers") else phrase
