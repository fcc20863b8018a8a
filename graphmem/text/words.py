"""Text as the words that a query is matched on."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from Stemmer import Stemmer

from graphmem.core.identity import name_key

# Scripts that put no space between words: Thai, kana and Han.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# A run of such a script, or a word with the symbols that make another name of it: C, C++ and C#.
WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+(?:[+#]+(?!\w))?")
# For ASCII without those symbols, this and a split do the same several times as fast.
_SPACED = bytes(byte if chr(byte).isalnum() else ord(" ") for byte in range(256))
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")


@cache
def _lists() -> Mapping[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in _lists()[name].split())


@cache
def listed_stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, listed(name)))


@cache
def _base_forms() -> Mapping[str, str]:
    return {form: base for base, forms in _lists()["irregular"].items() for form in forms.split()}


def forms(word: str) -> list[str]:
    """The word, and its irregular forms, which the full-text index does not connect with it."""
    base = _base_forms().get(word, word)
    return list(dict.fromkeys([word, base, *_lists()["irregular"].get(base, "").split()]))


@cache
def changes() -> Mapping[str, list[str]]:
    """By the stem of a state, the verbs that bring it about."""
    return {stem(state): verbs.split() for state, verbs in _lists()["changes"].items()}


def tells_of_change(verb: str, following: str) -> bool:
    """For the stem of one of those verbs, and the word after it."""
    particles = _lists()["particles"].get(verb)
    return particles is None or following in particles.split()


def words(text: str) -> list[str]:
    """Folded as names are. A script without spaces gives each pair of characters."""
    if text.isascii():
        if "+" in text or "#" in text:
            return WORD.findall(text.lower())
        return text.lower().encode().translate(_SPACED).decode().split()
    found: list[str] = []
    for word in WORD.findall(name_key(text)):
        unspaced = len(word) > 1 and _IS_UNSPACED.match(word)
        found += [word[start : start + 2] for start in range(len(word))] if unspaced else [word]
    return found


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """A key that the forms of a word share: paint, paints, painted and painting."""
    # A stemmer keeps the word that it works on, so threads cannot share one.
    return str(Stemmer("english", 0).stemWord(_base_forms().get(word, word)))


def shared_start(word: str) -> str:
    """The letters that its regular forms start with: "cit" for city and cities."""
    start = stem(word).removesuffix("i").removesuffix("e")
    return start if len(start) > 2 and word.startswith(start) else word


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))
