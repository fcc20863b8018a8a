"""Finding names in text as whole words, in time that grows only with the text, and blanking words."""

import re
from collections.abc import Iterable, Iterator
from heapq import nlargest

from graphmem.core.identity import name_key
from graphmem.text.blanks import Span, blanked
from graphmem.text.folding import TextReading, fold, readings

# From Thai on, most scripts put no space between words, so there each character stands alone.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0003ffff"
# To Python the vowel signs of India's scripts are not letters.
_ALPHANUMERIC = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
# A word, or one other character. What joins two words, as in raj_patel or raj.patel, is like a space.
_WORD = re.compile(rf"({_ALPHANUMERIC}++)(?:[_-]++(?=\w)|(?<=\D)[.+](?=[^\W\d]))?|(\S)")
# Folding leaves no control character, so this one can mark where words begin and end.
_EDGE = "\0"

# A name's two longest words, folded: a text that lacks one of them needs no closer look.
Clue = tuple[str, ...]


class Names:
    """Some names. Inside one of the longer names in `sparing`, they are somebody else's."""

    def __init__(self, names: Iterable[str], *, sparing: "Names | None" = None) -> None:
        spelled = (words for name in set(names) if (words := words_of(name_key(fold(name)))))
        self._clues = {_marked(words): tuple(nlargest(2, dict.fromkeys(words), len)) for words in spelled}
        self._sparing = sparing

    @property
    def clues(self) -> set[Clue]:
        """Any text that has one of the names has all the words of one of these, once it is folded."""
        return set(self._clues.values())

    def spans(self, text: str) -> list[Span]:
        found = [span for reading in readings(text) for span in self._spans_in(reading)]
        if not (found and self._sparing):
            return found
        spared = {at for span in self._sparing.spans(text) for at in range(*span)}
        return [(start, end) for start, end in found if not spared.issuperset((start, end - 1))]

    def occur_in(self, *texts: str | None) -> bool:
        return any(self.spans(text) for text in texts if text)

    def blank(self, text: str) -> str:
        return blanked(text, self.spans(text))

    def _spans_in(self, reading: TextReading) -> Iterator[Span]:
        likely = [name for name, clue in self._clues.items() if clue[0] in reading.folded]
        if not likely:
            return
        places = [found.span(found.lastindex or 0) for found in _WORD.finditer(reading.folded)]
        words = _marked([reading.folded[start:end] for start, end in places])
        for name in likely:
            for first, last in _occurrences(name, words):
                yield reading.origin(places[first][0], places[last][1])


def words_of(folded: str) -> list[str]:
    return [word or other for word, other in _WORD.findall(folded)]


def _marked(words: list[str]) -> str:
    return _EDGE + _EDGE.join(words) + _EDGE


def _occurrences(name: str, words: str) -> Iterator[tuple[int, int]]:
    """The numbers of the first and the last word of each. A plain search never backtracks."""
    length, number, done = name.count(_EDGE) - 1, 0, 0
    while (at := words.find(name, done)) >= 0:
        number += words.count(_EDGE, done, at)
        yield number, number + length - 1
        number, done = number + length, at + len(name) - 1
