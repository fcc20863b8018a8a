"""The memories that a prompt shows whatever the query."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from graphmem.core.lasting import LASTING_IMPORTANCE
from graphmem.core.records import Stored
from graphmem.core.results import Episode, Fact
from graphmem.core.vocabulary import NOTED, Category
from graphmem.inputs import OPEN
from graphmem.ledger.known_at import known_facts, lane_claims
from graphmem.prompt.quotes import Quote, states_secret
from graphmem.prompt.sources import BRIEF, SHORT, Sources
from graphmem.search import filtering
from graphmem.search.request import Request
from graphmem.store import memories
from graphmem.store.space import View

# A prompt that lacks one of these may do harm.
_HEALTH = ("allergic_to", "diagnosed_with", "takes", "dose", "diet")
_INSTRUCTIONS = ("rule", "does_not_want")
# What the claims behind a fact must add up to, unless it is pinned or the caller sets `min_confidence`.
_LIKELY = 0.6
# How many facts are looked through. Few that matter have only the default importance, so fewer of those are.
_WINDOW, _USUAL_WINDOW = 1000, 200
_PASSES_IN = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class KeyMemory:
    memory: Fact | Episode
    quote: Quote

    @property
    def category(self) -> Category | None:
        """A fact that was stored with none is an instruction if its predicate says so."""
        fact = self.memory
        if not isinstance(fact, Fact):
            return None
        unsorted = fact.category in (None, "lasting")
        return "instruction" if unsorted and fact.predicate in _INSTRUCTIONS else fact.category

    @property
    def health(self) -> bool:
        return isinstance(self.memory, Fact) and self._lasts and self.memory.predicate in _HEALTH

    @property
    def essential(self) -> bool:
        """Health, or a note that matters as much. Most of those are about health, or who somebody is."""
        note = isinstance(self.memory, Fact) and self.memory.predicate == NOTED
        return self.health or (note and self._lasts and self.memory.importance >= LASTING_IMPORTANCE)

    @property
    def _lasts(self) -> bool:
        return self.category in (None, "lasting", "decision")

    @property
    def precedence(self) -> tuple[bool, float, float]:
        return not self.memory.pinned, -self.memory.importance, -self.memory.strength


def key_memories(
    sources: Sources, request: Request, limit: int, *, importance: float, categories: Sequence[Category] = ()
) -> list[KeyMemory]:
    """The pinned, the vital, those of the `categories` or with the `importance`: `limit` of each sort."""
    view = sources.view
    stored = _read(view, request, limit, importance, categories)
    found = [each.public(view.rules.policy, view.now) for each in stored]
    found = [each for each in found if each.confidence >= request.min_confidence]
    moment = request.selection.as_of or view.now
    facts = [
        fact
        for fact in found
        if isinstance(fact, Fact)
        and not states_secret(fact.text, fact.predicate, fact.object)
        and (fact.pinned or fact.category != "passing" or moment - (fact.confirmed_at or moment) < _PASSES_IN)
    ]
    key = [
        _without_secret(sources, fact, quote)
        for fact, quote in zip(facts, sources.quotes(facts, SHORT), strict=True)
    ]
    key += [KeyMemory(each, sources.opening(each)) for each in found if isinstance(each, Episode)]
    return [each for each in key if not each.quote.secret]


def _without_secret(sources: Sources, fact: Fact, quote: Quote) -> KeyMemory:
    """An allergy is not lost for standing beside a password. A decision's reason often follows it."""
    if fact.category == "decision":
        (quote,) = sources.quotes([fact], BRIEF)
    if quote.secret:
        (quote,) = sources.quotes([fact], 0)
    if quote.secret and (start := quote.memory.text.find(said := fact.words or fact.object)) >= 0:
        quote = Quote(quote.address, (start, start + len(said)), quote.memory)
    return KeyMemory(fact, quote)


def _read(
    view: View, request: Request, limit: int, least: float, categories: Sequence[Category]
) -> list[Stored]:
    selection, filter = request.selection, request.selection.filter
    likely, vital = request.min_confidence or _LIKELY, _HEALTH + _INSTRUCTIONS
    window = max(limit, _WINDOW)
    wanted: dict[str, object] = {
        "begun_by": selection.begun_by(view.now),
        "ends_after": selection.holds_at(view.now),
        "likely": likely,
        "limit": window if filter else limit,
    }
    if selection.known_at:
        # Intervals and evidence have changed since, so today's say nothing of what was known then.
        wanted = {"begun_by": OPEN, "ends_after": None, "likely": 0.0, "limit": window}
    row = view.run(
        "prompt/key_memories",
        said_by=selection.as_of,
        known_at=selection.known_at,
        archived=selection.archived,
        asked={
            "needs": filter.needs,
            "health": _HEALTH,
            "instructions": _INSTRUCTIONS,
            "vital_importance": LASTING_IMPORTANCE,
            "categories": list(categories),
        },
        confidence=request.min_confidence,
        importance=least,
        window=window,
        usual_window=window if filter or categories or not least else _USUAL_WINDOW,
        **wanted,
    )[0]
    episodes = memories.read_episodes(view, row["episodes"] if request.kind != "fact" else ())
    found: list[Stored] = [each for each in episodes if filtering.episode_passes(filter, each)]
    if request.kind == "episode":
        return found
    if selection.known_at:
        today = memories.read_facts(view, (id for sort in row["facts"] for id, _ in sort))
        then = known_facts(view, selection.known_at, lane_claims(view, today))
        known = [
            fact
            for fact in filtering.selected(view, selection, then)
            if fact.state.pinned
            or fact.predicate in vital
            or fact.category in ("instruction", *categories)
            or (fact.state.importance >= least and fact.evidence >= likely)
        ]
        return [*found, *sorted(known, key=lambda f: (not f.state.pinned, -f.state.importance))[:limit]]
    tagged = {id: tags for sort in row["facts"] for id, tags in sort}
    passing = filtering.passing_facts(view, filter, tagged) if filter else tagged
    sorts = ([id for id, _ in sort if id in passing][:limit] for sort in row["facts"])
    return [*found, *memories.read_facts(view, (id for sort in sorts for id in sort))]
