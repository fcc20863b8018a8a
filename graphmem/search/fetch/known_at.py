"""A search's candidates as they were known at an earlier time."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredFact
from graphmem.ledger.known_at import known_facts, lane_claims
from graphmem.search import filtering
from graphmem.search.candidates import Candidates, FactCandidate
from graphmem.search.selection import Selection
from graphmem.store.memories import read_facts
from graphmem.store.space import View


class KnownAt:
    """It computes each lane once, however many tries a search takes. With no `known_at` it does nothing."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        # The facts that the selection admits, as they were then.
        self.facts: dict[str, StoredFact] = {}
        # Today's facts whose lanes have been computed.
        self.covered: set[str | None] = set()
        self._fact_lanes: set[str] = set()
        self._episode_lanes: set[str] = set()
        self._outdated: set[str] = set()
        self._by_text: dict[str, float] = {}
        self._by_slot: dict[str, float] = {}

    def with_facts_then(self, view: View, candidates: Candidates) -> Candidates:
        """In the place of today's facts, what their slots held then."""
        if not self._selection.known_at:
            return candidates
        today = read_facts(view, (id for id in candidates.facts if id not in self.facts))
        for fact in today:
            similarity = self._by_text[fact.text] = candidates.facts[fact.id].similarity
            # A value that the index did not reach is no closer than those of its slot that it did.
            self._by_slot[fact.slots[0]] = min(similarity, self._by_slot.get(fact.slots[0], 1.0))
        claims = _new_claims(view, today, self._fact_lanes)
        self.covered.update(claim.fact for claim in claims)
        then = self._known(view, claims)
        self.facts |= {fact.id: fact for fact in filtering.selected(view, self._selection, then)}
        return replace(candidates, facts={id: self._candidate(view, fact) for id, fact in self.facts.items()})

    def with_episodes_then(self, view: View, candidates: Candidates) -> Candidates:
        """An episode was outdated only if the end of its fact was known."""
        if not self._selection.known_at:
            return candidates
        episodes = dict(candidates.episodes)
        ended = (fact.id for episode in episodes.values() for fact in episode.stated if fact.ended)
        then = self._known(view, _new_claims(view, read_facts(view, ended), self._episode_lanes))
        moment = self._selection.as_of or view.now
        self._outdated.update(id for fact in then if fact.valid_to <= moment for id in fact.episode_ids)
        for id, episode in episodes.items():
            if episode.outdated and id not in self._outdated:
                stated = [fact._replace(ended=False, replacement=None) for fact in episode.stated]
                episodes[id] = replace(episode, stated=stated)
        return replace(candidates, episodes=episodes)

    def _known(self, view: View, claims: Sequence[LoggedClaim]) -> list[StoredFact]:
        return known_facts(view, self._selection.known_at or view.now, claims) if claims else []

    def _candidate(self, view: View, fact: StoredFact) -> FactCandidate:
        public = fact.public(view.rules.policy, view.now)
        return FactCandidate(
            id=fact.id,
            text=fact.text,
            similarity=self._by_text.get(fact.text, self._by_slot.get(fact.slots[0], 0.0)),
            said_at=fact.confirmed_at.timestamp(),
            strength=public.strength,
            subject=public.subject,
            subject_id=fact.subject_id,
            object_id=fact.object_id,
            predicate=fact.predicate,
            start=fact.position.timestamp(),
            end=fact.valid_to.timestamp(),
            category=public.category,
            retracted=fact.retracted,
            superseded=fact.successor is not None,
            episode_ids=fact.episode_ids[-2:],
        )


def _new_claims(view: View, facts: Sequence[StoredFact], done: set[str]) -> list[LoggedClaim]:
    """Those of the facts' lanes that are not `done` yet. Afterwards they are."""
    new = [fact for fact in facts if fact.lane not in done]
    done.update(fact.lane for fact in new)
    return lane_claims(view, new)
