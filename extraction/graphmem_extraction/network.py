"""What the network takes and gives, in training and in use. It reads a message, or weighs a pair."""

import re
from enum import IntEnum
from importlib.resources import files
from pathlib import Path
from typing import get_args

from graphmem.core.protocol import KnownFact
from graphmem.core.vocabulary import NOTED, Category
from graphmem.embedding.pieces import Pieces
from graphmem.embedding.tuned import TunedNetwork
from graphmem_extraction.stages import Span, Verdict

CATEGORIES: tuple[Category, ...] = get_args(Category)
VERDICTS = ("unrelated", *get_args(Verdict))
FLAGS = ("not", "over", "plan", "past", "new")
# The predicate is words of the message, a verb's or a noun's; or the message has no word for it.
VERB, NOUN, UNWORDED = "<verb>", "<noun>", "<none>"
PREDICATES = (VERB, NOUN, UNWORDED, *files(__package__).joinpath("predicates.txt").read_text("utf-8").split())
# From a value's first piece, each points at a first and a last piece, or at [CLS] for none.
POINTERS = ("subject", "scope", "relation")
# Tags for statements and for values.
OUTSIDE, BEGINS, INSIDE = range(3)

READING = (
    "foreign",
    "statement",
    "category",
    "importance",
    "changes",
    "value",
    "predicate",
    "flags",
    "pointers",
)
LINKING = ("verdict", "successor")
GRAPH = Path(__file__).with_name("weights") / "reader.onnx"
NETWORK = TunedNetwork(GRAPH)

_MOST_PIECES = 360
_BEFORE_PIECES, _STATEMENT_PIECES, _AROUND_PIECES = 40, 56, 14
# A statement of no more words than this is weighed with the turn that it answers.
_FRAGMENT_WORDS = 8


class Part(IntEnum):
    MESSAGE = 0
    BEFORE = 1
    # Of a pair: the new statement, and the parts of the earlier fact.
    STATEMENT = 2
    SUBJECT = 3
    PREDICATE = 4
    OBJECT = 5
    WORDS = 6
    SEPARATOR = 7


def message_pieces(text: str, before: str) -> Pieces:
    """The offsets of `before` are negative: they count back from the text through a line break."""
    pieces = Pieces()
    if before := before[-10 * _BEFORE_PIECES :]:
        pieces.write(before, Part.BEFORE, slice(-_BEFORE_PIECES, None), -len(before) - 1)
        pieces.separate(Part.SEPARATOR)
    # The tokenizer drops line breaks, so each line gets a separator.
    for line in re.finditer(r"\S[^\n]*", text):
        if len(pieces) < _MOST_PIECES:
            pieces.write(line.group(), Part.MESSAGE, slice(_MOST_PIECES - len(pieces)), line.start())
            pieces.separate(Part.SEPARATOR)
    return pieces


def _shown(fact: KnownFact, speaker: str) -> tuple[str, str, str, str]:
    """Its subject as the speaker would say it, its predicate, its object and its words."""
    subject = "I" if fact.subject in (speaker, "we") else fact.subject.removeprefix(f"{speaker}'s ")
    if fact.predicate == NOTED:
        return subject, "", "", fact.object
    predicate = fact.predicate.removeprefix("does_").replace("_", " ")
    return subject, predicate, fact.object + (f" for {fact.scope}" if fact.scope else ""), fact.words or ""


def pair_pieces(earlier: KnownFact, speaker: str, text: str, statement: Span, before: str) -> Pieces:
    pieces, (start, end), reach = Pieces(), statement, 10 * _AROUND_PIECES
    parts = (Part.SUBJECT, 6), (Part.PREDICATE, 8), (Part.OBJECT, 16), (Part.WORDS, 48)
    for words, (part, most) in zip(_shown(earlier, speaker), parts, strict=True):
        pieces.write(words[: 20 * most], part, slice(most))
    pieces.separate(Part.SEPARATOR)
    if len(text[start:end].split()) <= _FRAGMENT_WORDS and start < 20:
        pieces.write(before[-reach:], Part.BEFORE, slice(-_AROUND_PIECES, None))
    pieces.write(text[max(0, start - reach) : start], Part.MESSAGE, slice(-_AROUND_PIECES, None))
    pieces.write(text[start:end], Part.STATEMENT, slice(_STATEMENT_PIECES), start)
    pieces.write(text[end : end + reach], Part.MESSAGE, slice(_AROUND_PIECES))
    pieces.separate(Part.SEPARATOR)
    return pieces
