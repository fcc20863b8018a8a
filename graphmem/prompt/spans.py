"""Which characters of a long message are quoted."""

import re
from collections.abc import Iterable

from graphmem.search.excerpts import excerpt

Span = tuple[int, int]
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])[\"')]*\s+|(?<=[\u3002\uff01\uff1f])|\n+")
_SPACE = re.compile(r"\s+")
# A cut moves this far to fall between sentences, and failing that this far to fall between words.
_SENTENCE_REACH, _WORD_REACH = 120, 30
# Less than this is cheaper to quote than to leave out.
_SHORTEST_GAP = 40


def sentences(text: str, span: Span) -> Span:
    """The span, widened to whole sentences."""
    start, end = span
    for pattern, reach in ((_SENTENCE_BREAK, _SENTENCE_REACH), (_SPACE, _WORD_REACH)):
        breaks = [each.end() for each in pattern.finditer(text, max(0, start - reach), start)]
        if breaks or start <= reach:
            start = breaks[-1] if breaks else 0
            break
    for pattern, reach in ((_SENTENCE_BREAK, _SENTENCE_REACH), (_SPACE, _WORD_REACH)):
        found = pattern.search(text, end, end + reach)
        if found or len(text) - end <= reach:
            end = found.end() if found else len(text)
            break
    return start, end


def around(text: str, span: Span, whole: int) -> Span:
    """All of a text of up to `whole` characters, and of a longer one the sentences of the span."""
    return (0, len(text)) if len(text) <= whole else sentences(text, span)


def matching(text: str, words: Iterable[str], size: int, part: str = "") -> Span:
    """About `size` characters around the rarest of the words. `part` is an excerpt to keep within."""
    if len(text) <= size:
        return 0, len(text)
    # Whole sentences add to what is asked for.
    found = excerpt(part.strip(".") or text, words, max(size * 2 // 3, size - _SENTENCE_REACH)).strip(".")
    start = max(0, text.find(found, max(0, text.find(part.strip(".")))))
    return sentences(text, (start, start + len(found)))


def quoted(text: str, spans: Iterable[Span]) -> str:
    """Those parts of the text, with dots where something is left out."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] < _SHORTEST_GAP:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    parts = " ... ".join(text[start:end].strip() for start, end in joined)
    return "... " * (joined[0][0] > 0) + parts + " ..." * (joined[-1][1] < len(text))
