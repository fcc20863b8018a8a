"""Writing one consistent state of a namespace to a file."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path

from graphmem.assets.files import written_whole
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.results import Progress
from graphmem.errors import InvalidInputError
from graphmem.store import memories
from graphmem.store.space import Space, Write
from graphmem.transfer import export_format, sections
from graphmem.transfer.export_format import Record
from graphmem.transfer.files import file_path
from graphmem.transfer.reports import ExportReport
from graphmem.transfer.sections import SECTIONS
from graphmem.transfer.snapshot import Snapshot

BATCH = 2000
_SNAPSHOTS = 3


def export_file(space: Space, path: str | PathLike[str], progress: Progress | None = None) -> ExportReport:
    target, totals = file_path(path), memories.totals(space.view())
    total = 2 * totals["episodes"] + totals["entities"] + totals["claims"] + totals["facts"]

    def advance(done: int) -> None:
        if progress:
            progress(done, max(done, total))

    with written_whole(target) as partial:
        counts = _from_snapshot(space, partial, advance) if total > BATCH else None
        if counts is None:
            # The namespace is small, or erasures interrupted every snapshot. This holds its lock.
            counts = space.write(lambda write: _save(space, partial, _records(write, advance)), dry_run=True)
    return ExportReport(path=str(target), episodes=counts[StoredEpisode], facts=counts[StoredFact])


def _from_snapshot(space: Space, path: Path, advance: Callable[[int], None]) -> Counter[type] | None:
    try:
        for _ in range(_SNAPSHOTS):
            with closing(Snapshot(space, BATCH)) as snapshot:
                if snapshot.take(advance):
                    return _save(space, path, snapshot.records())
    except sqlite3.OperationalError as error:
        raise InvalidInputError(
            f"Cannot keep the export's working copy: {error}. Set TMPDIR to a folder with more room."
        ) from error
    return None


def _records(write: Write, advance: Callable[[int], None]) -> Iterator[Record]:
    yield sections.settings(write)
    done = 0
    for section in SECTIONS.values():
        after: str | None = ""
        while after is not None:
            ids, after = section.page(write, after, BATCH)
            yield from section.read(write, ids).values() if ids else ()
            advance(done := done + len(ids))


def _save(space: Space, path: Path, records: Iterable[Record]) -> Counter[type]:
    """Inside a transaction, a bare OSError would be taken for a lost connection."""
    counts: Counter[type] = Counter()

    def counted() -> Iterator[Record]:
        for record in records:
            counts[type(record)] += 1
            yield record

    try:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(export_format.lines(space.name, space.now(), counted()))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write in {path.parent}: {error.strerror}. Choose another place."
        ) from error
    return counts
