"""Who is who: "my sister" is Ana, "Dorian" is Dorian Vexley, and "Ilse" is the speaker."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from graphmem.core.protocol import KnownFact
from graphmem.core.vocabulary import NOTED, Vocabulary
from graphmem_extraction.lexicon import is_common, key, listed, tie
from graphmem_extraction.stages import Triple

# A wrong alias mixes two people up, so it takes more certainty than a fact does.
_SURE = 0.7

# The name to keep, its other name, and the episodes that it took to know that.
Alias = tuple[str, str, tuple[str, ...]]


def identified(
    triple: Triple, facts: Sequence[KnownFact], known_as: Mapping[str, str], speaker: str
) -> Triple:
    """With its subject under the name that the store has for it."""

    def apart(name: str, relative: str | None) -> str:
        """A son who has the speaker's name is somebody else."""
        namesake = relative and key(known_as.get(key(name), name)) == key(speaker)
        return f"{name} ({speaker}'s {relative})" if namesake else name

    triple = replace(
        triple, subject=apart(triple.subject, triple.subject_tie), value=apart(triple.value, triple.value_tie)
    )
    owner, _, noun = triple.subject.rpartition("'s ")
    predicates = (f"has_{noun}", f"{noun}_is") if owner and tie(noun) else ()
    named = {
        each.object: each
        for each in facts
        if key(each.subject) == key(owner) and each.predicate in predicates
    }
    if len(named) == 1:
        ((name, fact),) = named.items()
        return replace(triple, subject=name, through=(*triple.through, *fact.episode_ids[-1:]))
    other = known_as.get(key(triple.subject))
    return replace(triple, subject=other, called=triple.subject) if other else triple


def aliases(
    triple: Triple,
    facts: Sequence[KnownFact],
    known_as: Mapping[str, str],
    speaker: str,
    vocabulary: Vocabulary,
) -> Iterator[Alias]:
    """The other names that a triple gives."""
    if triple.confidence < _SURE or not triple.holds:
        return
    value, relative = triple.value, triple.value_tie
    facts = [each for each in facts if each.predicate != NOTED]
    # A speaker who has a name already may be quoting, or be one of several on an account.
    if triple.predicate in listed("naming") and triple.subject == speaker == "user":
        others = (each for each in facts if each.predicate not in listed("naming"))
        taken = {key(name) for each in others for name in (each.subject, each.object)}
        if key(value) not in (*taken, *known_as) and value.replace(" ", "").replace("-", "").isalpha():
            yield speaker, value, ()
    elif relative in listed("kin") and not tie(value) and _is_of_people(triple.predicate):
        other = f"{triple.subject}'s {relative}"
        if key(other) not in known_as:
            yield value, other, ()
    yield from _fuller_names(triple, facts, known_as, vocabulary)


def _is_of_people(predicate: str) -> bool:
    return predicate in listed("of_people") or predicate.removeprefix("has_") in listed("kin") - {"pet"}


def _fuller_names(
    triple: Triple, facts: Sequence[KnownFact], known_as: Mapping[str, str], vocabulary: Vocabulary
) -> Iterator[Alias]:
    """A second person of one first name is linked too, which leaves that name standing for neither."""
    people = {
        each.subject: each for each in facts if vocabulary.rule(each.predicate).subject_kind == "person"
    }
    people |= {each.object: each for each in facts if _is_of_people(each.predicate)}
    for name in (triple.subject, *[triple.value] * _is_of_people(triple.predicate)):
        if first := _first_name(name):
            if _first_name(known_as.get(first, "")) == first and key(known_as[first]) != key(name):
                yield name, name.split()[0], ()
        elif key(name) not in (*known_as, *map(key, people)):
            fuller = [each for each in people if _first_name(each) == key(name)]
            if len(fuller) == 1:
                yield fuller[0], name, people[fuller[0]].episode_ids[-1:]


def _first_name(name: str) -> str | None:
    parts = name.split()
    whole = 2 <= len(parts) <= 3 and parts[0].istitle() and parts[0].isalpha() and parts[-1][0].isupper()
    return key(parts[0]) if whole and len(parts[0]) > 2 and not is_common(parts[0]) else None
