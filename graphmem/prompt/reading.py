"""What one call reads before it chooses: the hits, the key memories, and the quotes for both."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from graphmem.core.results import Episode, Fact
from graphmem.embedding.models import DEFAULT_MODEL
from graphmem.prompt.answers import Answer, answers
from graphmem.prompt.history import History
from graphmem.prompt.key_memories import KeyMemory, key_memories
from graphmem.prompt.question import Question
from graphmem.prompt.quotes import Address, Quote
from graphmem.prompt.sources import Sources
from graphmem.prompt.threads import Threads
from graphmem.search import filtering
from graphmem.search.excerpts import holds_any
from graphmem.search.request import Request
from graphmem.search.scoring import ANSWER_SCORE
from graphmem.search.search import find
from graphmem.search.selection import Selection
from graphmem.store import memories
from graphmem.store.space import Space, View

# What another fact needs to be shown beside a query's answer.
_KEY_IMPORTANCE = 0.7
# So many good matches count as used. Strengthening all that fills a prompt would stop all fading.
_USED = 10
Used = dict[Address, Fact | Episode]


def answer_score(space: Space) -> float:
    """Scores under another embedder have not been measured, so there none is ruled out."""
    return ANSWER_SCORE if space.runtime.encoder.name == DEFAULT_MODEL else 0.0


@dataclass(frozen=True, slots=True)
class Reading:
    views: list[View]
    threads: Threads
    # In order of precedence.
    key: list[KeyMemory]
    answers: list[Answer]
    question: Question | None = None

    @property
    def matched(self) -> list[Answer]:
        """Those that are likely to answer the query."""
        least = answer_score(self.views[0].space)
        return [each for each in self.answers if each.member or (each.score and each.score >= least)]

    def used(self, shown: Iterable[Quote]) -> Used:
        """Of what is shown, the good matches or else the best one, with their later history."""
        seen, history = set(shown), self.threads.history
        good = self.matched or self.answers[:1]
        first = list(dict.fromkeys(each.quote.address for each in good))[:_USED]
        best = [each for each in good if each.quote in seen and each.quote.address in first]
        quotes = (quote for each in best for quote in (each.quote, *history.after(each.quote)))
        used = {(each.quote.address[0], each.memory.id): each.memory for each in best}
        return used | {quote.address: quote.memory for quote in quotes if quote in seen}


def without_query(spaces: Sequence[Space], request: Request, lines: int) -> Reading:
    """`lines` is how many key memories to read in each namespace."""
    views = [space.view() for space in spaces]
    filtering.require_understood(views, request.selection.filter)
    history = History(Sources(view, request.selection) for view in views)
    key = [
        each for own in history.sources.values() for each in key_memories(own, request, lines, importance=0.0)
    ]
    return Reading(views, Threads(history), sorted(key, key=lambda each: each.precedence), [])


def of_ids(view: View, selection: Selection, ids: Sequence[str]) -> Reading:
    sources, found = Sources(view, selection), memories.read_memories(view, ids)
    stored = (found.get(id) or memories.require_memory(view, id) for id in ids)
    given = [each.public(view.rules.policy, view.now) for each in stored]
    stated = iter(sources.quotes([each for each in given if isinstance(each, Fact)]))
    quotes = (next(stated) if isinstance(each, Fact) else sources.opening(each) for each in given)
    members = [Answer(quote, each, member=True) for quote, each in zip(quotes, given, strict=True)]
    return Reading([view], Threads(History([sources])), [], members)


def with_query(
    spaces: Sequence[Space], request: Request, lines: int, *, archive: bool, key_facts: bool
) -> Reading:
    """`archive` lets the hits come from the archive, though the key memories do not."""
    selection = replace(request.selection, archived=archive or request.selection.archived)
    found = find(spaces, replace(request, selection=selection))
    question = Question.read(request.query, selection.as_of or found.views[0].now)
    history = History(Sources(view, selection) for view in found.views)
    # With many hits there will be no room for other key facts, so none is read.
    least = _KEY_IMPORTANCE if len(found.hits) < lines * 2 / 3 else math.inf
    key = [
        each
        for own in (history.sources.values() if key_facts or question.categories else ())
        for each in key_memories(own, request, lines, importance=least, categories=question.categories)
    ]
    key.sort(key=lambda each: each.precedence)
    ranked = answers(found.hits, key, question, history, widen=not request.min_score)
    good = answer_score(spaces[0])
    asked_for = {
        each.quote.address
        for each in ranked
        if each.score and each.score >= good and holds_any(each.memory.text[:20_000], question.words)
    }
    return Reading(found.views, Threads(history, asked_for), key if key_facts else [], ranked, question)
