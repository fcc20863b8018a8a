"""The mark that stands for each character of a secret, or of words that were erased."""

from collections.abc import Iterable

BLANK = "\u2588"
Span = tuple[int, int]


def blanked(text: str, spans: Iterable[Span], *, sparing: Iterable[Span] = ()) -> str:
    """The result has the same length, so that stored offsets into the text still fit."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = BLANK * len(characters[start:end])
    for start, end in sparing:
        characters[start:end] = text[start:end]
    return "".join(characters)


def same_but_for_blanks(one: str, other: str) -> bool:
    return len(one) == len(other) and all(a == b or BLANK in (a, b) for a, b in zip(one, other, strict=True))
