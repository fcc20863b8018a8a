"""Text as graphmem's own networks take it: word pieces, each marked with its part and its shape."""

from dataclasses import dataclass, field
from functools import cache

from tokenizers import Tokenizer

from graphmem.assets.hub import base_model_file

CLS, SEP = 101, 102
# A shape is a case (lower, title, other), and whether a space comes before. The tokenizer drops both.
PARTS, SHAPES = 8, 6


@cache
def tokenizer() -> Tokenizer:
    """The base model's own, which neither pads nor cuts."""
    return Tokenizer.from_file(str(base_model_file("tokenizer.json")))


@dataclass(slots=True)
class Pieces:
    """Parallel lists. What each part stands for is up to the network."""

    ids: list[int] = field(default_factory=lambda: [CLS])
    parts: list[int] = field(default_factory=lambda: [0])
    shapes: list[int] = field(default_factory=lambda: [0])
    # Characters of the piece's own text, moved by its `shift`. A separator has None.
    offsets: list[tuple[int, int] | None] = field(default_factory=lambda: [None])
    # Whether it goes on with the word of the piece before it.
    inner: list[bool] = field(default_factory=lambda: [False])

    def __len__(self) -> int:
        return len(self.ids)

    def write(self, text: str, part: int, kept: slice, shift: int = 0) -> None:
        encoded = tokenizer().encode(text.encode(errors="replace").decode(), add_special_tokens=False)
        pieces = zip(encoded.ids[kept], encoded.tokens[kept], encoded.offsets[kept], strict=True)
        for id, token, (start, end) in pieces:
            letters = text[start:end]
            case = 0 if letters == letters.lower() else 1 if letters == letters.capitalize() else 2
            glued = start > 0 and not text[start - 1].isspace()
            self._append(id, part, case + 3 * glued, (start + shift, end + shift), token.startswith("##"))

    def separate(self, part: int) -> None:
        self._append(SEP, part, 0, None, False)

    def _append(self, id: int, part: int, shape: int, offsets: tuple[int, int] | None, inner: bool) -> None:
        self.ids.append(id)
        self.parts.append(part)
        self.shapes.append(shape)
        self.offsets.append(offsets)
        self.inner.append(inner)
