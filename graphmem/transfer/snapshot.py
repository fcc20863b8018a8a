"""One consistent state of a large namespace, taken while others write to it.

Each batch holds the lock, reads one page, and reads again what the journal says was written since the last
batch. So when the last batch ends, the copy is the namespace as it stands. The copy is kept on disk.
"""

import pickle
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from graphmem.core.records import StoredEpisode
from graphmem.errors import GraphMemError
from graphmem.store.journal import EVERYTHING
from graphmem.store.space import Space, Write
from graphmem.transfer import sections
from graphmem.transfer.export_format import Record, StoredSettings
from graphmem.transfer.sections import SECTIONS

_KINDS = list(SECTIONS)


@dataclass(slots=True)
class _Batch:
    settings: StoredSettings
    # Where the next page is: the number of its section, and what it comes after.
    onward: tuple[int, str]
    # By kind, the ids that were asked for, and the records of those that exist.
    read: list[tuple[str, list[str], Mapping[str, Record]]] = field(default_factory=list)


class Snapshot:
    def __init__(self, space: Space, size: int) -> None:
        self._space, self._size, self._watcher = space, size, secrets.token_hex(8)
        self._settings: list[Record] = []
        self._file = sqlite3.connect("")  # SQLite's name for a private file that goes when it is closed.
        self._file.execute("CREATE TABLE record (kind, id, place, content, PRIMARY KEY (kind, id))")

    def close(self) -> None:
        self._file.close()

    def take(self, advance: Callable[[int], None]) -> bool:
        """False if a write came between that the journal cannot follow, such as an erasure."""
        place, done = (0, ""), 0
        try:
            while place[0] < len(_KINDS):
                if not (batch := self._space.write(partial(self._batch, *place))):
                    return False
                self._keep(batch)
                place, done = batch.onward, done + len(batch.read[0][1])
                advance(done)
            return True
        finally:
            with suppress(GraphMemError):  # Then the watch lapses by itself.
                self._space.write(self._unwatch)

    def records(self) -> Iterator[Record]:
        yield from self._settings
        self._file.execute("CREATE INDEX in_order ON record (kind, place)")
        for kind in _KINDS:
            rows = self._file.execute("SELECT content FROM record WHERE kind = ? ORDER BY place", [kind])
            yield from (pickle.loads(content) for (content,) in rows)

    def _batch(self, section: int, after: str, write: Write) -> _Batch | None:
        touched = []
        journal = write.run("transfer/watch", watcher=self._watcher)[0]["touched"]
        if self._settings:
            if write.header.watcher != self._watcher or EVERYTHING in journal:
                return None
            touched = [entry.partition(" ") for entry in set(journal)]
        ids, last = SECTIONS[_KINDS[section]].page(write, after, self._size)
        batch = _Batch(sections.settings(write), (section, last) if last else (section + 1, ""))
        wanted = [(_KINDS[section], ids)]
        wanted += [(kind, [id for of, _, id in touched if of == kind]) for kind in _KINDS]
        batch.read = [(kind, ids, SECTIONS[kind].read(write, ids) if ids else {}) for kind, ids in wanted]
        return batch

    def _keep(self, batch: _Batch) -> None:
        self._settings = [batch.settings]
        for kind, ids, records in batch.read:
            self._file.executemany("DELETE FROM record WHERE kind = ? AND id = ?", ((kind, id) for id in ids))
            rows = (
                (kind, id, each.position if isinstance(each, StoredEpisode) else id, pickle.dumps(each))
                for id, each in records.items()
            )
            self._file.executemany("INSERT INTO record VALUES (?, ?, ?, ?)", rows)

    def _unwatch(self, write: Write) -> None:
        write.run("transfer/unwatch", watcher=self._watcher)
        write.drop_if_empty()
