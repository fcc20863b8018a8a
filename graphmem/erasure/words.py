"""Finding names in text whatever their case and accents, and blanking words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from graphmem.core.identity import name_key
from graphmem.writing.extracting import BLANK

Span = tuple[int, int]
# The store looks for this much of a name. Java matches by recursion, which a long one would overflow.
_SOUGHT = 40
# From Thai on, most scripts put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0003ffff]")


class Names:
    """Some names, to be found as whole words."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._keys = sorted(filter(None, map(name_key, self._names)), key=len, reverse=True)
        self._folded = re.compile("|".join(map(_whole_word, self._keys)) or r"(?!)")

    def pattern(self) -> str:
        """A Java expression that any text with one of the names matches, once it is decomposed."""
        spellings = {
            *self._keys,
            *(unicodedata.normalize("NFKD", " ".join(name.split())) for name in self._names),
        }
        return f"(?isU).*(?:{'|'.join(''.join(map(_java, each[:_SOUGHT])) for each in spellings)}).*"

    def spans(self, text: str) -> Iterator[Span]:
        pieces = list(map(_fold, text))
        origins = [index for index, piece in enumerate(pieces) for _ in piece] + [len(text)]
        for match in self._folded.finditer("".join(pieces)):
            yield origins[match.start()], max(origins[match.end()], origins[match.end() - 1] + 1)

    def occur_in(self, *texts: str | None) -> bool:
        return any(next(self.spans(text), None) for text in texts if text)


def blanked(text: str, spans: Iterable[Span], *, sparing: Iterable[Span] = ()) -> str:
    """Of the same length, so that other claims' spans still fit."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = BLANK * len(characters[start:end])
    for start, end in sparing:
        characters[start:end] = text[start:end]
    return "".join(characters)


@cache
def _fold(character: str) -> str:
    return " " if character.isspace() else name_key(character)


def _whole_word(key: str) -> str:
    def edge(character: str, lookaround: str) -> str:
        return lookaround if character.isalnum() and not _UNSPACED.match(character) else ""

    body = r"\s+".join(map(re.escape, key.split()))
    return edge(key[0], r"(?<![^\W_])") + body + edge(key[-1], r"(?![^\W_])")


def _java(character: str) -> str:
    if character.isspace():
        return r"\s*"
    return "['\u2019]" if character == "'" else rf"\x{{{ord(character):x}}}\p{{M}}*"
