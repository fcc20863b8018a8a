"""Threads as data, for a caller that needs their ids: what `Memory.threads` returns."""

from collections import defaultdict
from collections.abc import Sequence

from graphmem.core.results import Episode, Fact, Result
from graphmem.prompt import spans
from graphmem.prompt.answers import Answer
from graphmem.prompt.history import History
from graphmem.prompt.quotes import Address, Ending, Quote
from graphmem.prompt.reading import Reading, Used


class Line(Result):
    """Words of a message, or a fact that a caller stated. `source` is that message or fact."""

    text: str
    source: Episode | Fact
    # The facts that these words state, and what in them has surely ended.
    fact_ids: list[str]
    endings: list[Ending]
    # It is a stated fact that has ended, or has an ending.
    outdated: bool


class Thread(Result):
    """A memory in its speaker's words, the turn that it `answers`, and its `later` history, oldest first."""

    namespace: str
    memory: Fact | Episode
    # 0 if the search did not find it: it resembles a hit, or is of a set that was asked for.
    score: float
    good_match: bool
    line: Line
    answers: Line | None
    later: list[Line]


def threads(reading: Reading, count: int) -> tuple[list[Thread], Used]:
    """The best, and the memories in them that count as used. A query gives each message one thread."""
    history, good = reading.threads.history, {each.quote.address for each in reading.matched}
    groups: dict[object, list[Answer]] = defaultdict(list)
    for each in reading.answers:
        groups[each.quote.address if reading.question else each.memory.id].append(each)
    # A few more, in place of any that hold a secret.
    best = list(groups.values())[: 2 * count]
    history.load(each.quote for group in best for each in group)
    found: list[Thread] = []
    shown: list[Quote] = []
    later: set[Address] = set()
    for group in best:
        forms = {each.quote: reading.threads.whole(each.quote) for each in group}
        parts = [quote for quote, form in forms.items() if quote in form]
        # What is here only for being later history has been shown as that.
        told = not any(each.score or each.member for each in group) and group[0].quote.address in later
        if parts and not told and len(found) < count:
            others = {each: None for part in parts for each in forms[part] if each not in forms}
            found.append(_thread(history, group, parts, list(others), parts[0].address in good))
            shown += [*parts, *others]
            later.update(each.address for each in others)
    return found, reading.used(shown)


def _thread(
    history: History, group: Sequence[Answer], parts: Sequence[Quote], others: Sequence[Quote], good: bool
) -> Thread:
    lead = history[parts[0]].answers
    later: dict[Address, list[Quote]] = defaultdict(list)
    for quote in sorted(others, key=lambda each: each.order):
        if quote != lead and quote.address != parts[0].address:
            later[quote.address].append(quote)
    return Thread(
        namespace=parts[0].address[0],
        memory=next((each.memory for each in group if isinstance(each.memory, Fact)), group[0].memory),
        score=max(each.score for each in group),
        good_match=good,
        line=_line(history, parts),
        answers=_line(history, [lead]) if lead and lead in others else None,
        later=[_line(history, each) for each in later.values()],
    )


def _line(history: History, parts: Sequence[Quote]) -> Line:
    source, links = parts[0].memory, [history[each] for each in parts]
    endings = list(dict.fromkeys(ending for each in links for ending in each.endings))
    return Line(
        text=spans.quoted(source.text, (each.span for each in parts)),
        source=source,
        fact_ids=list(dict.fromkeys(id for each in links for id in each.facts)),
        endings=endings,
        outdated=bool(endings) or (isinstance(source, Fact) and (links[0].over or source.retracted)),
    )
