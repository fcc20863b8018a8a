"""The word lists, and comparing names and values by their words."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from graphmem.core.identity import name_key
from graphmem.text import words as text

_LISTS = tomllib.loads(files(__package__).joinpath("lists.toml").read_text("utf-8"))
_FAMILIAR = {word: formal for formal, words in _LISTS["familiar"].items() for word in words.split()}
FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|me|we|our|us)\b", re.I)

key = lru_cache(maxsize=50_000)(name_key)


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


@cache
def _common_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("weights/common.txt").read_text("utf-8").split())


def is_common(word: str) -> bool:
    """Whether it is usually written in lower case, and so is no name just because it opens a sentence."""
    return key(word).partition("'")[0] in _common_words()


def tie(noun: str) -> str | None:
    """The "sister" of "older sister" or "sis", if the words describe somebody by their tie to another."""
    last = key(noun).rpartition(" ")[2]
    last = _FAMILIAR.get(last, last)
    return last if last in listed("kin") or last in listed("acquaintances") else None


def telling_words(said: str) -> list[str]:
    return [word for word in text.words(said) if word not in text.listed("function")]


@lru_cache(maxsize=50_000)
def telling_stems(said: str) -> frozenset[str]:
    """The words that tell one thing from another."""
    return frozenset(map(text.stem, telling_words(said) or text.words(said)))


def same_thing(one: str, other: str) -> bool:
    """ "The estate" is "diesel estate". "Gate 14" is not "Gate 15"."""
    first, second = telling_stems(one), telling_stems(other)
    return bool(first and second) and (first <= second or second <= first)
