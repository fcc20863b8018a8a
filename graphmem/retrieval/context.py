"""What goes into a prompt: the key memories, and those that answer a query."""

from graphmem import inputs, limits
from graphmem.core.records import Stored
from graphmem.core.results import Episode, Fact, Hit
from graphmem.retrieval import lists
from graphmem.retrieval.packing import packed
from graphmem.retrieval.request import Kind, Request
from graphmem.retrieval.search import search
from graphmem.retrieval.selection import Selection
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.store.views import View

# What a fact needs to be shown whatever the query.
_KEY_IMPORTANCE = 0.7
_TOKENS_A_LINE = 15
# A hit far below the best one would only fill the budget.
_RELEVANT = 0.4


def context(
    space: Space,
    query: str | None,
    max_tokens: int,
    top_k: int | None,
    kind: Kind | None,
    selection: Selection,
    min_confidence: float | None,
) -> tuple[View, str, list[str]]:
    """The text, and the ids of the hits in it. Those count as used, which a key memory does not."""
    lines = min(limits.TOP_K, inputs.count(max_tokens, "max_tokens") // _TOKENS_A_LINE + 1)
    wanted = min(100, max(5, lines // 3)) if top_k is None else top_k
    request = Request.of("-" if query is None else query, wanted, kind, selection, min_confidence)
    view, found = (space.view(), list[Hit]()) if query is None else search(space, request)
    hits = [hit for hit in found if hit.score >= _RELEVANT * found[0].score]
    key = _key_memories(view, request, lines, everything=query is None)
    text, shown = packed(key, hits, query, selection.as_of or view.now, max_tokens)
    return view, text, [hit.id for hit in hits if hit.id in shown]


def _key_memories(view: View, request: Request, limit: int, *, everything: bool) -> list[Fact | Episode]:
    """The pinned memories, then the most important facts, or with `everything` all by importance."""
    selection, min_confidence = request.selection, request.min_confidence
    least = 0.0 if everything else _KEY_IMPORTANCE
    row = view.run(
        "search/key_memories",
        begun_by=selection.begun_by(view.now),
        ends_after=selection.holds_at(view.now),
        said_by=selection.as_of,
        known_at=selection.known_at,
        archived=selection.archived,
        tags=selection.tags,
        confidence=min_confidence,
        importance=least,
        limit=limit,
    )[0]
    if selection.known_at:
        known = lists.list_facts(view, None, None, selection, None, "")
        facts = [fact for fact in known if fact.state.pinned or fact.state.importance >= least]
    else:
        facts = memories.read_facts(view, row["facts"])
    stored: list[Stored] = [*facts, *memories.read_episodes(view, row["episodes"])]
    found = [each.public(view.rules.policy, view.now) for each in stored]
    found.sort(key=lambda each: (not each.pinned, -each.importance, -each.strength))
    return [each for each in found if each.confidence >= min_confidence][:limit]
