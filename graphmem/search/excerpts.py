"""The part of a long text that answers a query."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from graphmem.text.words import shared_start

# As long as a passage, so that one which matches by its meaning alone is quoted whole.
EXCERPT_CHARACTERS = 1200
# Beside 1 for a word of the query that the text has once: being the passage nearest in meaning.
_MEANT = 1.2


def excerpt(text: str, words: Iterable[str], size: int, meant: tuple[int, int] | None = None) -> str:
    """`size` characters around the rarest of the words, or around `meant`, which is a span of the text."""
    if len(text) <= size:
        return text
    step = size // 3
    worth = _worth_by_step(text, words, step)

    def merit(start: int) -> float:
        first, middle, last = (worth.get(start // step + each, {}) for each in range(3))
        # The middle counts again, so that the words have what surrounds them.
        held = sum((first | middle | last).values()) + sum(middle.values()) / 4
        overlap = min(start + size, meant[1]) - max(start, meant[0]) if meant else 0
        return held + _MEANT * max(0, overlap) / size

    starts = [*range(0, len(text) - size + step, step), *(meant or ())[:1]]
    start = min(max(starts, key=merit), len(text) - size)
    return "..." * (start > 0) + text[start : start + size] + "..." * (start + size < len(text))


def holds_any(text: str, words: Iterable[str]) -> bool:
    return bool(_worth_by_step(text, words, len(text) + 1))


def _worth_by_step(text: str, words: Iterable[str], step: int) -> dict[int, dict[str, float]]:
    worth: dict[int, dict[str, float]] = defaultdict(dict)
    for word in words:
        # "31" is not in "315", though "paint" is in "painted". Other scripts may have no edges of words.
        pattern = r"\b" * word.isascii() + re.escape(shared_start(word)) + r"\b" * word.isdigit()
        places = [found.start() for found in re.finditer(pattern, text, re.IGNORECASE)]
        for place in places:
            worth[place // step][word] = 1 / (1 + math.log(len(places)))
    return worth
