"""The words of a text that a run of pieces stands for."""

from dataclasses import dataclass

from graphmem_extraction.english.prose import function_words
from graphmem_extraction.networks.pieces import Part, Pieces
from graphmem_extraction.stages import Span

_DANGLING = ("of", "on", "in", "at", "for", "to", "with", "and", "the", "a", "an", "my")


@dataclass(frozen=True, slots=True)
class Quote:
    """Words of the text. With no span, they stand in the turn before."""

    text: str
    span: Span | None
    probability: float = 1.0


def quote(
    pieces: Pieces, span: tuple[int, int], text: str, before: str, offset: int | None, probability: float
) -> Quote:
    """The whole words at these pieces. A word is not cut at a mark inside it, as in "Next.js" or "4.6%"."""
    own = pieces.parts[span[0]] == Part.MESSAGE
    source = text if own else before
    inside = [
        pieces.offsets[i] for i in range(span[0], span[1] + 1) if pieces.parts[i] == pieces.parts[span[0]]
    ]
    start, end = inside[0][0], max(end for _, end in inside)
    while start and _joins(source, start - 1, -1):
        start -= 1
    while start < end < len(source) and _joins(source, end, 1):
        end += 1
    said = source[start:end].lstrip(" ,;:!?\"'`*-\u201c\u2018")
    start = end - len(said)
    said = said.rstrip(" ,;:!?.\"'`*-\u201d\u2019(")
    while (words := said.rsplit(maxsplit=1))[1:] and words[1] in _DANGLING:
        said = words[0]
    return Quote(
        said,
        (offset + start, offset + start + len(said)) if own and offset is not None else None,
        probability,
    )


def _joins(text: str, index: int, step: int) -> bool:
    beyond, behind = text[index + step : index + step + 1] if index + step >= 0 else "", text[index - step]
    if text[index].isalnum():
        return behind.isalnum() or (
            behind in "-.@_:,/" and text[index - 2 * step : index - 2 * step + 1].isalnum()
        )
    if text[index] in ",:/":
        return beyond.isdigit() and behind.isdigit()
    if text[index] == ".":
        return (
            behind.isalnum()
            and (beyond.isdigit() or beyond.islower())
            and not (step > 0 and _runs_on(text, index))
        )
    suffix = step > 0 and text[index] in "+#%" and (behind.isalnum() or behind == "+")
    return suffix or (text[index] in "-@_" and beyond.isalnum() and behind.isalnum())


def _runs_on(text: str, dot: int) -> bool:
    """ "I live in Graz.my sister..." has lost a space, and "fly.io" has not."""
    ending = text[dot + 1 :].split(maxsplit=1)[0].rstrip(".,;:!?)")
    return ending in function_words()
