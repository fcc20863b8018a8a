"""The text of a prompt: what is always shown, the threads that answer a query, and other key facts."""

from datetime import datetime, timedelta

from graphmem import inputs, limits
from graphmem.prompt.packing import Page, tokens
from graphmem.prompt.profile import in_turns, profile
from graphmem.prompt.reading import Reading, Used
from graphmem.prompt.worth import by_worth
from graphmem.search.parse import speakers_offset
from graphmem.text.echoes import HEADING

_ALWAYS, _KNOWN, _RELATED = "Always:", "Also known:", "Related, oldest first:"
_UNRELATED = "Nothing matched well. The nearest, oldest first:"
_NOTHING, _INCOMPLETE = "Nothing matched well.", "More matched than fits here."
# The most of the budget that goes to the pinned, and to instructions and health, before the query's answer.
_PINNED_SHARE, _VITAL_SHARE = 0.4, 0.2
_TOKENS_A_LINE = 15


def lines_for(max_tokens: int) -> int:
    """How many memories are worth reading for this budget."""
    return min(limits.TOP_K, inputs.count(max_tokens, "max_tokens") // _TOKENS_A_LINE + 1)


def hits_for(lines: int) -> int:
    return min(100, max(10, 3 * lines // 2))


def prompt(reading: Reading, max_tokens: int, as_of: datetime | None) -> tuple[str, Used]:
    """The text, and the memories in it that count as used. A key memory does not."""
    view = reading.views[0]
    # A date that the caller gave is shown as it was given.
    today = as_of or view.now + timedelta(seconds=speakers_offset(view.space))
    heading = HEADING.format(today.date().isoformat())
    page = Page(reading.threads, heading, max_tokens, as_of or view.now, dense=(_RELATED, _UNRELATED))
    if reading.question is None:
        return profile(page, reading.key), {}
    text = _answer(page, reading)
    return text, reading.used(page.quotes)


def _answer(page: Page, reading: Reading) -> str:
    ranks = {each.quote.address: rank for rank, each in reversed(list(enumerate(reading.answers)))}
    # Where they do not all fit, those that bear on the query come first.
    key = sorted(reading.key, key=lambda each: ranks.get(each.quote.address, len(reading.answers)))
    pinned = [each for each in key if each.memory.pinned]
    vital = in_turns(
        (each for each in key if each.category == "instruction"), (each for each in key if each.essential)
    )
    related = _RELATED if reading.matched else _UNRELATED
    members = [each.quote.address for each in reading.answers if each.member]
    note = _INCOMPLETE if members else "" if reading.answers else _NOTHING
    page.room -= tokens(note) + bool(note)

    page.fill(((_ALWAYS, each.quote) for each in pinned), _PINNED_SHARE)
    page.fill(((_ALWAYS, each.quote) for each in vital), _VITAL_SHARE)
    page.fill((related, quote) for quote in by_worth(reading.answers, reading.threads.history, page.room))
    page.fill((_ALWAYS, each.quote) for each in (*pinned, *vital))
    page.fill((_KNOWN, each.quote) for each in reading.key)
    if members and {quote.address for quote in page.quotes} >= set(members):
        note = ""
    return page.text([_ALWAYS, _KNOWN, related], note)
