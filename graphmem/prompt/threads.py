"""A thread: a quote, with its later history and the turns that its fragments answer."""

from collections.abc import Collection, Iterator
from functools import cache

from graphmem.prompt.history import History
from graphmem.prompt.quotes import Address, Quote
from graphmem.text.secrets import holds_secret

# A quote brings all of its later history up to so many lines, and beyond that the latest of what still holds.
_WHOLE, _LATEST = 6, 3


class Threads:
    """No thread has a secret, but those that start from a memory that was `asked_for`."""

    def __init__(self, history: History, asked_for: Collection[Address] = ()) -> None:
        self.history, self._asked_for = history, asked_for
        self._secret = cache(self._is_secret)

    def forms(self, quote: Quote) -> Iterator[list[Quote]]:
        """The ways to show a loaded quote, the fullest first. None has it without the latest word on it."""
        history, later = self.history, self.history.after(quote)
        holding = [each for each in later if not history[each].over][-_LATEST:] or later[-1:]
        forms = [[quote, *later]] * (len(later) <= _WHOLE) + [[quote, *holding], holding, holding[-1:]]
        for form in filter(None, forms):
            if quote.address in self._asked_for or not any(map(self._secret, form)):
                leads = [lead for each in form if (lead := history[each].answers)]
                yield list(dict.fromkeys([*form, *(part for lead in leads for part in self._lead(lead))]))
                if leads and len(form) > 1:
                    yield form

    def whole(self, quote: Quote) -> list[Quote]:
        """Its fullest form, and while that is short, what may have followed any of it."""
        found, added = dict[Quote, None](), [quote]
        while added and len(found) <= _WHOLE:
            self.history.load(added)
            new = [each for first in added for each in next(self.forms(first), []) if each not in found]
            found |= dict.fromkeys(new)
            added = [each for shown in new for each in self.history[shown].perhaps]
        return list(found)

    def linked(self, quote: Quote) -> list[Quote]:
        """Those that it stands with, wherever both are shown."""
        return [*self.history.after(quote), *filter(None, [self.history[quote].answers])]

    def _lead(self, lead: Quote) -> list[Quote]:
        form = [lead, *self.history.after(lead)[-_LATEST:]]
        return [] if any(map(self._secret, form)) else form

    def _is_secret(self, quote: Quote) -> bool:
        """A bare "hunter2" is one only after "What is your password?"."""
        lead = self.history[quote].answers
        answered = lead is not None and not lead.secret and holds_secret(quote.text, lead.text)
        return answered or quote.secret or self.history[quote].secret
