"""Leaving out what a better hit says already."""

from collections.abc import Collection, Hashable, Sequence

from graphmem.core.duplicates import wording
from graphmem.search.candidates import EpisodeCandidate, FactCandidate
from graphmem.search.scored import AnyScored
from graphmem.text.words import listed_stems, stems

# A duplicate that is this close in score takes the place of a weaker one.
_AS_RELEVANT = 0.8


def distinct(ranked: Sequence[AnyScored], count: int) -> list[AnyScored]:
    """The first `count`, with near-duplicates as the strongest of them, and no statement twice.

    Words decide what is a duplicate, since vectors put "I speak French" right beside "I speak German".
    """
    kept: dict[Hashable, AnyScored] = {}
    room = count
    for row in ranked:
        if not room and row.total < _AS_RELEVANT * ranked[0].total:
            break
        key = row.namespace, _wording(row)
        if other := kept.get(key):
            if row.memory.strength > other.memory.strength and row.total >= _AS_RELEVANT * other.total:
                kept[key] = row
        elif room:
            kept[key] = row
            room = room - 1 or max(0, count - len(kept) + len(_repeats(kept.values())))
    repeats = _repeats(kept.values())
    chosen = {row.address: row for row in kept.values() if row.address not in repeats}
    for row in kept.values():
        # What stands for another takes the better of their two places.
        if (other := chosen.get(repeats.get(row.address, row.address))) and other.total < row.total:
            chosen[other.address] = lifted = other.copy()
            lifted.add("neighbours", row.total - other.total)
    return sorted(chosen.values(), key=lambda row: -row.total)[:count]


def _wording(row: AnyScored) -> Hashable:
    memory = row.memory
    if isinstance(memory, FactCandidate):
        return memory.subject_id, memory.end, wording(memory.text)
    if memory.length <= len(memory.text):
        return memory.speaker, row.outdated, wording(memory.text)
    return str(memory.id)


def _repeats(rows: Collection[AnyScored]) -> dict[tuple[str, str], tuple[str, str]]:
    """By the address of each memory that repeats another, that other's.

    An episode repeats its facts if it says no more than they do. Otherwise a note and its episode repeat
    each other, and the better stays. A long episode is shown only in part, so it hides nothing.
    """
    facts = {row.address: row for row in rows if isinstance(row.memory, FactCandidate)}
    found = {}
    for row in rows:
        episode = row.memory
        if not isinstance(episode, EpisodeCandidate) or episode.length > len(episode.text):
            continue
        stated = [facts[key] for each in episode.stated if (key := (row.namespace, each.id)) in facts]
        if not stated:
            continue
        notes = [fact for fact in stated if fact.memory.is_note]
        known = stems(" ".join(fact.memory.text for fact in stated)) | listed_stems("function")
        if stems(episode.text) <= known or any(note.total >= row.total for note in notes):
            found[row.address] = max(stated, key=lambda fact: fact.total).address
        else:
            found |= {note.address: row.address for note in notes if note.outdated == row.outdated}
    return found
