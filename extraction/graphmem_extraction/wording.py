"""A predicate's name: from the message's words, from a schema's, and when it is denied."""

import re
from collections.abc import Sequence

from graphmem.core.vocabulary import ATTRIBUTE, Vocabulary, predicate_name
from graphmem.text import words
from graphmem_extraction.lexicon import telling_stems
from graphmem_extraction.stages import Span

_DENIED = {"likes": "dislikes", "dislikes": "does_not_mind", "is": "is_not", "is_a": "is_not_a"}
_DENIED |= dict.fromkeys(("has", "has_pet", "has_child"), "does_not_have") | {"does": "does_not_do"}
# A schema's predicate takes a value that stands within this many characters of its words.
_NEAR = 24


def attribute(noun: str, vocabulary: Vocabulary) -> str:
    # "The capital of Peru" must not turn into a verb that happens to be listed, such as `plays`.
    listed = noun in vocabulary and vocabulary.is_noun(noun)
    return predicate_name(" ".join(words.words(noun))) + ("" if listed else ATTRIBUTE)


def verb(said: str, *, first_person: bool) -> str:
    """ "I volunteer at" is `volunteers_at`. Any other form stays as it was said."""
    first, *rest = words.words(said) or [""]
    plain = (
        first_person and not first.endswith(("ed", "ing")) and words.forms(first)[1:2] != [words.stem(first)]
    )
    if plain and not re.search("[^s]s$", first):
        first = re.sub("(?<=[^aeiou])y$", "ie", first)
        first += "es" if first.endswith(("s", "sh", "ch", "x", "z", "o")) else "s"
    return "_".join([first, *rest])


def denied(predicate: str, vocabulary: Vocabulary) -> str | None:
    """None for an attribute: that one's manager is not Bo is no fact to keep."""
    if predicate in _DENIED or vocabulary.is_noun(predicate):
        return _DENIED.get(predicate)
    first, mark, rest = predicate.partition("_")
    if not re.search("[^su]s$", first):
        return None if predicate.startswith("has_") else f"is_not_{predicate}"
    plain = re.sub("(?<=ch|sh|ss|.x|zz)es$|s$", "", re.sub("(?<=..)ies$", "y", first))
    return f"does_not_{'have' if first == 'has' else plain}{mark}{rest}"


def schema_predicates(
    text: str, span: Span, values: Sequence[Span], vocabulary: Vocabulary
) -> dict[Span, str]:
    """For the values of the statement at `span`: the schema's own predicate whose words stand nearest."""
    if not (vocabulary.own and values):
        return {}
    said = [(telling_stems(each.group()), each.span()) for each in re.compile(r"\w+").finditer(text, *span)]
    found = []
    for name, rules in vocabulary.own.items():
        for spelling in filter(None, (name, *rules.synonyms, rules.inverse)):
            wanted = telling_stems(spelling.replace("_", " "))
            places = [place for word, place in said if word <= wanted]
            if wanted <= telling_stems(text[slice(*span)]) and places:
                gaps = ((max(v[0] - p[1], 2 * (p[0] - v[1]), 0), v) for v in values for p in places)
                found.append((*min(gaps), predicate_name(spelling)))
    return {value: name for gap, value, name in sorted(found, reverse=True) if gap <= _NEAR}
