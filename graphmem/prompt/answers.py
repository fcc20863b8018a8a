"""From a query's hits to quotes, in the order in which they deserve room.

Only ranks count here, so nothing depends on the scale of a search's scores.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from graphmem.core.results import Episode, Fact, Hit
from graphmem.core.vocabulary import NOTED
from graphmem.listing import lists
from graphmem.prompt import spans
from graphmem.prompt.history import History
from graphmem.prompt.key_memories import KeyMemory
from graphmem.prompt.question import Question
from graphmem.prompt.quotes import Address, Quote
from graphmem.prompt.sequels import sequels
from graphmem.prompt.sources import BRIEF, Sources
from graphmem.search.excerpts import EXCERPT_CHARACTERS
from graphmem.text.echoes import is_echo

# The message at rank r, from 0, has the merit 1 / (r + this).
_RANK_OFFSET = 5
# So many lead whoever said them, and may be quoted at length. Later, an assistant's turn keeps this share.
_LEADING, _MACHINE = 2, 0.3
# More of a message than its brief quote, and the share of the merit that this has.
_FULL, _MORE = 2 * BRIEF, 0.5
# How many of people's best messages bring their sequels, and what share of the merit those get.
_SEEDS, _SEQUEL = 3, 0.3
# What each further line of a thread counts, beside its first.
_LENGTH = 0.25
# The rank from which the members of a set, or of a category, are placed among the hits, and the most.
_MEMBERS_FROM, _MEMBERS = 3, 500


@dataclass(frozen=True, slots=True)
class Answer:
    quote: Quote
    # What it stands for, and that memory's score if the search found it.
    memory: Fact | Episode
    score: float = 0.0
    # It is of the set or the category that the query asks for.
    member: bool = False


def merit(rank: float) -> float:
    return 1 / (rank + _RANK_OFFSET)


def answers(
    hits: Sequence[Hit],
    key: Sequence[KeyMemory],
    question: Question,
    history: History,
    *,
    widen: bool,
) -> list[Answer]:
    """Best first. A long message may come several times, with different parts.

    To `widen` is to add what the search did not score: sequels, and the rest of a set or a category.
    """
    sources = history.sources
    found: dict[Quote, Answer] = {}
    merits: dict[Quote, float] = defaultdict(float)
    ranks: dict[Address, int] = {}
    for hit, quote in _quoted(hits, question, sources):
        rank = ranks.setdefault(quote.address, len(ranks))
        leads = rank < _LEADING or quote.by_a_person or question.about_the_assistant
        for part, share in ((quote, 1.0), (_fuller(hit, quote, question, rank), _MORE)):
            first = found.setdefault(part, Answer(part, hit.memory, hit.score))
            if hit.fact and isinstance(first.memory, Episode):
                found[part] = replace(first, memory=hit.fact)
            merits[part] = max(merits[part], merit(rank) * share * (1.0 if leads else _MACHINE))

    if widen:
        for quote, gain in _sequels(list(found), ranks, sources):
            found.setdefault(quote, Answer(quote, quote.memory))
            merits[quote] += gain
        for group in (
            _of_categories(key, question),
            _of_the_slot(hits, sources) if question.asks_all else [],
        ):
            for place, each in enumerate(group):
                found[each.quote] = replace(found.get(each.quote, each), member=True)
                merits[each.quote] = max(merits[each.quote], merit(_MEMBERS_FROM + place / 2))
    history.load(found)
    for quote in found:
        # A thread shares its merit among its lines, in part. The best hits' threads are the answer.
        if ranks.get(quote.address, _LEADING) >= _LEADING:
            merits[quote] /= 1 + _LENGTH * (len(history.after(quote)) + bool(history[quote].answers))
    # What was only added up never goes before the search's best.
    best = next(iter(found), None) if hits else None
    return sorted(found.values(), key=lambda each: (each.quote != best, -merits[each.quote]))


def _quoted(
    hits: Sequence[Hit], question: Question, sources: Mapping[str, Sources]
) -> Iterator[tuple[Hit, Quote]]:
    stated: dict[Address, Quote] = {}
    for name, own in sources.items():
        facts = [hit.fact for hit in hits if hit.fact and hit.namespace == name]
        stated |= zip(((name, fact.id) for fact in facts), own.quotes(facts), strict=True)
    for hit in hits:
        if hit.episode is None:
            yield hit, stated[hit.namespace, hit.id]
        elif not is_echo(hit.text):
            span = spans.matching(hit.text, question.words, BRIEF, hit.excerpt)
            yield hit, Quote.of(hit.namespace, hit.episode, span)


def _fuller(hit: Hit, quote: Quote, question: Question, rank: int) -> Quote:
    memory, size = quote.memory, EXCERPT_CHARACTERS + BRIEF if rank < _LEADING else _FULL
    if isinstance(memory, Fact) or (hit.fact and len(memory.text) > size):
        return quote
    return Quote(quote.address, spans.matching(memory.text, question.words, size, hit.excerpt), memory)


def _sequels(
    quotes: Sequence[Quote], ranks: Mapping[Address, int], sources: Mapping[str, Sources]
) -> Iterator[tuple[Quote, float]]:
    """Each with the merit that it gains. `quotes` are in the order of their hits."""
    said = {q.address: q for q in reversed(quotes) if isinstance(q.memory, Episode) and q.by_a_person}
    seeds = sorted(said.values(), key=lambda each: ranks[each.address])[:_SEEDS]
    for name, own in sources.items():
        for seed, later in sequels(own, [each for each in seeds if each.address[0] == name]).items():
            gain = _SEQUEL * merit(ranks[seed.address]) ** 2 / merit(0)
            yield from ((quote, gain / (1 + place / 2)) for place, quote in enumerate(later))


def _of_categories(key: Sequence[KeyMemory], question: Question) -> list[Answer]:
    return [Answer(each.quote, each.memory) for each in key if each.category in question.categories]


def _of_the_slot(hits: Sequence[Hit], sources: Mapping[str, Sources]) -> list[Answer]:
    """Every value of the slot that leads the hits. All of a speaker's notes share one, which is no set."""
    for hit in hits[:_MEMBERS_FROM]:
        if (first := hit.fact) and first.predicate != NOTED:
            own = sources[hit.namespace]
            view = own.view
            stored = lists.list_facts(view, first.subject, first.predicate, own.selection, _MEMBERS, "")
            ranks = {each.id: rank for rank, each in enumerate(hits)}
            facts = [fact.public(view.rules.policy, view.now) for fact in stored]
            facts.sort(key=lambda fact: ranks.get(fact.id, len(hits)))
            return list(map(Answer, own.quotes(facts), facts))
    return []
