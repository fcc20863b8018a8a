"""Importing a file: every record is checked first, and then they are added in batches."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from os import PathLike

from graphmem import inputs
from graphmem.core.results import Progress
from graphmem.errors import ConflictError, GraphMemError, InvalidInputError
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.transfer import export_format
from graphmem.transfer.batching import batches
from graphmem.transfer.detection import detect
from graphmem.transfer.entries import Entry, Read, Said, SourceFile
from graphmem.transfer.files import Rejection, file_path, head
from graphmem.transfer.formats import chatgpt, fact_table, mcp_memory, mem0, messages, notes
from graphmem.transfer.record_ids import RecordIds
from graphmem.transfer.reports import ImportReport
from graphmem.transfer.restoring import restore
from graphmem.writing.episodes import add_episodes, draft_weight
from graphmem.writing.facts import StatedFact, add_statements, statement
from graphmem.writing.messages import Draft, drafts

Reader = Callable[[SourceFile], Iterator[Read]]
Item = Draft | StatedFact

READERS: dict[str, Reader] = {
    "messages": messages.read,
    "chatgpt": chatgpt.read,
    "mem0": mem0.read,
    "mcp-memory": mcp_memory.read,
    "csv": fact_table.read,
    "notes": notes.read,
}
FORMATS = (export_format.NAME, *READERS)
_FACTS_PER_BATCH = 500
_REJECTIONS_SHOWN = 20
_IDENTIFYING = ("subject", "predicate", "object", "scope", "valid_from", "valid_to", "replaces")


def import_file(
    space: Space,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    day_first: bool | None = None,
    skip_bad: bool = False,
    progress: Progress = lambda done, total: None,
) -> ImportReport:
    """With a bad record nothing is imported, unless `skip_bad` asks for the rest."""
    source = SourceFile(file_path(path), inputs.choice(day_first, "day_first", (True, False, None)))
    if not head(source.path):
        raise InvalidInputError(f"{source.path} is empty.")
    format = detect(source.path) if format is None else inputs.choice(format, "format", FORMATS)
    if format == export_format.NAME:
        return restore(space, source.path, progress)
    return _Import(space, source, format, skip_bad).run(progress)


@dataclass(slots=True)
class _Import:
    space: Space
    source: SourceFile
    format: str
    skip_bad: bool
    episodes: int = 0
    facts: int = 0
    skipped: int = 0
    rejected: list[str] = field(default_factory=list)

    def run(self, progress: Progress) -> ImportReport:
        now = self.space.now()
        total, done = self._check(now), 0
        for batch in batches((each for each in self._items(now) if not isinstance(each, Rejection)), _weight):
            try:
                self._add(batch)
            except GraphMemError as error:
                raise type(error)(
                    f"{error} The import of {self.source.path} stopped after {done:,} of {total:,} records. "
                    "Running it again adds none of them twice."
                ) from error.__cause__
            done += len(batch)
            progress(done, total)
        return ImportReport(
            format=self.format,
            episodes=self.episodes,
            facts=self.facts,
            skipped=self.skipped,
            rejected=self.rejected,
        )

    def _check(self, now: datetime) -> int:
        """Returns the number of good records."""
        good = bad = 0
        for item in self._items(now):
            if not isinstance(item, Rejection):
                good += 1
                continue
            bad += 1
            if self.skip_bad or bad <= _REJECTIONS_SHOWN:
                self.rejected.append(str(item))
        if bad and not self.skip_bad:
            more = [f"... and {bad - _REJECTIONS_SHOWN:,} more."] if bad > _REJECTIONS_SHOWN else []
            headline = (
                f"Nothing was imported, since {self.source.path} (read as {self.format}) has bad records. "
                "Mend them, or import the rest with --skip-bad (skip_bad=True)."
            )
            raise InvalidInputError("\n  ".join([headline, *self.rejected, *more]))
        return good

    def _items(self, now: datetime) -> Iterator[Item | Rejection]:
        with closing(RecordIds()) as ids:
            for read in READERS[self.format](self.source):
                if isinstance(read, Rejection):
                    yield read
                    continue
                label, entries = read
                try:
                    yield from [item for entry in entries for item in _checked(now, label, entry, ids)]
                except InvalidInputError as error:
                    yield Rejection(label, str(error).removeprefix("In message 0: "))

    def _add(self, batch: Sequence[Item]) -> None:
        self._add_statements([each for each in batch if isinstance(each, StatedFact)])
        self._add_drafts([each for each in batch if isinstance(each, Draft)])

    def _add_statements(self, statements: Sequence[StatedFact]) -> None:
        if not statements:
            return
        found = find_claims(self.space.view(), ids=(each.logged[-1].id for each in statements))
        stored = {claim.id for claim in found}
        if fresh := [each for each in statements if each.logged[-1].id not in stored]:
            self.facts += len(add_statements(self.space, fresh).added)
        self.skipped += len(statements) - len(fresh)

    def _add_drafts(self, said: Sequence[Draft]) -> None:
        """Stored episodes are sent too, so that an id with other content is noticed."""
        if not said:
            return
        ids = {draft.message.id for draft in said}
        fresh = len(ids) - len(memories.read_episodes(self.space.view(), ids))
        try:
            self.facts += len(add_episodes(self.space, said).added)
        except ConflictError as error:
            if not self.skip_bad:
                raise
            if len(said) == 1:
                self.rejected.append(str(error))
            else:
                self._add_drafts(said[: len(said) // 2])
                self._add_drafts(said[len(said) // 2 :])
        else:
            self.episodes += fresh
            self.skipped += len(said) - fresh


def _checked(now: datetime, label: str, entry: Entry, ids: RecordIds) -> Sequence[Item]:
    if isinstance(entry, Said):
        return [ids.identified(replace(draft, label=label)) for draft in drafts(now, label, **entry)]
    # A table that was saved again may spell its names in another letter case or Unicode form.
    said = (unicodedata.normalize("NFKC", str(entry.get(name))).casefold().split() for name in _IDENTIFYING)
    return statement(now, label, **entry, id=ids.of_content(*said))


def _weight(item: Item) -> float:
    return draft_weight(item) if isinstance(item, Draft) else 1 / _FACTS_PER_BATCH
