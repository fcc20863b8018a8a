"""Writing a namespace to a file, a page at a time."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from graphmem.assets.files import written_whole
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.results import Progress
from graphmem.errors import ConflictError, InvalidInputError
from graphmem.ledger.entities import Entity
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.store.views import Write
from graphmem.transfer import export_format
from graphmem.transfer.export_format import Mentions, Record, StoredSettings
from graphmem.transfer.files import file_path
from graphmem.transfer.reports import ExportReport


def export_file(space: Space, path: str | PathLike[str], progress: Progress | None = None) -> ExportReport:
    """It holds the namespace's lock, so the file is one consistent state, and writers wait."""
    target = file_path(path)
    with written_whole(target) as partial:
        counts = space.write(lambda write: _dump(write, partial, progress), dry_run=True)
    return ExportReport(path=str(target), episodes=counts[StoredEpisode], facts=counts[StoredFact])


def _dump(write: Write, path: Path, progress: Progress | None) -> Counter[type]:
    if write.header.importing:
        raise ConflictError(
            f"The import of an export into {write.space.name!r} is unfinished, so this one would be "
            "incomplete. Run that import again first."
        )
    stored = write.run("store/count_memories", now=write.now)[0]
    total = stored["episodes"]["total"] + stored["entities"] + stored["claims"] + stored["facts"]["total"]
    counts: Counter[type] = Counter()

    def counted() -> Iterator[Record]:
        for record in _records(write):
            yield record
            if not isinstance(record, StoredSettings | Mentions):
                counts[type(record)] += 1
                if progress:
                    progress(counts.total(), total)

    _save(path, export_format.lines(write.space.name, write.now, counted()))
    return counts


def _save(path: Path, lines: Iterator[str]) -> None:
    """Inside a transaction, a bare OSError would be taken for a lost connection."""
    try:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(lines)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write in {path.parent}: {error.strerror}. Choose another place."
        ) from error


def _records(write: Write) -> Iterator[Record]:
    header = write.header
    yield StoredSettings(
        json.loads(header.schema or "{}"),
        json.loads(header.policy or "{}"),
        header.goals or [],
        write.counter,
    )
    for episodes in memories.all_episodes(write):
        yield from episodes
    for rows in write.pages("store/list_entities"):
        yield from (Entity(**row["entity"]) for row in rows)
    for rows in write.pages("store/list_claims", predicates=None, tags=None):
        yield from find_claims(write, ids=(row["id"] for row in rows))
    for rows in write.pages("transfer/list_mentions"):
        yield from (Mentions(row["id"], row["entities"]) for row in rows if row["entities"])
    for facts in memories.all_facts(write):
        yield from facts
