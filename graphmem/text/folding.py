"""The ways to read a text so that a name shows, whatever its case, accents or escapes."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from graphmem.core.identity import name_key
from graphmem.text.blanks import Span

# As JSON, Python, URLs and HTML write a character. JSON inside JSON doubles the backslashes.
_ESCAPE = re.compile(
    r"(?P<pair>\\{1,8}u[dD][89abAB][0-9a-fA-F]{2}\\{1,8}u[dD][c-fC-F][0-9a-fA-F]{2})"
    r"|\\{1,8}(?:u(?P<unit>[0-9a-fA-F]{4})|x(?P<byte>[0-9a-fA-F]{2})|(?P<letter>[nrtbf\"'/]))"
    r"|(?P<percent>%[0-7][0-9a-fA-F]|%[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3})"
    r"|&#?[0-9a-zA-Z]{1,31};"
)
ESCAPE_STARTS = "\\%&"


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = _folded_character(chr(code))
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Character by character, so that a place in the result leads back to one in the text."""
    return text.translate(_FOLDS)


def _folded_character(character: str) -> str:
    category, parts = unicodedata.category(character), unicodedata.normalize("NFKD", character)
    if category == "Cf":
        # A soft hyphen or a joiner is invisible inside a word. A space with no width is not inside one.
        return " " * (character == "\u200b")
    # A trade mark sign would fold to letters and a lone accent to nothing, and so join two words.
    if category == "Cc" or parts[0].isspace() or (category == "So" and parts != character):
        return " "
    # The capital of a dotless i is the plain one.
    return name_key(parts).replace("\u0131", "i")


@dataclass(frozen=True)
class TextReading:
    """A text, with some stretches taken for the characters that they stand for."""

    text: str
    decoded: tuple[tuple[Span, str], ...] = ()

    @cached_property
    def folded(self) -> str:
        pieces, done = [], 0
        for (start, end), meaning in self.decoded:
            pieces += [self.text[done:start], meaning]
            done = end
        return fold("".join([*pieces, self.text[done:]]))

    def origin(self, start: int, end: int) -> Span:
        """Where a stretch of `folded` is in the text, with the accents that follow its last letter."""
        if self.text.isascii() and not self.decoded:
            return start, end
        return self._origins[start][0], max(self._origins[end - 1][1], self._origins[end][0])

    @cached_property
    def _origins(self) -> list[Span]:
        origins: list[Span] = []
        done, last = 0, len(self.text)
        for (start, end), meaning in (*self.decoded, ((last, last), " ")):
            origins += [(at, at + 1) for at in range(done, start) for _ in _FOLDS[ord(self.text[at])]]
            origins += [(start, end)] * len(fold(meaning))
            done = end
        return origins


def readings(text: str) -> Iterator[TextReading]:
    """As it stands, and without its escapes. Both count: C:\\tom has a name that its decoding hides."""
    yield TextReading(text)
    if decoded := tuple((escape.span(), _meaning(escape)) for escape in _ESCAPE.finditer(text)):
        yield TextReading(text, decoded)


def _meaning(escape: re.Match[str]) -> str:
    if escape["pair"]:
        return bytes.fromhex(escape["pair"].replace("\\", "").replace("u", "")).decode("utf-16-be")
    if digits := escape["unit"] or escape["byte"]:
        return chr(int(digits, 16))
    if letter := escape["letter"]:
        return " " if letter.isalpha() else letter
    return unquote(escape[0]) if escape["percent"] else html.unescape(escape[0])
