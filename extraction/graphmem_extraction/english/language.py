"""Tells English from other languages."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import py3langid
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from graphmem.assets.cache import cached
from graphmem_extraction.english.prose import function_words
from graphmem_extraction.english.spacy_model import English

_WORD = re.compile(r"[^\W\d_]+")
# How far, in log probability, another language must lead. Notes full of product names lean away from English.
_LEAD = 9.0
_TABLES = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")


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


def prepare() -> Path:
    """The folder of the cache that holds the identifier's tables, which the first use unpacks."""
    return cached(f"languages-{py3langid.__version__}", _unpack)


def _unpack(folder: Path) -> None:
    packed = LanguageIdentifier.from_model_file(MODEL_FILE)
    for name in _TABLES:
        np.save(folder / f"{name}.npy", getattr(packed, name))


@cache
def _identifier() -> Any:
    """Its tables are mapped from disk: they are large, and a sentence needs little of them."""
    folder = prepare()
    weights, priors, languages, moves, outputs, rows = (
        np.load(folder / f"{name}.npy", "r") for name in _TABLES
    )
    return LanguageIdentifier(weights, priors, languages.tolist(), moves.data, outputs.data, tk_row=rows.data)
