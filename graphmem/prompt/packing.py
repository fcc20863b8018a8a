"""Fitting a prompt's entries into a budget of tokens."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from graphmem.prompt.lines import Address, Entry
from graphmem.text.echoes import HEADING

# With a query, the key facts leave most of the budget to its answer. Pinned ones may take more.
_KEY_SHARE, _PINNED_SHARE = 0.3, 0.5
_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\S|\s{2,}|\n")


def tokens(text: str) -> int:
    """An estimate that errs high, since the model that will read the text is unknown."""
    return sum(1 if piece.isascii() else len(piece.encode()) - 1 for piece in _TOKEN.findall(text))


def packed(
    key: Sequence[Entry], answers: Sequence[Entry], today: date, max_tokens: int
) -> tuple[str, set[Address]]:
    """The text, and the memories in it. It is empty if there is nothing to say, or no room."""
    heading = HEADING.format(today.isoformat())
    left = max_tokens - tokens(heading)
    pinned = [each for each in key if each.pinned]
    chosen: dict[Address, Entry] = {}
    for entries, share in ((pinned, _PINNED_SHARE), (key, _KEY_SHARE), (answers, 1), (key, 1)):
        _fill(chosen, entries, int(left * share) if answers else left)
    quoted = {each.quotes for each in chosen.values() if each.quotes}
    sections: dict[str, list[str]] = {}
    for entry in sorted(chosen.values(), key=lambda each: each.rank):
        if entry.address not in quoted:
            sections.setdefault(entry.title, []).append(entry.text)
    lines = [line for title, texts in sections.items() for line in (title, *texts)]
    return "\n".join([heading, *lines]) if lines else "", chosen.keys() | quoted


def _fill(chosen: dict[Address, Entry], entries: Iterable[Entry], budget: int) -> None:
    titles = {each.title for each in chosen.values()}
    used = sum(tokens(text) + 1 for text in (*titles, *(each.text for each in chosen.values())))
    for entry in entries:
        if entry.address in chosen:
            continue
        cost = tokens(entry.text) + 1 + (entry.title not in titles) * (tokens(entry.title) + 1)
        if used + cost <= budget:
            chosen[entry.address] = entry
            titles.add(entry.title)
            used += cost
