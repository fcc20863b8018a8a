"""The texts that stand for an episode in the vector index."""

import re

from graphmem.core.protocol import MACHINE_ROLES

# In UTF-8 bytes, which follow a tokenizer's count across scripts far better than characters do.
_PASSAGE_BYTES = 1200
# A sentence, or as much of one as always fits, cut at a space if it has any.
_PIECE = re.compile(r".{1,280}?(?:[.!?]\s|[\n\u3002]|\Z)|.{1,280}\s|.{1,280}", re.DOTALL)


def passages(speaker: str, text: str) -> list[str]:
    """One for a message, and several for a document, since a model reads only the start of a long text."""
    lead = "" if speaker == "user" or speaker in MACHINE_ROLES else f"{speaker[:100]}: "
    if len(text.encode()) <= _PASSAGE_BYTES:
        return [lead + text]
    parts, size = [lead], 0
    for piece in _PIECE.findall(text):
        size += len(piece.encode())
        if size > _PASSAGE_BYTES:
            parts.append(lead)
            size = len(piece.encode())
        parts[-1] += piece
    return parts
