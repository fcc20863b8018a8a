"""Who is who: "my sister" is Ana, "Dorian" is Dorian Vexley, and "Ilse" is the speaker."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from graphmem.core.protocol import Claim, KnownFact
from graphmem.core.vocabulary import ATTRIBUTE, Vocabulary
from graphmem_extraction.english.lexicon import singular, words
from graphmem_extraction.english.values import key
from graphmem_extraction.linking.recollection import tie_predicates
from graphmem_extraction.reading.referents import tie
from graphmem_extraction.stages import Statement

# A wrong link mixes two people up, so it takes more certainty than a fact does.
_SURE = 0.75


def identified(
    statement: Statement, facts: Sequence[KnownFact], known_as: Mapping[str, str], vocabulary: Vocabulary
) -> Statement:
    """With the name that the stored facts have for its subject, where just one fits."""
    owner, _, noun = statement.subject.rpartition("'s ")
    predicates = (
        {vocabulary.rule(each).name for each in tie_predicates(noun)} if owner and tie(noun) else set()
    )
    names = {
        each.object: each
        for each in facts
        if key(each.subject) == key(owner) and each.predicate in predicates
    }
    if len(names) != 1:
        name = known_as.get(key(statement.subject))
        return replace(statement, subject=name, called=statement.subject) if name else statement
    ((name, fact),) = names.items()
    return replace(statement, subject=name, through=(*statement.through, *fact.episode_ids[-1:]))


def aliases(
    statement: Statement,
    facts: Sequence[KnownFact],
    known_as: Mapping[str, str],
    speaker: str,
    vocabulary: Vocabulary,
) -> Iterator[Claim]:
    """The other names that a statement gives. Each is a claim, so it can be taken back or erased."""
    if statement.confidence < _SURE or statement.over or statement.timing.past:
        return
    value, noun = statement.value, statement.predicate.removeprefix("has_")

    def alias(keep: str, other: str, through: Sequence[str] = ()) -> Claim:
        return Claim(
            kind="alias",
            subject=keep,
            object=other,
            span=statement.span,
            confidence=statement.confidence,
            resolved_through=tuple(through),
        )

    if statement.predicate in words("predicates.naming") and key(statement.subject) == key(speaker):
        taken = any(
            key(value) == key(each.object) and each.predicate not in words("predicates.naming")
            for each in facts
        )
        if (
            key(value) not in (key(speaker), *known_as)
            and not taken
            and value.replace(" ", "").replace("-", "").isalpha()
        ):
            yield alias(speaker, value)
    elif (
        noun != statement.predicate
        and noun in words("nouns.kin") | words("nouns.pets")
        and noun != "pet"
        and not tie(singular(key(value)))
    ):
        name = vocabulary.rule(statement.predicate).name
        if not any(key(each.subject) == key(statement.subject) and each.predicate == name for each in facts):
            yield alias(value, f"{statement.subject}'s {noun}")
    yield from (alias(*found) for found in _fuller_names(statement, facts, known_as, vocabulary))


def _fuller_names(
    statement: Statement, facts: Sequence[KnownFact], known_as: Mapping[str, str], vocabulary: Vocabulary
) -> Iterator[tuple[str, str, Sequence[str]]]:
    """A second person of one first name is linked too, which leaves that name standing for neither."""
    people = {
        name: fact
        for fact in facts
        for name in _people(fact.subject, fact.predicate, fact.object, vocabulary)
    }
    for name in _people(
        statement.subject, statement.predicate, statement.value, vocabulary, any_subject=True
    ):
        first = _first_name(name)
        fuller = {
            each: fact
            for each, fact in people.items()
            if _first_name(each) == (first or key(name)) and key(each) != key(name)
        }
        if (
            first is None
            and key(name) not in known_as
            and len(fuller) == 1
            and not any(key(each) == key(name) for each in people)
        ):
            ((whole, fact),) = fuller.items()
            yield whole, name, fact.episode_ids[-1:]
        elif first and _first_name(known_as.get(first, "")) == first and key(known_as[first]) != key(name):
            yield name, name.split()[0], ()


def _people(
    subject: str, predicate: str, value: str, vocabulary: Vocabulary, *, any_subject: bool = False
) -> list[str]:
    rule = vocabulary.rule(predicate)
    person = rule.subject_kind == "person" or rule.name in words("predicates.personal")
    tied = rule.name in words("predicates.of_people") or tie(
        rule.name.removesuffix(ATTRIBUTE).removeprefix("has_").replace("_", " ")
    )
    return [*[subject] * bool(person or any_subject), *[value] * bool(tied and rule.name != "has_pet")]


def _first_name(name: str) -> str | None:
    parts = name.split()
    whole = 2 <= len(parts) <= 3 and parts[0].istitle() and parts[-1][0].isupper() and parts[0].isalpha()
    return (
        key(parts[0])
        if whole and parts[-1][0].isalpha() and key(parts[0]) not in words("grammar.abbreviations")
        else None
    )
