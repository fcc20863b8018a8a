"""Importing graphmem's own export: the records as they were, with new vectors and edges."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import TypeVar

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.results import Progress
from graphmem.core.settings import Policy, Rules, Schema
from graphmem.errors import ConflictError
from graphmem.ledger.entities import Entity
from graphmem.ledger.log import create_claims, find_claims
from graphmem.ledger.migration import upgrade_namespace
from graphmem.store import erased_ids, memories
from graphmem.store.header import namespace_properties
from graphmem.store.passages import passages
from graphmem.store.relevance import goal_properties
from graphmem.store.space import Space, View, Write
from graphmem.store.vectors import Vectors
from graphmem.transfer.batching import batches
from graphmem.transfer.export_format import NAME, VERSION, Erased, Export, Mentions, Record
from graphmem.transfer.files import InputFile
from graphmem.transfer.preview import SAMPLE_FACTS, Overview
from graphmem.transfer.reports import ImportReport
from graphmem.transfer.screening import secret_warnings

T = TypeVar("T")
# The order of a checkpoint's counts.
_COUNTED: Sequence[Sequence[type]] = (
    [StoredEpisode],
    [Entity],
    [LoggedClaim],
    [StoredFact],
    [Mentions, Erased],
)
_NO_CHECKPOINT = dict.fromkeys(("importing", "import_counts", "import_writes"))


def restore(space: Space, file: InputFile, progress: Progress, *, dry_run: bool = False) -> ImportReport:
    restoration = _Restoration(space, Export(file))
    return restoration.preview() if dry_run else restoration.run(progress)


class _Restoration:
    """Each batch commits together with a checkpoint on the namespace, from which a later run goes on."""

    def __init__(self, space: Space, export: Export) -> None:
        self._space, self._export = space, export
        self._rules = Rules(Schema(**export.settings.schema), Policy(**export.settings.policy))

    def run(self, progress: Progress) -> ImportReport:
        space, export = self._space, self._export
        space.view().require_model()
        self._require_none_erased(space.view())
        goals = goal_properties(space.runtime.encoder, export.settings.goals)
        done = space.write(partial(self._begin, goals))
        if done is None:
            self._require_present(space.view())
            self._upgrade()
            return ImportReport(format=NAME, skipped=export.size)
        space.follow_stored_settings()
        added: Counter[type] = Counter()
        for batch in batches(islice(export.records(), done, None), _weight):
            vectors = Vectors(space.runtime.encoder)
            vectors.prepare(text for record in batch for text in _texts(record, space))
            added += space.write(partial(self._store, done, batch), vectors=vectors)
            done += len(batch)
            progress(done, export.size)
        space.write(self._finish)
        self._upgrade()
        return ImportReport(
            format=NAME,
            episodes=added[StoredEpisode],
            facts=added[StoredFact],
            skipped=export.size - added.total(),
            warnings=secret_warnings(export, self._rules.policy),
        )

    def preview(self) -> ImportReport:
        view, export = self._space.view(), self._export
        self._require_none_erased(view)
        episodes, _, claims, _ = _stored_counts(view)
        if (episodes or claims) and view.header.importing != export.checksum:
            self._require_present(view)
            return ImportReport(format=NAME, skipped=export.size, dry_run=True)
        overview, facts, sample = Overview(), 0, []
        for record in export.records():
            if isinstance(record, StoredEpisode):
                overview.speakers[record.speaker] += 1
                overview.saw(record.at)
            elif isinstance(record, StoredFact):
                facts += 1
                sample += [record.text] * (facts <= SAMPLE_FACTS)
        return ImportReport(
            format=NAME,
            episodes=overview.speakers.total(),
            facts=facts,
            speakers=dict(overview.speakers.most_common()),
            first_at=overview.first_at,
            last_at=overview.last_at,
            sample_facts=sample,
            warnings=secret_warnings(export, self._rules.policy),
            dry_run=True,
        )

    def _upgrade(self) -> None:
        if self._export.version < VERSION:
            upgrade_namespace(self._space)

    def _require_none_erased(self, view: View) -> None:
        """An export is restored whole, so what was erased since cannot be left out of it."""
        if not view.page("store/list_erased", "", 1)[0]:
            return
        ids = (each.id for each in self._export.records() if isinstance(each, StoredEpisode | LoggedClaim))
        if any(erased_ids.among(view, part) for part in batches(ids, lambda _: 1 / 2000)):
            raise ConflictError(
                f"{self._export.path} has memories that were erased from {view.space.name!r}. Nothing was "
                "imported. To bring them back, use a new namespace, or erase all of this one first."
            )

    def _begin(self, goals: dict[str, object], write: Write) -> int | None:
        """How many records are stored already, or None if the namespace has memories of its own."""
        episodes, _, claims, _ = _stored_counts(write)
        if episodes or claims:
            if write.header.importing != self._export.checksum:
                return None
            return sum(self._checkpoint(write))
        # What is left when an unfinished import was erased.
        for rows in write.pages("store/list_entities"):
            write.each("store/delete_entities", ids=[row["id"] for row in rows])
        write.counter = max(write.counter, self._export.settings.counter)
        write.run("store/save_namespace", properties=namespace_properties(self._rules) | goals)
        self._save_checkpoint(write, [0] * len(_COUNTED))
        return 0

    def _store(self, start: int, batch: Sequence[Record], write: Write) -> Counter[type]:
        counts = self._checkpoint(write)
        # Another process that imports the same file may be ahead.
        fresh = batch[max(0, sum(counts) - start) :]
        _create(write, fresh)
        added: Counter[type] = Counter(map(type, fresh))
        self._save_checkpoint(
            write,
            [
                count + sum(added[kind] for kind in kinds)
                for count, kinds in zip(counts, _COUNTED, strict=True)
            ],
        )
        return added

    def _finish(self, write: Write) -> None:
        write.run("store/save_namespace", properties=_NO_CHECKPOINT)
        write.drop_if_empty()

    def _checkpoint(self, write: Write) -> list[int]:
        """Other writes since the last batch are harmless as long as they added and erased nothing."""
        saved = write.run("transfer/read_checkpoint")[0]
        if saved["checksum"] != self._export.checksum:
            raise ConflictError(
                f"Another process has finished, replaced or erased the import into {write.space.name!r}. "
                "Run this one again."
            )
        counts: list[int] = saved["counts"]
        undisturbed = write.header.writes == saved["writes"] + 1
        if not (
            undisturbed or (_stored_counts(write) == counts[:4] and write.rules.schema == self._rules.schema)
        ):
            raise ConflictError(
                f"The namespace {write.space.name!r} was changed while the import of {self._export.path} was "
                "unfinished, so it cannot go on. Import into a new namespace, or erase this one first."
            )
        return counts

    def _save_checkpoint(self, write: Write, counts: list[int]) -> None:
        values = (self._export.checksum, counts, write.header.writes)
        write.run("store/save_namespace", properties=dict(zip(_NO_CHECKPOINT, values, strict=True)))

    def _require_present(self, view: View) -> None:
        """Two logs cannot be merged without renumbering one, which would change what was true."""
        for batch in batches(self._export.records(), _weight):
            episodes = {each.id: each.message for each in _of(StoredEpisode, batch)}
            claims = {each.id: each.statement() for each in _of(LoggedClaim, batch)}
            if episodes != {each.id: each.message for each in memories.read_episodes(view, episodes)} or (
                claims != {each.id: each.statement() for each in find_claims(view, ids=claims)}
            ):
                break
        else:
            return
        raise ConflictError(
            f"The namespace {view.space.name!r} has other memories than {self._export.path}, and an export "
            "goes only into an empty namespace. Nothing was imported. Use a new one, or erase this one first."
        )


def _stored_counts(view: View) -> list[int]:
    row = view.run("store/count_memories", now=view.now)[0]
    return [row["episodes"]["total"], row["entities"], row["claims"], row["facts"]["total"]]


def _create(write: Write, records: Sequence[Record]) -> None:
    _create_episodes(write, _of(StoredEpisode, records))
    write.each("store/save_entities", entities=[asdict(entity) for entity in _of(Entity, records)])
    create_claims(write, _of(LoggedClaim, records))
    write.each("store/create_mentions", mentions=[asdict(each) for each in _of(Mentions, records)])
    memories.create_facts(write, _of(StoredFact, records))
    write.each("store/create_erased", digests=[each.id for each in _of(Erased, records)])


def _create_episodes(write: Write, episodes: Sequence[StoredEpisode]) -> None:
    memories.create_episodes(write, episodes)
    # Writers that overlapped leave the file's order a little apart from the sessions' own.
    followers = [row["id"] for row in write.each("transfer/list_followers", ids=[e.id for e in episodes])]
    write.each("store/unlink_episodes", ids=followers)
    write.each("store/link_episodes", ids=followers)
    if any(episode.sources for episode in episodes):
        write.run("store/save_namespace", properties={"has_insights": True})


def _of(kind: type[T], records: Iterable[Record]) -> list[T]:
    return [record for record in records if isinstance(record, kind)]


def _texts(record: Record, space: Space) -> list[str]:
    if isinstance(record, StoredEpisode):
        return passages(record.speaker, record.titled_text, space.runtime.encoder.reads_whole)
    return [record.text] if isinstance(record, StoredFact) else []


def _weight(record: Record) -> float:
    """A batch is 256 vectors, or 1,000 records that need none."""
    if isinstance(record, StoredEpisode):
        return len(passages(record.speaker, record.titled_text)) / 256
    return 1 / 256 if isinstance(record, StoredFact) else 1 / 1000
