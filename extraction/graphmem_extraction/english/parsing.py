"""Texts to parsed sentences."""

from collections.abc import Sequence

from graphmem_extraction.english.language import is_english
from graphmem_extraction.english.prose import sentences
from graphmem_extraction.english.repairs import prepare
from graphmem_extraction.english.spacy_model import English
from graphmem_extraction.english.tags import correct_tags
from graphmem_extraction.english.tokens import Word

Sentence = list[Word]


def parse(texts: Sequence[str], english: English) -> list[list[Sentence]]:
    """The English sentences of each text. They are parsed together, which is several times faster."""
    found = [_prepared(text, english) for text in texts]
    every = [sentence for text in found for sentence in text]
    english.parse(every)
    for sentence in every:
        correct_tags(sentence, english)
    return found


def _prepared(text: str, english: English) -> list[Sentence]:
    spans = (span for span in sentences(text) if is_english(text[span[0] : span[1]], english))
    return [sentence for start, end in spans if (sentence := prepare(text, start, end, english))]
