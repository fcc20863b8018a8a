"""From a query's hits to quotes, each with its part of a memory's merit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from graphmem.core.results import Episode, Fact, Hit
from graphmem.core.vocabulary import NOTED
from graphmem.listing import lists
from graphmem.prompt import spans
from graphmem.prompt.history import History
from graphmem.prompt.key_memories import KeyMemory
from graphmem.prompt.merits import LEADING, Candidate, at_rank, weighed
from graphmem.prompt.question import Question
from graphmem.prompt.quotes import Address, Quote
from graphmem.prompt.sources import BRIEF, SHORT, Sources
from graphmem.search.excerpts import EXCERPT_CHARACTERS
from graphmem.text.echoes import is_echo

# The shares of a message's merit: what its statements have, if they are only part of its brief quote,
# and what a fuller quote adds.
_GIST, _MORE = 0.75, 0.3
_FULL = 2 * BRIEF
# A statement that is no hit itself counts for this much beside one that is.
_UNASKED = 0.3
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
    # What it adds to the parts of the same memory that come before it.
    merit: float = 0.0


def answers(
    hits: Sequence[Hit],
    key: Sequence[KeyMemory],
    question: Question,
    history: History,
    *,
    widen: bool,
) -> list[Answer]:
    """The best memory first. A long message comes several times, from its statements to its fullest quote.

    To `widen` is to add what the search did not score: sequels, and the rest of a set or a category.
    """
    sources = history.sources
    candidates: dict[Address, Candidate] = {}
    for hit, quote in _quoted(hits, question, sources):
        candidates.setdefault(quote.address, Candidate(quote, len(candidates))).hits.append((hit, quote))
    found: dict[Quote, Answer] = {}
    merits: dict[Address, float] = {}
    for each in weighed(candidates, question, history, widen=widen):
        merits[each.quote.address] = each.merit
        found |= {part.quote: part for part in _parts(each, question, sources[each.quote.address[0]])}

    sets = (_of_categories(key, question), _of_the_slot(hits, sources) if question.asks_all else [])
    for members in sets if widen else ():
        for place, member in enumerate(members):
            known, least = found.get(member.quote, member), at_rank(_MEMBERS_FROM + place / 2)
            found[member.quote] = replace(known, member=True, merit=max(known.merit, least))
            merits[member.quote.address] = max(merits.get(member.quote.address, 0.0), least)
    # What was only added up never goes before the search's best.
    best = next(iter(candidates), None)
    return sorted(found.values(), key=lambda each: (each.quote.address != best, -merits[each.quote.address]))


def _quoted(
    hits: Sequence[Hit], question: Question, sources: Mapping[str, Sources]
) -> Iterator[tuple[Hit, Quote]]:
    stated: dict[Address, Quote] = {}
    for name, own in sources.items():
        facts = [hit.fact for hit in hits if hit.fact and hit.namespace == name]
        stated |= zip(((name, fact.id) for fact in facts), own.quotes(facts, SHORT), strict=True)
    for hit in hits:
        if hit.episode is None:
            yield hit, stated[hit.namespace, hit.id]
        elif not is_echo(hit.text):
            span = spans.matching(hit.text, question.words, BRIEF, hit.excerpt)
            yield hit, Quote.of(hit.namespace, hit.episode, span)


def _parts(candidate: Candidate, question: Question, sources: Sources) -> Iterator[Answer]:
    """Each stands for the fact that was found in it, or else for the best hit in its memory."""
    first, hits = candidate.quote, candidate.hits
    for quote, share in _shares(candidate, question, sources).items():
        inside = [hit for hit, own in hits if hit.fact and spans.within(own.span, quote.span)]
        memory = next((hit.memory for hit in (*inside, *(hit for hit, _ in hits))), first.memory)
        yield Answer(quote, memory, hits[0][0].score if hits else 0.0, merit=share * candidate.merit)


def _shares(candidate: Candidate, question: Question, sources: Sources) -> dict[Quote, float]:
    first, text = candidate.quote, candidate.quote.memory.text
    if isinstance(first.memory, Fact) or len(text) <= SHORT:
        return {first: 1.0}
    own = next(((hit, quote) for hit, quote in candidate.hits if hit.episode), None)
    brief = own[1].span if own else spans.widened(text, first.span, BRIEF)
    size = EXCERPT_CHARACTERS + BRIEF if candidate.rank < LEADING else _FULL
    full = (
        spans.matching(text, question.words, size, own[0].excerpt)
        if own
        else spans.widened(text, brief, size)
    )

    gists = {quote.span: 1.0 for hit, quote in candidate.hits if hit.fact}
    for start, end in filter(None, sources.statements.get(first.memory.id, ())):
        if spans.within((start, end), brief):
            gists.setdefault(spans.sentences(text, (start, end)), _UNASKED)
    shares = {span: _GIST * weight / sum(gists.values()) for span, weight in gists.items()}
    shares[brief] = shares.get(brief, 0.0) + 1 - sum(shares.values())
    shares.setdefault(full, _MORE)
    return {replace(first, span=span): share for span, share in shares.items()}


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
            return list(map(Answer, own.quotes(facts, SHORT), facts))
    return []
