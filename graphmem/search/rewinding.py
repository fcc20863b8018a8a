"""A pool's facts as they were known at an earlier time."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredFact
from graphmem.ledger.known_at import known_facts
from graphmem.ledger.log import find_claims
from graphmem.search import filtering
from graphmem.search.candidates import FactCandidate, Pool
from graphmem.search.selection import Selection
from graphmem.store.memories import read_facts
from graphmem.store.views import View


class Rewinder:
    """It computes each slot once, however many tries a search takes."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._fact_slots: set[str] = set()
        self._episode_slots: set[str] = set()
        self._covered: set[str | None] = set()
        self._outdated: set[str] = set()
        self._admitted: dict[str, StoredFact] = {}
        self._by_text: dict[str, float] = {}
        self._by_slot: dict[str, float] = {}

    def is_news(self, id: str) -> bool:
        """Whether this fact of today's could add to the pool, which has all that its slots held then."""
        return id not in self._covered

    def facts(self, view: View, pool: Pool) -> dict[str, StoredFact]:
        """Put in the pool what its facts' slots held then, and return those facts as they were."""
        today = read_facts(view, (id for id in pool.facts if id not in self._admitted))
        for fact in today:
            closeness = self._by_text[fact.text] = pool.facts[fact.id].closeness
            # A value that the index did not reach is no closer than those of its slot that it did.
            self._by_slot[fact.slots[0]] = min(closeness, self._by_slot.get(fact.slots[0], 1.0))
        claims = _new_claims(view, today, self._fact_slots)
        self._covered.update(claim.fact for claim in claims)
        then = self._known(view, claims)
        self._admitted |= {fact.id: fact for fact in filtering.selected(view, self._selection, then)}
        pool.facts = {
            id: _candidate(view, fact, self._by_text.get(fact.text) or self._by_slot.get(fact.slots[0], 0.0))
            for id, fact in self._admitted.items()
        }
        return self._admitted

    def episodes(self, view: View, pool: Pool) -> None:
        """An episode was outdated only if the end of its fact was known."""
        ended = (each.fact for episode in pool.episodes.values() for each in episode.statements if each.ended)
        then = self._known(view, _new_claims(view, read_facts(view, ended), self._episode_slots))
        moment = self._selection.as_of or view.now
        self._outdated.update(id for fact in then if fact.valid_to <= moment for id in fact.episode_ids)
        for id, episode in pool.episodes.items():
            if episode.outdated and id not in self._outdated:
                statements = [each._replace(ended=False, replacement=None) for each in episode.statements]
                pool.episodes[id] = replace(episode, statements=statements)

    def _known(self, view: View, claims: Sequence[LoggedClaim]) -> list[StoredFact]:
        return known_facts(view, self._selection.known_at or view.now, claims) if claims else []


def _new_claims(view: View, facts: Sequence[StoredFact], done: set[str]) -> list[LoggedClaim]:
    """Those of the facts' slots that are not `done` yet. Afterwards they are."""
    slots = {slot for fact in facts for slot in fact.slots} - done
    done |= slots
    return find_claims(view, slots=slots)


def _candidate(view: View, fact: StoredFact, closeness: float) -> FactCandidate:
    state = fact.state
    return FactCandidate(
        id=fact.id,
        text=fact.text,
        closeness=closeness,
        said_at=fact.confirmed_at.timestamp(),
        strength_base=state.strength_base,
        strength_since=None if state.pinned else state.strength_since.timestamp(),
        half_life=state.half_life(view.rules.policy),
        subject_id=fact.subject_id,
        object_id=fact.object_id,
        predicate=fact.predicate,
        start=fact.position.timestamp(),
        end=fact.valid_to.timestamp(),
        retracted=fact.retracted,
        superseded=fact.successor is not None,
        episode_ids=fact.episode_ids[-2:],
    )
