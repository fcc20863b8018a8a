"""The rule for "used to", which says that something is over whatever its verb and value."""

from collections.abc import Iterator

from graphmem.core.vocabulary import Vocabulary, predicate_name
from graphmem_extraction.english.lexicon import third_person, words
from graphmem_extraction.reading.grammar import ParsedSentence
from graphmem_extraction.stages import Span


def bygones(sentence: ParsedSentence, vocabulary: Vocabulary) -> Iterator[tuple[str, Span]]:
    """The predicate and the value's span of each listed thing that the speaker used to do."""
    for clause in sentence.stated:
        own = clause.subject is not None and clause.subject.norms in (["i"], ["we"])
        if (
            not (own and clause.group and clause.group.governors == ["used to"] and clause.complements)
            or clause.negated
        ):
            continue
        value, *rest = clause.complements
        predicate = predicate_name(f"{third_person(clause.verb)} {value.preposition or ''}")
        name = "likes" if predicate == "is_into" else vocabulary.rule(predicate).name
        if (
            name in vocabulary
            and name not in words("predicates.broad") - {"likes"}
            and not value.is_pronoun
            and not value.infinitive
        ):
            last = rest[0] if rest and rest[0].preposition == "about" else value
            yield (
                name,
                (value.bare().span[0], last.members[-1].span[1] if last is not value else value.span[1]),
            )
