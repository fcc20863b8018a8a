"""Makes a sentence easier to parse. The model learnt from edited prose, and people type notes."""

from collections.abc import Sequence

from graphmem.text.dates import time_spans
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.proper_names import join_names, join_work
from graphmem_extraction.english.prose import function_words
from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.english.tokens import Role, Word, joined, tokenise


def prepare(text: str, start: int, end: int, english: English) -> list[Word]:
    sentence = tokenise(text, start, end)
    if len(sentence) > 3 and text[start:end].isupper():
        for word in sentence:
            word.text = word.text.lower()
    sentence = _join_set_phrases(_join_times(sentence, text, start, end), text)
    for word in sentence:
        word.verb = english.verb(word.norm) if word.role == "word" else None
    return join_names(join_work(sentence, text), text, english)


def _join_times(sentence: list[Word], text: str, start: int, end: int) -> list[Word]:
    """ "Two weeks ago" and "3 May 2024" are one word each."""
    for first, last in time_spans(text[start:end]):
        inside = [
            i for i, word in enumerate(sentence) if start + first <= word.start and word.end <= start + last
        ]
        if inside and not _is_part_of_name(sentence, inside[0], inside[-1]):
            time = joined(sentence[inside[0] : inside[-1] + 1], text, "time", "yesterday")
            time.norm = time.text.lower()
            if inside[0] and sentence[inside[0] - 1].norm in words("grammar.prepositions") | {"is", "was"}:
                time.stand_in = "Monday"
            sentence[inside[0] : inside[-1] + 1] = [time]
    return sentence


def _is_part_of_name(sentence: Sequence[Word], first: int, last: int) -> bool:
    """ "Saturday Night Live", "my Monday class", "the 9am standup"."""
    before = sentence[first - 1].norm if first else ""
    after = sentence[last + 1] if last + 1 < len(sentence) else None
    if not after or after.punctuation or after.norm in function_words():
        return False
    is_year = sentence[last].norm.isdigit()
    titled = first > 0 and first == last and sentence[first].capitalised and after.capitalised and not is_year
    return titled or (before in ("the", "a", "my", "our") and not after.among("grammar.replacing"))


def _join_set_phrases(sentence: list[Word], text: str) -> list[Word]:
    """ "No longer" is one adverb, and "instead of" one preposition."""
    kinds: tuple[tuple[str, Role, str], ...] = (
        ("grammar.adverbials", "adverb", "now"),
        ("grammar.compound_prepositions", "preposition", "without"),
    )

    norms = [word.norm for word in sentence]
    result, index = [], 0
    while index < len(sentence):
        size, word = 1, sentence[index]
        qualifies = index > 0 and norms[index - 1] in ("a", "an", "the", "my")
        for length in (4, 3, 2):
            phrase, following = (
                " ".join(norms[index : index + length]),
                norms[index + length : index + length + 1],
            )
            for name, role, stand_in in kinds:
                if size == 1 and phrase in words(name) and following != ["of"] and not qualifies:
                    size, word = length, joined(sentence[index : index + length], text, role, stand_in)
        if word.norm in ("also known as", "aka", "a.k.a."):
            word.norm, word.role, word.stand_in = "aka", "word", "Dr."
        if word.norm == "as well as":
            word.norm, word.role, word.stand_in = "and", "word", "and"
        result.append(word)
        index += size
    return result
