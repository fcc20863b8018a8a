"""Fitting threads into a budget of tokens, and laying them out."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from graphmem.prompt import lines
from graphmem.prompt.quotes import Address, Quote
from graphmem.prompt.threads import Threads

_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\S|\s{2,}|\n")
# A line's break, with any indent, and its dash.
_LINE_TOKENS = 2
_SHORTEST_LINE = 14


def tokens(text: str) -> int:
    """An estimate that errs high, since the model that will read the text is unknown."""
    return sum(1 if piece.isascii() else len(piece.encode()) - 1 for piece in _TOKEN.findall(text))


class Page:
    """A prompt as it fills. Each memory has one line, however many of its parts are quoted."""

    def __init__(self, threads: Threads, heading: str, max_tokens: int, moment: datetime) -> None:
        self._threads, self._history = threads, threads.history
        self._heading, self._moment = heading, moment
        self.room = max_tokens - tokens(heading)
        self._used = 0
        self.parts: dict[Address, list[Quote]] = {}
        self._lines: dict[Address, str] = {}
        self._titles: dict[Address, str] = {}
        self._costs: dict[Address | str, int] = {}

    def fill(self, entries: Iterable[tuple[str, Quote]], share: float = 1.0) -> None:
        """Add each quote's thread under its title, while they take no more than this share of the room."""
        limit = min(self.room, self._used + int(share * self.room))
        waiting = list(entries) if limit - self._used >= _SHORTEST_LINE else []
        self._history.load(quote for _, quote in waiting)
        for title, quote in waiting:
            if limit - self._used < _SHORTEST_LINE:
                break
            for form in self._threads.forms(quote):
                if self._add(title, form, limit):
                    break

    def shows(self, quote: Quote) -> bool:
        return quote in self.parts.get(quote.address, ())

    def text(self, titles: Sequence[str], note: str = "") -> str:
        """With its sections in this order. It is empty if it has no line."""
        sections: dict[str, list[str]] = {title: [] for title in titles}
        for title, (first, *rest) in sorted(self._grouped(), key=lambda each: self._order(each[1][0])):
            sections[title] += [f"- {self._lines[first]}", *(f"  - {self._lines[each]}" for each in rest)]
        body = [line for title, own in sections.items() if own for line in (title, *own)]
        return "\n".join([self._heading, *body, *filter(None, [note])]) if body else ""

    def _add(self, title: str, form: Sequence[Quote], limit: int) -> bool:
        grown: dict[Address, list[Quote]] = {}
        for quote in form:
            if not self.shows(quote):
                grown.setdefault(quote.address, list(self.parts.get(quote.address, ()))).append(quote)
        texts = {address: self._line(parts) for address, parts in grown.items()}
        costs: dict[Address | str, int] = {key: tokens(text) + _LINE_TOKENS for key, text in texts.items()}
        costs |= {title: tokens(title) + 1} if grown.keys() - self.parts.keys() else {}
        more = sum(cost - self._costs.get(key, 0) for key, cost in costs.items())
        if self._used + more > limit:
            return False
        self._used += more
        self._costs |= costs
        self.parts |= grown
        self._lines |= texts
        self._titles |= {address: title for address in grown if address not in self._titles}
        return True

    def _grouped(self) -> list[tuple[str, list[Address]]]:
        """Each thread's lines, oldest first, with the title of the line that was added first."""
        groups = {address: [address] for address in self.parts}
        for address, parts in self.parts.items():
            for other in {
                each.address for part in parts for each in self._threads.linked(part)
            } & groups.keys():
                if groups[other] is not groups[address]:
                    joined = groups[address] + groups[other]
                    groups |= dict.fromkeys(joined, joined)
        first = {id(groups[address]): address for address in reversed(self.parts)}
        return [
            (self._titles[address], sorted(groups[address], key=self._order))
            for address in reversed(first.values())
        ]

    def _line(self, parts: Sequence[Quote]) -> str:
        history = self._history
        endings = (each for part in parts for each in history[part].endings)
        # A reader may miss a change, so only a caller's own fact is ever called current.
        current = parts[0] in history.successors and not history[parts[0]].later
        line = lines.line(parts, endings, self._moment, current=current)
        return f"[{lines.name(parts[0].address[0])}] {line}" if len(history.sources) > 1 else line

    def _order(self, address: Address) -> tuple[datetime, datetime, int]:
        return self.parts[address][0].order
