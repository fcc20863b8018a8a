"""A pool's facts as they were known at an earlier time."""

from dataclasses import replace

from graphmem.core.records import StoredFact
from graphmem.ledger.hindsight import known_in_slots
from graphmem.retrieval import sifting
from graphmem.retrieval.candidates import FactCandidate, Pool
from graphmem.retrieval.selection import Selection
from graphmem.store.memories import read_facts
from graphmem.store.views import View


def rewind_facts(view: View, pool: Pool, selection: Selection) -> dict[str, StoredFact]:
    """Put in the pool what its facts' slots held then, and return those facts as they were."""
    today = read_facts(view, pool.facts)
    then = known_in_slots(
        view, selection.known_at or view.now, {slot for fact in today for slot in fact.slots}
    )
    by_text = {fact.text: pool.facts[fact.id].closeness for fact in today}
    # A value that the index did not reach is no closer than those of its slot that it did.
    by_slot = {
        fact.slots[0]: by_text[fact.text] for fact in sorted(today, key=lambda each: -by_text[each.text])
    }
    admitted = {fact.id: fact for fact in sifting.selected(view, selection, then)}
    pool.facts = {
        id: _candidate(view, fact, by_text.get(fact.text) or by_slot.get(fact.slots[0], 0.0))
        for id, fact in admitted.items()
    }
    return admitted


def rewind_episodes(view: View, pool: Pool, selection: Selection) -> None:
    """An episode was outdated only if the end of its fact was known."""
    ended = (each.fact for episode in pool.episodes.values() for each in episode.statements if each.ended)
    slots = {slot for fact in read_facts(view, ended) for slot in fact.slots}
    moment = selection.as_of or view.now
    then = known_in_slots(view, selection.known_at or view.now, slots) if slots else []
    outdated = {id for fact in then if fact.valid_to <= moment for id in fact.episode_ids}
    for id, episode in pool.episodes.items():
        if episode.outdated and id not in outdated:
            statements = [each._replace(ended=False, replacement=None) for each in episode.statements]
            pool.episodes[id] = replace(episode, statements=statements)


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
