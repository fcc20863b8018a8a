"""Fitting threads into a budget of tokens, and laying them out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from graphmem.prompt import lines
from graphmem.prompt.quotes import Address, Quote
from graphmem.prompt.threads import Threads

_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\S|\s{2,}|\n")
# A line's break, with any indent, and its dash.
_LINE_TOKENS = 2
# About what a line saves by sharing its date and speaker, and the least that one takes.
_SHARED_TOKENS, _SHORTEST_LINE = 12, 8


def tokens(text: str) -> int:
    """An estimate that errs high, since the model that will read the text is unknown."""
    return sum(1 if piece.isascii() else len(piece.encode()) - 1 for piece in _TOKEN.findall(text))


@dataclass(frozen=True, slots=True)
class _Entry:
    """One memory's line, however many of its parts are quoted."""

    title: str
    parts: list[Quote]
    line: lines.Printed
    # The memories that it stands with, wherever both are shown.
    linked: set[Address]
    # Those that may follow it. It stands with them under the same title.
    perhaps: set[Address]
    # It is the later history of another.
    follows: bool
    # With its date and speaker.
    tokens: int


class Page:
    """A prompt as it fills. Under a `dense` title, lines of one day share their date."""

    def __init__(
        self, threads: Threads, heading: str, max_tokens: int, moment: datetime, dense: Collection[str] = ()
    ) -> None:
        self._threads, self._history = threads, threads.history
        self._heading, self._moment, self._dense = heading, moment, dense
        self.room = max_tokens - tokens(heading)
        self._entries: dict[Address, _Entry] = {}
        # The tokens that the lines take at most, and what they took when they were last laid out.
        self._bound = self._counted = 0

    @property
    def quotes(self) -> list[Quote]:
        return [quote for entry in self._entries.values() for quote in entry.parts]

    def fill(self, entries: Iterable[tuple[str, Quote]], share: float = 1.0) -> None:
        """Add each quote's thread under its title, while they take no more than this share of the room.

        What may have followed them comes last.
        """
        self._counted = self._tokens(self._entries)
        limit = min(self.room, self._counted + int(share * self.room))
        while added := self._add_each(entries, limit):
            entries = [(title, each) for title, quote in added for each in self._history[quote].perhaps]

    def text(self, titles: Sequence[str], note: str = "") -> str:
        """With its sections in this order. It is empty if it has no line."""
        sections = self._sections(self._entries)
        body = [line for title in titles for line in sections.get(title, ())]
        return "\n".join([self._heading, *body, *filter(None, [note])]) if body else ""

    def _add_each(self, entries: Iterable[tuple[str, Quote]], limit: int) -> list[tuple[str, Quote]]:
        """Returns the quotes that are new to the page."""
        waiting = list(entries) if limit - self._counted >= _SHORTEST_LINE else []
        self._history.load(quote for _, quote in waiting)
        before = set(self.quotes)
        for title, quote in waiting:
            if limit - self._counted < _SHORTEST_LINE:
                break
            for form in self._threads.forms(quote):
                if self._add(title, form, limit):
                    break
        return [(self._entries[each.address].title, each) for each in self.quotes if each not in before]

    def _add(self, title: str, form: Sequence[Quote], limit: int) -> bool:
        old, grown = self._entries, dict[Address, list[Quote]]()
        for quote in form:
            shown = old[quote.address].parts if quote.address in old else []
            if quote not in shown:
                grown.setdefault(quote.address, list(shown)).append(quote)
        new = {key: self._entry(old[key].title if key in old else title, own) for key, own in grown.items()}
        more = sum(entry.tokens - (old[key].tokens if key in old else 0) for key, entry in new.items())
        # Laying the page out is slow, so that is done only where the outcome is open.
        if self._counted + more - _SHARED_TOKENS * len(new.keys() - old) > limit:
            return False
        titled = not new.keys() - old or any(entry.title == title for entry in old.values())
        bound = self._bound + more + (0 if titled else tokens(title) + 1)
        if bound > limit:
            if (counted := self._tokens(old | new)) > limit:
                return False
            self._counted = counted
        self._entries, self._bound = old | new, bound
        return True

    def _entry(self, title: str, parts: list[Quote]) -> _Entry:
        history, first = self._history, parts[0]
        endings = (each for part in parts for each in history[part].endings)
        follows = not history.successors.isdisjoint(parts)
        # A reader may miss a change, so only a caller's own fact is ever called current.
        line = lines.line(parts, endings, self._moment, current=follows and not history[first].later)
        if len(history.sources) > 1:
            line = replace(line, namespace=f"[{lines.name(first.address[0])}]")
        linked = {each.address for part in parts for each in self._threads.linked(part)}
        perhaps = {each.address for part in parts for each in history[part].perhaps}
        cost = tokens(line.alone(weekday=True)) + _LINE_TOKENS
        return _Entry(title, parts, line, linked, perhaps, follows, cost)

    def _tokens(self, entries: Mapping[Address, _Entry]) -> int:
        return tokens("".join(f"\n{line}" for own in self._sections(entries).values() for line in own))

    def _sections(self, entries: Mapping[Address, _Entry]) -> dict[str, list[str]]:
        """Each title that has a thread, and the lines under it."""
        threads: dict[str, list[list[_Entry]]] = defaultdict(list)
        for title, thread in sorted(_grouped(entries), key=lambda each: each[1][0].parts[0].order):
            threads[title].append(thread)
        return {title: [title, *_laid_out(own, dense=title in self._dense)] for title, own in threads.items()}


def _grouped(entries: Mapping[Address, _Entry]) -> Iterator[tuple[str, list[_Entry]]]:
    """Each thread's lines, oldest first, with the title of the line that was added first."""
    groups = {address: [address] for address in entries}
    for address, entry in entries.items():
        near = {each for each in entry.perhaps & groups.keys() if entries[each].title == entry.title}
        for other in sorted(entry.linked & groups.keys() | near):
            if groups[other] is not groups[address]:
                joined = groups[address] + groups[other]
                groups |= dict.fromkeys(joined, joined)
    first = {id(groups[address]): address for address in reversed(groups)}
    for address in reversed(first.values()):
        thread = (entries[each] for each in groups[address])
        yield entries[address].title, sorted(thread, key=lambda each: each.parts[0].order)


def _laid_out(threads: Iterable[Sequence[_Entry]], *, dense: bool) -> Iterator[str]:
    """Later history always has a dash and a date of its own."""
    dated = previous = lines.Printed("")
    indent = ""
    for place, entry in (each for thread in threads for each in enumerate(thread)):
        line = entry.line
        if dense and line.shares_day(dated) and (not entry.follows if place else not indent):
            yield f"{indent}  {line.after(previous)}"
        else:
            dated, indent = line, "  " if place else ""
            yield f"{indent}- {line.alone(weekday=dense)}"
        previous = line
