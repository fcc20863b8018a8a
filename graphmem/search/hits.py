"""From a ranking to the hits that a caller gets."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import accumulate

from graphmem.core.duplicates import wording
from graphmem.core.records import Stored, StoredFact
from graphmem.core.results import Episode, Explanation, Fact, Hit
from graphmem.search.candidates import Candidate, EpisodeCandidate, FactCandidate
from graphmem.search.excerpts import EXCERPT_CHARACTERS, excerpt
from graphmem.search.query import Query
from graphmem.search.request import Request
from graphmem.search.scores import AnyScored
from graphmem.store import memories
from graphmem.store.passages import passages
from graphmem.store.views import View
from graphmem.text.words import listed_stems, stems

# A duplicate that is this close in score takes the place of a weaker one.
_AS_RELEVANT = 0.8
# A text of this length is its own excerpt.
_WHOLE_CHARACTERS = 2000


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


class Loader:
    """Makes one search's hits, and reads each memory once however often the pool is ranked."""

    def __init__(self, request: Request, query: Query) -> None:
        self._request, self._query = request, query
        self._stored: dict[str, Stored] = {}

    def load(self, view: View, chosen: Sequence[AnyScored], known: Mapping[str, StoredFact]) -> list[Hit]:
        """What was erased meanwhile, or lacks the confidence asked for, is left out."""
        stored = self._stored
        stored |= known
        new = [each.memory for each in chosen if each.memory.id not in stored]
        episodes = [each for each in new if isinstance(each, EpisodeCandidate)]
        facts = [each.id for each in new if isinstance(each, FactCandidate)]
        facts += [id for each in episodes for id in _ended(each) if id not in stored]
        stated, said = memories.read_both(view, facts, (each.id for each in episodes))
        stored |= {each.id: each for each in said}
        stored |= {each.id: each for each in stated}
        hits = (self._hit(view, scored) for scored in chosen if scored.memory.id in stored)
        return [hit for hit in hits if hit.memory.confidence >= self._request.min_confidence]

    def _hit(self, view: View, scored: AnyScored) -> Hit:
        candidate = scored.memory
        memory = self._stored[candidate.id].public(view.rules.policy, view.now)
        ended = (self._stored.get(id) for id in (_ended(candidate) if isinstance(memory, Episode) else ()))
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
            namespace=view.space.name,
            ended=memories.public_facts(view, (each for each in ended if isinstance(each, StoredFact))),
            excerpt=self._excerpt(memory, candidate),
        )

    def _excerpt(self, memory: Fact | Episode, candidate: Candidate) -> str:
        if len(memory.text) <= _WHOLE_CHARACTERS:
            return memory.text
        meant = None
        if isinstance(candidate, EpisodeCandidate):
            ends = list(accumulate(map(len, passages("user", memory.text)), initial=0))
            number = min(candidate.passage, len(ends) - 2)
            meant = ends[number], ends[number + 1]
        return excerpt(memory.text, self._query.weighty_words, EXCERPT_CHARACTERS, meant)


def _ended(episode: EpisodeCandidate) -> list[str]:
    return list(dict.fromkeys(each.fact for each in episode.statements if each.ended))
