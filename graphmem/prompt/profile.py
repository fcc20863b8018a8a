"""The memories that a prompt shows whatever the query."""

from dataclasses import dataclass

from graphmem.core.records import Stored
from graphmem.core.results import Episode, Fact
from graphmem.search import filtering, lists
from graphmem.search.request import Request
from graphmem.store import memories
from graphmem.store.views import View

# Health, and how the person wants to be answered. A prompt that lacks one of these may do harm.
VITAL = ("allergic_to", "diagnosed_with", "takes", "dose", "diet", "rule", "does_not_want")
# What a fact needs to be shown beside a query's answer.
_KEY_IMPORTANCE = 0.7
# What the claims behind a fact must add up to, unless it is pinned or the caller sets `min_confidence`.
_LIKELY = 0.6
# How many of the most important facts are looked through for the vital ones, or for those that pass a filter.
_WINDOW = 1000


@dataclass(frozen=True, slots=True)
class KeyMemory:
    namespace: str
    memory: Fact | Episode

    @property
    def vital(self) -> bool:
        return isinstance(self.memory, Fact) and self.memory.predicate in VITAL

    @property
    def precedence(self) -> tuple[bool, bool, float, float]:
        memory = self.memory
        return not memory.pinned, not self.vital, -memory.importance, -memory.strength


def key_memories(view: View, request: Request, limit: int, *, everything: bool) -> list[KeyMemory]:
    """The pinned memories, then the important facts, or with `everything` all, the vital ones first."""
    least, likely = 0.0 if everything else _KEY_IMPORTANCE, request.min_confidence or _LIKELY
    stored = _read(view, request, limit, least, likely)
    found = [KeyMemory(view.space.name, each.public(view.rules.policy, view.now)) for each in stored]
    sure = (each for each in found if each.memory.confidence >= request.min_confidence)
    return sorted(sure, key=lambda each: each.precedence)[:limit]


def _read(view: View, request: Request, limit: int, least: float, likely: float) -> list[Stored]:
    selection, filter = request.selection, request.selection.filter
    row = view.run(
        "search/key_memories",
        begun_by=selection.begun_by(view.now),
        ends_after=selection.holds_at(view.now),
        said_by=selection.as_of,
        known_at=selection.known_at,
        archived=selection.archived,
        asked={"needs": filter.needs, "vital": VITAL},
        confidence=request.min_confidence,
        likely=likely,
        importance=least,
        window=max(limit, _WINDOW) if filter or not least else limit,
        limit=max(limit, _WINDOW) if filter else limit,
    )[0]
    episodes = memories.read_episodes(view, row["episodes"] if request.kind != "fact" else ())
    found: list[Stored] = [each for each in episodes if filtering.episode_passes(filter, each)]
    if request.kind == "episode":
        return found
    if selection.known_at:
        return found + [
            fact
            for fact in lists.list_facts(view, None, None, selection, None, "")
            if fact.state.pinned or (fact.state.importance >= least and fact.evidence >= likely)
        ]
    tagged = dict(row["facts"])
    passing = filtering.passing_facts(view, filter, tagged) if filter else tagged
    return [*found, *memories.read_facts(view, [id for id in tagged if id in passing][:limit])]
