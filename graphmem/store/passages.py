"""The texts that stand for an episode in the vector index."""

import re
from collections.abc import Callable

from graphmem.core.protocol import speaker_lead

# A few paragraphs: a vector of more would say little about any of it.
_PASSAGE_BYTES = 1200
# No model's window is smaller, so the many short texts are not tokenized twice.
_SURELY_READ_BYTES = 100
# A sentence, or as much of one as always fits, cut at a space if it has any.
_PIECE = re.compile(r".{1,280}?(?:[.!?]\s|[\n\u3002]|\Z)|.{1,280}\s|.{1,280}", re.DOTALL)
_BOUNDARIES = (re.compile(r"[.!?]\s|[\n\u3002]"), re.compile(r"[\s,]"))


def passages(speaker: str, text: str, reads_whole: Callable[[str], bool] = lambda _: True) -> list[str]:
    """One for a message, and several for a document, since a model reads only the start of a long text.

    `reads_whole` is the embedder's word on its tokens, of which JSON or Korean take many more than English.
    """
    lead = speaker_lead(speaker)

    def fitted(part: str) -> list[str]:
        if len(part.encode()) <= _SURELY_READ_BYTES or reads_whole(lead + part):
            return [lead + part]
        middle = _middle(part)
        return fitted(part[:middle]) + fitted(part[middle:])

    return [passage for part in _by_size(text) for passage in fitted(part)]


def _by_size(text: str) -> list[str]:
    if len(text.encode()) <= _PASSAGE_BYTES:
        return [text]
    parts, size = [""], 0
    for piece in _PIECE.findall(text):
        size += len(piece.encode())
        if size > _PASSAGE_BYTES:
            parts.append("")
            size = len(piece.encode())
        parts[-1] += piece
    return parts


def _middle(text: str) -> int:
    """Where to halve a text: after a sentence or a word near its middle, if it has one."""
    middle = len(text) // 2
    for boundary in _BOUNDARIES:
        if ends := [found.end() for found in boundary.finditer(text, middle // 2, middle + middle // 2)]:
            return min(ends, key=lambda end: abs(end - middle))
    return middle
