"""What the reranker reads, in training and in use."""

from graphmem.embedding.pieces import Pieces

_QUERY_PIECES, _TEXT_PIECES, _BEFORE_WORDS = 48, 112, 14
_AFTER = "\nIn reply to: "


def reranked_text(speaker: str, text: str, before: str = "") -> str:
    """A message as any reranker is shown it: its speaker, its words, and the end of the turn before."""
    ending = " ".join(before.split()[-_BEFORE_WORDS:])
    return f"{speaker}: {text}{_AFTER}{ending}" if ending else f"{speaker}: {text}"


def question_pieces(query: str, text: str) -> Pieces:
    said, _, before = text.partition(_AFTER)
    pieces = Pieces()
    pieces.write(query[: 20 * _QUERY_PIECES], 0, slice(_QUERY_PIECES))
    pieces.separate(0)
    pieces.write(said[: 20 * _TEXT_PIECES], 1, slice(_TEXT_PIECES))
    pieces.write(before[-20 * _BEFORE_WORDS :], 2, slice(-_BEFORE_WORDS - 4, None))
    pieces.separate(1)
    return pieces
