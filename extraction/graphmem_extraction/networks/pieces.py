"""Text as the networks take it: word pieces, each marked with its part and its shape."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

from tokenizers import Tokenizer

from graphmem.assets.hub import base_model_file

CLS, SEP = 101, 102
MESSAGE_PIECES = 128
_BEFORE_PIECES = 32
_SHORT_REPLY_WORDS = 10
_SENTENCE_END = re.compile(r"(?<=[.!?\n])\s+")


class Part(IntEnum):
    """What a piece belongs to. The last five are a stored fact's, which only the linker sees."""

    MESSAGE = 0
    BEFORE = 1
    FACT = 2
    SUBJECT = 3
    PREDICATE = 4
    OBJECT = 5
    SCOPE = 6


# A shape is a case (lower, title, other), and whether a space comes before. The tokenizer drops both.
SHAPES = 6


@dataclass(slots=True)
class Pieces:
    """Parallel lists. A piece's offsets are in the text of its own part."""

    ids: list[int] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)
    shapes: list[int] = field(default_factory=list)
    offsets: list[tuple[int, int]] = field(default_factory=list)
    # Whether it goes on with the word of the piece before it.
    inner: list[bool] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.ids)

    def mark(self, id: int, part: Part) -> None:
        self._append(id, part, 0, (0, 0), False)

    def write(self, text: str, part: Part, kept: slice) -> None:
        encoded = tokenizer().encode(text.encode(errors="replace").decode(), add_special_tokens=False)
        for id, token, (start, end) in list(zip(encoded.ids, encoded.tokens, encoded.offsets, strict=True))[
            kept
        ]:
            letters = text[start:end]
            case = 0 if letters == letters.lower() else 1 if letters == letters.capitalize() else 2
            glued = start > 0 and not text[start - 1].isspace()
            self._append(id, part, case + 3 * glued, (start, end), token.startswith("##"))

    def covering(self, span: tuple[int, int], part: Part) -> tuple[int, int] | None:
        """The first and last piece of the whole words at these characters."""
        found = [
            index
            for index, (start, end) in enumerate(self.offsets)
            if self.parts[index] == part and start < span[1] and end > span[0]
        ]
        return (found[0], self.word_end(found[-1])) if found else None

    def word_end(self, index: int) -> int:
        while index + 1 < len(self) and self.inner[index + 1]:
            index += 1
        return index

    def _append(self, id: int, part: Part, shape: int, offsets: tuple[int, int], inner: bool) -> None:
        self.ids.append(id)
        self.parts.append(part)
        self.shapes.append(shape)
        self.offsets.append(offsets)
        self.inner.append(inner)


@cache
def tokenizer() -> Tokenizer:
    """The base model's own, which neither pads nor cuts."""
    return Tokenizer.from_file(str(base_model_file("tokenizer.json")))


def prompting(before: str, text: str) -> str:
    """What matters of the turn before: its last question, or for a short reply its last sentence."""
    sentences = _SENTENCE_END.split(before[-600:].strip())
    asking = [index for index, sentence in enumerate(sentences) if "?" in sentence]
    short = len(text.split()) <= _SHORT_REPLY_WORDS
    if asking:
        return " ".join(sentences[max(0, asking[-1] - short) : asking[-1] + 1])
    return sentences[-1] if short else ""


def message_pieces(text: str, before: str) -> Pieces:
    """`before` is what `prompting` kept."""
    pieces = Pieces()
    pieces.mark(CLS, Part.MESSAGE)
    if before:
        pieces.write(before, Part.BEFORE, slice(-_BEFORE_PIECES, None))
        pieces.mark(SEP, Part.BEFORE)
    pieces.write(text, Part.MESSAGE, slice(MESSAGE_PIECES))
    pieces.mark(SEP, Part.MESSAGE)
    return pieces


def fact_pieces(subject: str, predicate: str, value: str, scope: str | None) -> Pieces:
    """A stored fact. Its subject is "I" if it is the speaker's."""
    pieces = Pieces()
    pieces.mark(CLS, Part.FACT)
    pieces.write(subject, Part.SUBJECT, slice(6))
    pieces.write(predicate.replace("_", " "), Part.PREDICATE, slice(8))
    pieces.write(value, Part.OBJECT, slice(12))
    pieces.write(scope or "", Part.SCOPE, slice(6))
    return pieces
