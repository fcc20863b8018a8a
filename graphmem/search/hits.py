"""From an order to the hits that a caller gets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from graphmem.core.records import Stored, StoredFact
from graphmem.core.results import Episode, Explanation, Fact, Hit
from graphmem.search.candidates import Candidate, EpisodeCandidate, FactCandidate
from graphmem.search.excerpts import EXCERPT_CHARACTERS, excerpt
from graphmem.search.fetch.tries import Fetched
from graphmem.search.order.distinct import distinct
from graphmem.search.request import Request
from graphmem.search.scored import AnyScored
from graphmem.store import memories
from graphmem.store.passages import passages

# A text of this length is its own excerpt.
_WHOLE_CHARACTERS = 2000


class Loader:
    """Makes one search's hits, and reads each memory once however often the candidates are ordered."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._stored: dict[str, dict[str, Stored]] = defaultdict(dict)

    def first(
        self, ranked: Sequence[AnyScored], count: int, fetched: Sequence[Fetched]
    ) -> list[tuple[AnyScored, Hit]]:
        """What was erased meanwhile, or lacks the confidence asked for, gives its place to the next."""
        kind = {"fact": FactCandidate, "episode": EpisodeCandidate, None: Candidate}[self._request.kind]
        rows, tried = [row for row in ranked if isinstance(row.memory, kind)], count
        while True:
            chosen = distinct(rows, tried)
            hits = {key: hit for each in fetched for key, hit in self._load(each, chosen).items()}
            if len(hits) == len(chosen) or len(hits) >= count:
                return [(row, hits[row.address]) for row in chosen if row.address in hits][:count]
            refused = {row.address for row in chosen} - hits.keys()
            rows, tried = [row for row in rows if row.address not in refused], 2 * tried

    def _load(self, fetched: Fetched, chosen: Sequence[AnyScored]) -> dict[tuple[str, str], Hit]:
        namespace = fetched.candidates.namespace
        rows, stored = [row for row in chosen if row.namespace == namespace], self._stored[namespace]
        stored |= fetched.known
        new = [row.memory for row in rows if row.memory.id not in stored]
        episodes = [each for each in new if isinstance(each, EpisodeCandidate)]
        facts = [each.id for each in new if isinstance(each, FactCandidate)]
        facts += [id for each in episodes for id in _ended(each) if id not in stored]
        stated, said = memories.read_both(fetched.view, facts, (each.id for each in episodes))
        stored |= {each.id: each for each in said}
        stored |= {each.id: each for each in stated}
        hits = {row.address: _hit(fetched, row, stored) for row in rows if row.memory.id in stored}
        return {
            key: hit for key, hit in hits.items() if hit.memory.confidence >= self._request.min_confidence
        }


def _hit(fetched: Fetched, row: AnyScored, stored: Mapping[str, Stored]) -> Hit:
    view, candidate = fetched.view, row.memory
    memory = stored[candidate.id].public(view.rules.policy, view.now)
    ended = map(stored.get, _ended(candidate) if isinstance(memory, Episode) else ())
    return Hit(
        id=memory.id,
        kind="fact" if isinstance(memory, Fact) else "episode",
        text=memory.text,
        score=row.total,
        strength=memory.strength,
        fact=memory if isinstance(memory, Fact) else None,
        episode=memory if isinstance(memory, Episode) else None,
        outdated=row.outdated,
        explanation=Explanation(
            parts={name: part for name, part in row.parts.items() if part}, path=list(row.path)
        ),
        namespace=row.namespace,
        ended=memories.public_facts(view, (each for each in ended if isinstance(each, StoredFact))),
        excerpt=_excerpt(memory.text, candidate, fetched.candidates.query.weighty_words),
    )


def _excerpt(text: str, candidate: Candidate, words: Sequence[str]) -> str:
    if len(text) <= _WHOLE_CHARACTERS:
        return text
    meant = None
    if isinstance(candidate, EpisodeCandidate):
        ends = list(accumulate(map(len, passages("user", text)), initial=0))
        number = min(candidate.passage, len(ends) - 2)
        meant = ends[number], ends[number + 1]
    return excerpt(text, words, EXCERPT_CHARACTERS, meant)


def _ended(episode: EpisodeCandidate) -> list[str]:
    return list(dict.fromkeys(fact.id for fact in episode.stated if fact.ended))
