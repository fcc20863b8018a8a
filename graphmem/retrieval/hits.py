"""From a ranking to the hits that a caller gets."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from graphmem.core.duplicates import wording
from graphmem.core.records import Stored, StoredFact
from graphmem.core.results import Episode, Explanation, Fact, Hit
from graphmem.retrieval.candidates import EpisodeCandidate, FactCandidate
from graphmem.retrieval.request import Request
from graphmem.retrieval.scores import AnyScored
from graphmem.retrieval.words import listed_stems, stems
from graphmem.store import memories
from graphmem.store.views import View

# A duplicate that is this close in score takes the place of a weaker one.
_AS_RELEVANT = 0.8


def distinct(ranked: Sequence[AnyScored], count: int) -> list[AnyScored]:
    """The first `count`, with near-duplicates as the strongest of them and no episode that repeats a fact.

    Words decide what is a duplicate, since vectors put "I speak French" right beside "I speak German".
    """
    kept: dict[Hashable, AnyScored] = {}
    room = count
    for scored in ranked:
        if not room and scored.total < _AS_RELEVANT * ranked[0].total:
            break
        key = _wording(scored)
        if other := kept.get(key):
            if scored.strength > other.strength and scored.total >= _AS_RELEVANT * other.total:
                kept[key] = scored
        elif room:
            kept[key] = scored
            room = room - 1 or max(0, count - len(kept) + len(_repeats(kept.values())))
    repeats = _repeats(kept.values())
    for scored in kept.values():
        # The fact stands for the episode, so it takes the better of their two places.
        if fact := repeats.get(scored.memory.id):
            fact.add("neighbours", max(0.0, scored.total - fact.total))
    chosen = (each for each in kept.values() if each.memory.id not in repeats)
    return sorted(chosen, key=lambda each: -each.total)[:count]


def _wording(scored: AnyScored) -> Hashable:
    memory = scored.memory
    if isinstance(memory, FactCandidate):
        return memory.subject_id, memory.end, wording(memory.text)
    if isinstance(memory, EpisodeCandidate) and memory.length <= len(memory.text):
        return memory.speaker, scored.outdated, wording(memory.text)
    return str(memory.id)


def _repeats(memories: Collection[AnyScored]) -> dict[str, AnyScored]:
    """By the id of each episode that says no more than facts among the memories, the best of those facts."""
    facts = {each.memory.id: each for each in memories if isinstance(each.memory, FactCandidate)}
    found = {}
    for episode in (each.memory for each in memories if isinstance(each.memory, EpisodeCandidate)):
        stated = [facts[each.fact] for each in episode.statements if each.fact in facts]
        if stated and episode.length <= len(episode.text):
            known = stems(" ".join(fact.memory.text for fact in stated)) | listed_stems("function")
            if stems(episode.text) <= known:
                found[episode.id] = max(stated, key=lambda fact: fact.total)
    return found


def load(
    view: View, request: Request, chosen: Sequence[AnyScored], known: Mapping[str, StoredFact]
) -> list[Hit]:
    """What was erased meanwhile, or lacks the confidence asked for, is left out."""
    facts = [each.memory.id for each in chosen if isinstance(each.memory, FactCandidate)]
    episodes = [each.memory.id for each in chosen if isinstance(each.memory, EpisodeCandidate)]
    stored: dict[str, Stored] = {each.id: each for each in memories.read_episodes(view, episodes)}
    stored |= known or {each.id: each for each in memories.read_facts(view, facts)}
    hits = (
        _hit(scored, stored[scored.memory.id].public(view.rules.policy, view.now))
        for scored in chosen
        if scored.memory.id in stored
    )
    return [hit for hit in hits if hit.memory.confidence >= request.min_confidence]


def _hit(scored: AnyScored, memory: Fact | Episode) -> Hit:
    return Hit(
        id=memory.id,
        kind="fact" if isinstance(memory, Fact) else "episode",
        text=memory.text,
        score=scored.total,
        strength=memory.strength,
        fact=memory if isinstance(memory, Fact) else None,
        episode=memory if isinstance(memory, Episode) else None,
        outdated=scored.outdated,
        explanation=Explanation(
            parts={name: part for name, part in scored.parts.items() if part}, path=list(scored.path)
        ),
    )
