"""Tells English from other languages."""

import re
from functools import cache
from typing import Any

from graphmem_extraction.english.prose import function_words
from graphmem_extraction.english.spacy_model import English

_WORD = re.compile(r"[^\W\d_]+")
# How far, in log probability, another language must lead. Notes full of product names lean away from English.
_LEAD = 9.0


def is_english(sentence: str, english: English) -> bool:
    """Names may come from any language, so a sentence whose other words are all English is English."""
    found = _WORD.findall(sentence)
    plain = [word for word in found if word == word.lower()]
    known = [
        word for word in plain if word in function_words() or (len(word) > 2 and english.is_common(word))
    ]
    if not found or 3 * len(known) >= 2 * len(plain):
        return bool(found)
    scores = dict(_identifier().rank(sentence.lower()))
    return bool(max(scores.values()) - scores["en"] < _LEAD)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE)
