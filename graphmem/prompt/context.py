"""What goes into a prompt: the key memories, and those that answer a query."""

from collections.abc import Sequence
from datetime import timedelta

from graphmem import inputs, limits
from graphmem.core.results import Fact, Hit
from graphmem.embedding.models import DEFAULT_MODEL
from graphmem.prompt.contradictions import later_doubts
from graphmem.prompt.lines import Doubts, Entry, Wording
from graphmem.prompt.packing import packed
from graphmem.prompt.profile import KeyMemory, key_memories
from graphmem.search import filtering
from graphmem.search.query import Query
from graphmem.search.request import Request
from graphmem.search.search import Found, find, speakers_offset
from graphmem.search.selection import Selection
from graphmem.store.space import Space
from graphmem.store.views import View

# Below this a hit is seldom an answer. docs/benchmarks.md has how it was measured.
ANSWER_SCORE = 0.5
_TOKENS_A_LINE = 15
# A hit far below the best one would only fill the budget.
_RELEVANT = 0.4


def answer_score(space: Space) -> float:
    """Scores under another embedder have not been measured, so there none is ruled out."""
    return ANSWER_SCORE if space.runtime.encoder.name == DEFAULT_MODEL else 0.0


def hits_for(max_tokens: int) -> int:
    """How many hits are worth finding for this budget."""
    return min(100, max(5, _lines(max_tokens) // 3))


def prompt(
    spaces: Sequence[Space], request: Request, max_tokens: int, *, has_query: bool, key_facts: bool
) -> tuple[str, Found]:
    """The text, and the hits in it. Those count as used, which a key memory does not."""
    lines = _lines(max_tokens)
    found = find(spaces, request) if has_query else _nothing_asked(spaces, request)
    hits = [hit for hit in found.hits if hit.score >= _RELEVANT * found.hits[0].score]
    key: list[KeyMemory] = []
    for view in found.views if key_facts else ():
        key += key_memories(view, request, lines, everything=not has_query)
    key.sort(key=lambda each: each.precedence)

    moment = request.selection.as_of or found.views[0].now
    wanted = Query.read(request.query, moment).weighty_words if has_query else []
    wording = Wording(moment, wanted, name_namespaces=len(spaces) > 1)
    for view in found.views:
        wording.doubts |= _doubts(view, request.selection, key, hits)
    key_entries = wording.key_facts(key) if has_query else wording.profile(key)
    answers: list[Entry] = wording.answers(hits)
    # A date that the caller gave is shown as it was given.
    today = moment + timedelta(seconds=0 if request.selection.as_of else _offset(found.views[0], has_query))
    text, shown = packed(key_entries, answers, today.date(), max_tokens)
    return text, Found([hit for hit in hits if (hit.namespace, hit.id) in shown], found.views)


def _lines(max_tokens: int) -> int:
    return min(limits.TOP_K, inputs.count(max_tokens, "max_tokens") // _TOKENS_A_LINE + 1)


def _nothing_asked(spaces: Sequence[Space], request: Request) -> Found:
    views = [space.view() for space in spaces]
    filtering.require_understood(views, request.selection.filter)
    return Found([], views)


def _offset(view: View, searched: bool) -> int:
    return 0 if searched and not view.header.has_episodes else speakers_offset(view.space)


def _doubts(view: View, selection: Selection, key: Sequence[KeyMemory], hits: Sequence[Hit]) -> Doubts:
    name, moment = view.space.name, selection.as_of or view.now
    shown = [each.memory for each in key if each.namespace == name]
    shown += [hit.memory for hit in hits if hit.namespace == name]
    holding = {
        fact.id: fact
        for fact in shown
        if isinstance(fact, Fact) and not fact.retracted and not (fact.valid_to and fact.valid_to <= moment)
    }
    return {(name, id): each for id, each in later_doubts(view, selection, list(holding.values())).items()}
