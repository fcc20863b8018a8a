"""Which characters of a long message are quoted."""

import re
from collections.abc import Iterable

from graphmem.search.excerpts import excerpt

Span = tuple[int, int]
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])[\"')]*\s+|(?<=[\u3002\uff01\uff1f])|\n+")
_SPACE = re.compile(r"\s+")
# A cut moves this far to fall between sentences, and failing that this far to fall between words.
_SENTENCE_REACH, _WORD_REACH = 120, 30
# What a statement keeps on each side, of a sentence that runs on.
_SPARE = 80


def sentences(text: str, span: Span, spare: int = _SPARE) -> Span:
    """The span, widened to whole sentences. Where one runs on, it is cut about `spare` characters out."""
    start, end = span
    starts = [each.end() for each in _SENTENCE_BREAK.finditer(text, max(0, start - _SENTENCE_REACH), start)]
    if not starts and start > _SENTENCE_REACH:
        start = max(0, start - spare)
        starts = [each.end() for each in _SPACE.finditer(text, max(0, start - _WORD_REACH), start)] or [start]
    stop = _SENTENCE_BREAK.search(text, end, end + _SENTENCE_REACH)
    if not stop and len(text) - end > _SENTENCE_REACH:
        end += spare
        stop = _SPACE.search(text, end, end + _WORD_REACH)
    elif not stop:
        end = len(text)
    return starts[-1] if starts else 0, stop.end() if stop else end


def around(text: str, span: Span, whole: int) -> Span:
    """All of a text of up to `whole` characters, and of a longer one the sentences of the span."""
    return (0, len(text)) if len(text) <= whole else sentences(text, span)


def widened(text: str, span: Span, size: int) -> Span:
    """All of a text of up to `size` characters, and of a longer one about as many around the span."""
    if len(text) <= size:
        return 0, len(text)
    more = (size - _SENTENCE_REACH - (span[1] - span[0])) // 2
    return sentences(text, (max(0, span[0] - more), min(len(text), span[1] + more)), 0) if more > 0 else span


def within(part: Span, whole: Span) -> bool:
    return whole[0] <= part[0] and part[1] <= whole[1]


def matching(text: str, words: Iterable[str], size: int, part: str = "") -> Span:
    """About `size` characters around the rarest of the words. `part` is an excerpt to keep within."""
    if len(text) <= size:
        return 0, len(text)
    # Whole sentences add to what is asked for.
    found = excerpt(part.strip(".") or text, words, max(size * 2 // 3, size - _SENTENCE_REACH)).strip(".")
    start = max(0, text.find(found, max(0, text.find(part.strip(".")))))
    return sentences(text, (start, start + len(found)), 0)


def quoted(text: str, spans: Iterable[Span]) -> str:
    """Those parts of the text, with dots where something is left out."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    parts = " ... ".join(text[start:end].strip() for start, end in joined)
    return "... " * (joined[0][0] > 0) + parts + " ..." * (joined[-1][1] < len(text))
