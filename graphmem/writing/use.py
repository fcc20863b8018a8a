"""What using a memory does to it: accesses, feedback, pins and holds."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.core.results import Episode, Fact, Signal
from graphmem.core.settings import Policy
from graphmem.core.strength import Strength
from graphmem.errors import InvalidInputError
from graphmem.ledger.log import claims_of, find_claims
from graphmem.store import memories
from graphmem.store.space import Write
from graphmem.writing import amendments

Step = Callable[[Strength, Policy, datetime], Strength]


def change_state(write: Write, id: str, step: Step) -> Fact | Episode:
    memory = memories.require_memory(write, id)
    changed = replace(memory, state=step(memory.state, write.rules.policy, write.now))
    if changed.state.hold and isinstance(changed, StoredEpisode) and changed.sources:
        raise InvalidInputError(
            "An insight goes when its sources do, so it cannot be held. Hold its sources."
        )
    memories.update(write, [(memory, changed)])
    return changed.public(write.rules.policy, write.now)


def weaken(write: Write, id: str, signal: Signal) -> Fact | Episode:
    """Lower its strength. "outdated" also ends the fact, or an episode's facts, and "wrong" retracts."""
    memory = memories.require_memory(write, id)
    change_state(write, memory.id, Strength.weakened)
    if signal == "outdated":
        for fact in _stated(write, memory):
            for current in memories.read_facts(write, [fact.id]):
                amendments.end(write, current, max(write.now, current.position))
    elif signal == "wrong":
        own = (
            claims_of(write, [memory])
            if isinstance(memory, StoredFact)
            else find_claims(write, episodes=[id])
        )
        amendments.retract(write, own)
    return memories.require_memory(write, id).public(write.rules.policy, write.now)


def _stated(write: Write, memory: Stored) -> list[StoredFact]:
    if isinstance(memory, StoredFact):
        return [memory]
    claims = find_claims(write, episodes=[memory.id])
    return memories.read_facts(write, (each.fact for each in claims if each.fact and each.kind == "assert"))
