"""The order in which quotes get room: by their merit for the tokens that their threads take."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from graphmem.prompt import spans
from graphmem.prompt.answers import Answer
from graphmem.prompt.history import History
from graphmem.prompt.packing import tokens
from graphmem.prompt.quotes import Address, Quote

# What a line takes besides its words, and the least that more of its words count for.
_LINE_TOKENS, _LEAST_TOKENS = 11, 6
# The power of its tokens that divides a merit. It is under 1, since more words hold an answer more often.
_THRIFT = 0.7
# Threads are read for the quotes that would fill the room this many times.
_SPARE = 2
# A stated fact is cut at about this length.
_CHARACTERS = 2000


def by_worth(answers: Sequence[Answer], history: History, room: int) -> list[Quote]:
    """`answers` has the best memory first, and that keeps its place."""
    costs, merits = _costs(answers), defaultdict[Address, float](float)
    for each in answers:
        merits[each.quote.address] = max(merits[each.quote.address], each.merit)

    def order(each: Answer, others: Sequence[Quote] = ()) -> tuple[bool, float]:
        merit = each.merit + sum(min(each.merit, merits[other.address]) for other in others)
        cost = costs[each.quote] + sum(_LINE_TOKENS + tokens(other.text[:_CHARACTERS]) for other in others)
        return each is not answers[0], -merit / math.pow(cost, _THRIFT)

    alone = sorted(answers, key=order)
    before = accumulate((costs[each.quote] for each in alone), initial=0)
    likely = [each for each, taken in zip(alone, before, strict=False) if taken < _SPARE * room]
    history.load(each.quote for each in likely)
    brought: dict[Address, set[Quote]] = defaultdict(set)
    new: dict[Quote, list[Quote]] = {}
    for each in likely:
        thread = {*history.after(each.quote), *filter(None, [history[each.quote].answers])}
        new[each.quote] = list(thread - brought[each.quote.address])
        brought[each.quote.address] |= thread
    return [each.quote for each in sorted(likely, key=lambda each: order(each, new[each.quote]))]


def _costs(answers: Sequence[Answer]) -> dict[Quote, int]:
    """What each adds to the parts of its memory that come before it."""
    parts: dict[Address, list[spans.Span]] = defaultdict(list)
    taken: dict[Address, int] = defaultdict(int)
    costs = {}
    for quote in (each.quote for each in answers):
        parts[quote.address].append(quote.span)
        size = _LINE_TOKENS + tokens(spans.quoted(quote.memory.text, parts[quote.address])[:_CHARACTERS])
        costs[quote], taken[quote.address] = max(_LEAST_TOKENS, size - taken[quote.address]), size
    return costs
