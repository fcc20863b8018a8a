"""Keeping imported notes in step with their files, which people edit."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from graphmem.core.identity import digest, thread_key
from graphmem.core.records import StoredEpisode
from graphmem.store import memories
from graphmem.store.space import Space, View, Write
from graphmem.transfer.batching import batches
from graphmem.transfer.dates import in_utc
from graphmem.transfer.files import has_vanished
from graphmem.transfer.formats.notes import SESSION
from graphmem.transfer.record_ids import PREFIX as FORMAT_1_PREFIX
from graphmem.writing import revising
from graphmem.writing.messages import Draft

_PREFIX = "note-"
_PAGE = 2000


@dataclass(frozen=True, slots=True)
class StoredNote:
    sources: Sequence[str]
    withdrawn: bool
    blanked: bool
    # A fact that it states has ended.
    outdated: bool


def stored_notes(view: View) -> dict[str, StoredNote]:
    notes: dict[str, StoredNote] = {}
    after = 0
    asked = {
        "thread": thread_key(SESSION),
        "prefixes": [_PREFIX, FORMAT_1_PREFIX],
        "limit": _PAGE,
        "now": view.now,
    }
    while rows := view.run("transfer/list_notes", after=after, **asked):
        notes |= {
            row["id"]: StoredNote(row["sources"], row["withdrawn"], row["blanked"], row["outdated"])
            for row in rows
        }
        after = rows[-1]["seq"]
    return notes


class NoteFiles:
    """A note is known by its words, heading and date. It is current while some file has it."""

    def __init__(self, stored: dict[str, StoredNote], *, on_disk: bool = True) -> None:
        self._stored, self._on_disk = stored, on_disk
        # Each note's key, with each file that has such a note stored.
        self._held = {
            (id.removeprefix(_PREFIX).rpartition("-")[0], source)
            for id, note in stored.items()
            for source in note.sources
            if not note.withdrawn
        }
        # Files that repeat an outdated note. Their later notes are stored anew too, to keep the order.
        self._repeating: set[str] = set()
        self._numbers: Counter[tuple[str, str]] = Counter()
        # By id, the files of this import that have the note.
        self._found: dict[str, set[str]] = {}
        self._returned: set[str] = set()
        # Notes that format 1 stored without their topic, and so took for the user's. They are withdrawn.
        self._misread: set[str] = set()

    def identified(self, draft: Draft, source: str, date: datetime | None, former_id: str) -> Draft:
        """`former_id` is its id in format 1. No migration can give the new one, which needs the file."""
        former = self._stored.get(former_id)
        if former and not former.withdrawn and (former.blanked or not draft.message.topic):
            id = former_id
        else:
            id = self._next_id(draft, source, date)
            if former and not (former.withdrawn or former.sources):
                self._misread.add(former_id)
        self._found.setdefault(id, set()).add(source)
        return replace(draft, message=draft.message.model_copy(update={"id": id}))

    def _next_id(self, draft: Draft, source: str, date: datetime | None) -> str:
        """A withdrawn note that returns gets a new id. One with a date gets its old id and is reinstated."""
        key = digest(draft.message.text, draft.message.topic, draft.metadata, str(in_utc(date)))
        while True:
            self._numbers[source, key] += 1
            id = f"{_PREFIX}{key}-{self._numbers[source, key]}"
            if not (stored := self._stored.get(id)):
                return id
            if date and stored.withdrawn:
                self._returned.add(id)
            if date or not (stored.withdrawn or self._is_said_again(key, id, source)):
                return id

    def _is_said_again(self, key: str, id: str, source: str) -> bool:
        """An undated note that another file has is shared with that one, unless it has stopped being true."""
        stored = self._stored[id]
        if source in stored.sources or all(map(self._has_moved, stored.sources)):
            return False
        if (key, source) in self._held:
            return True
        if stored.outdated:
            self._repeating.add(source)
        return source in self._repeating

    def _has_moved(self, source: str) -> bool:
        return self._on_disk and has_vanished(source)

    def changes(self, read: set[str], folders: Sequence[str], present: set[str]) -> dict[str, list[str]]:
        """By id, the files that have a note now, where that has changed. None are left if it was removed.

        `read` are the files that were read whole, and what is in the `folders` is gone unless `present`.
        """

        def has_lost(source: str, elsewhere: bool) -> bool:
            was_moved = elsewhere and self._has_moved(source)
            was_deleted = source.startswith(tuple(folders)) and source not in present
            return source in read or was_deleted or was_moved

        changed: dict[str, list[str]] = {id: [] for id in self._misread - self._found.keys()}
        for id in (*self._stored, *(id for id in self._found if id not in self._stored)):
            found, stored = self._found.get(id, set()), self._stored.get(id)
            if stored is None:
                if len(found) > 1:
                    changed[id] = sorted(found)
            elif not stored.withdrawn or id in self._returned:
                kept = [each for each in stored.sources if each in found or not has_lost(each, bool(found))]
                sources = [*kept, *sorted(found.difference(kept))]
                if sources != list(stored.sources) or id in self._returned:
                    changed[id] = sources
        return changed


def apply(space: Space, changes: dict[str, list[str]]) -> int:
    """Returns the number of facts that ended."""
    parts: Iterator[list[str]] = batches(changes, lambda _: 1 / 500)
    return sum(space.write(partial(_apply, changes, ids)) for ids in parts)


def _apply(changes: dict[str, list[str]], ids: Iterable[str], write: Write) -> int:
    def filed(note: StoredEpisode) -> StoredEpisode:
        first, *others = changes[note.id]
        return replace(note, source=first, other_sources=others or None)

    notes = memories.read_episodes(write, ids)
    kept = [(note, filed(note)) for note in notes if changes[note.id]]
    memories.update(write, kept)
    revising.reinstate(write, [note for _, note in kept if note.withdrawn_at])
    return len(revising.withdraw(write, [note for note in notes if not changes[note.id]], write.now).ended)
