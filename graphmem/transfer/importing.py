"""Importing files: every record is checked first, and then they are added in batches."""

from collections.abc import Sequence
from functools import partial

from graphmem import inputs, limits
from graphmem.core.results import AddResult, Progress
from graphmem.errors import ConflictError, GraphMemError, InvalidInputError
from graphmem.ledger.log import find_claims
from graphmem.store import erased_ids, memories
from graphmem.store.space import Space, View
from graphmem.transfer import export_format, note_files, reading
from graphmem.transfer.batching import batches
from graphmem.transfer.detection import Survey, survey
from graphmem.transfer.entries import Import
from graphmem.transfer.files import Bundle, Paths, bundles
from graphmem.transfer.json_records import Rejection
from graphmem.transfer.note_files import NoteFiles
from graphmem.transfer.preview import Overview
from graphmem.transfer.reading import ImportPass, Item
from graphmem.transfer.repeats import Repeats
from graphmem.transfer.reports import ImportReport
from graphmem.transfer.restoring import restore
from graphmem.writing.episodes import add_episodes, draft_weight
from graphmem.writing.facts import StatedFact, add_statements
from graphmem.writing.messages import Draft

FORMATS = (export_format.NAME, *reading.FORMATS)
_FACTS_PER_BATCH = 500
_SHOWN = 20


def import_file(
    space: Space,
    path: Paths,
    format: str | None = None,
    *,
    source: str | None = None,
    me: str | None = None,
    day_first: bool | None = None,
    skip_bad: bool = False,
    dry_run: bool = False,
    progress: Progress = lambda done, total: None,
) -> ImportReport:
    """With a bad record nothing is imported, unless `skip_bad` asks for the rest."""
    inputs.choice(day_first, "day_first", (True, False, None))
    me = inputs.optional_text(me, "me", limits.ID_CHARACTERS)
    with bundles(path, source) as named:
        found = survey(named, None if format is None else inputs.choice(format, "format", FORMATS))
        if export_format.NAME not in found.formats.values():
            whole = Import([file for bundle in named for file in bundle.files], day_first, me)
            return _Importer(space, whole, named, found, skip_bad, dry_run, on_disk=not source).run(progress)
        if len(found.formats) > 1:
            export = next(file for file, each in found.formats.items() if each == export_format.NAME)
            raise InvalidInputError(f"{export} is an export of a whole namespace. Import it on its own.")
        return restore(space, next(iter(found.formats)), progress, dry_run=dry_run)


class _Importer:
    def __init__(
        self,
        space: Space,
        whole: Import,
        named: Sequence[Bundle],
        found: Survey,
        skip_bad: bool,
        dry_run: bool,
        *,
        on_disk: bool,
    ) -> None:
        self._space, self._whole, self._named, self._found = space, whole, named, found
        self._skip_bad, self._dry_run, self._on_disk = skip_bad, dry_run, on_disk
        self._repeats = Repeats(on_disk=on_disk)
        self._name = named[0].name if len(named) == 1 else f"{named[0].name} or another of the files"
        self._format = ", ".join(dict.fromkeys(found.formats.values()))
        self._episodes = self._facts = self._skipped = self._renamed = self._erased = 0
        self._rejected: list[str] = []
        self._from_writes: list[str] = []

    def run(self, progress: Progress) -> ImportReport:
        space, formats = self._space, self._found.formats
        view = space.view()
        notes = note_files.stored_notes(view) if "notes" in formats.values() else {}
        self._require_content({source for note in notes.values() for source in note.sources})
        read = partial(ImportPass, self._whole, reading.readers(self._whole, formats), now=view.now)
        checked = read(NoteFiles(notes, on_disk=self._on_disk))
        overview = self._check(checked)
        self._require_me(overview)
        changes = self._note_changes(checked)
        self._add_all(read(NoteFiles(notes, on_disk=self._on_disk)), overview.records, progress)
        return ImportReport(
            format=self._format,
            episodes=self._episodes,
            facts=self._facts,
            skipped=self._skipped + self._erased,
            rejected=self._rejected,
            withdrawn=sum(not sources for sources in changes.values()),
            ended=0 if self._dry_run else note_files.apply(space, changes),
            left_out=checked.left_out,
            ignored_files=self._found.ignored,
            speakers=dict(overview.speakers.most_common()),
            first_at=overview.first_at,
            last_at=overview.last_at,
            sample_facts=overview.sample_facts(view) if self._dry_run else [],
            warnings=self._warnings(),
            dry_run=self._dry_run,
        )

    def _require_content(self, sources_of_notes: set[str]) -> None:
        """An empty file is a mistake, unless it once had notes."""
        for bundle in self._named:
            if not (bundle.container or bundle.source in sources_of_notes or bundle.files[0].head()):
                raise InvalidInputError(f"{bundle.name} is empty.")

    def _check(self, items: ImportPass) -> Overview:
        overview, bad = Overview(), len(self._found.unreadable)
        self._rejected += map(str, self._found.unreadable)
        for item in items:
            if not isinstance(item, Rejection):
                overview.add(item)
                self._repeats.survey(item)
                continue
            bad += 1
            if self._skip_bad or bad <= _SHOWN:
                self._rejected.append(str(item))
        if bad and not self._skip_bad:
            more = [f"... and {bad - _SHOWN:,} more."] if bad > _SHOWN else []
            headline = (
                f"Nothing was imported, since {self._name} (read as {self._format or 'no known format'}) has "
                "bad records. Mend them, or import the rest with --skip-bad (skip_bad=True)."
            )
            raise InvalidInputError("\n  ".join([headline, *self._rejected[:_SHOWN], *more]))
        return overview

    def _require_me(self, overview: Overview) -> None:
        if self._whole.me and overview.people and "user" not in overview.people:
            names = [name for name, _ in overview.speakers.most_common() if name in overview.people]
            raise InvalidInputError(
                f"Nothing was imported, since nobody called {self._whole.me!r} speaks in {self._name}. "
                f"Its speakers are {', '.join(names[:_SHOWN])}."
            )

    def _warnings(self) -> list[str]:
        warnings = [*self._whole.warnings, *self._from_writes]
        if self._erased:
            warnings.append(f"{self._erased:,} of the records were erased before, and are skipped.")
        if self._renamed:
            warnings.append(
                f"{self._renamed:,} of the messages were imported before under another speaker, and stay so. "
                "To change that, import into an empty namespace."
            )
        return warnings

    def _note_changes(self, checked: ImportPass) -> dict[str, list[str]]:
        """No note is withdrawn from a file that could not be read whole."""
        formats = self._found.formats
        whole = {
            file.source for file, each in formats.items() if each == "notes" and file not in checked.flawed
        }
        is_sound = not (checked.flawed or self._found.unreadable)
        present = {file.source for file in self._whole.beside}
        folders = [f"{bundle.source}/" for bundle in self._named if bundle.container and is_sound]
        return checked.notes.changes(whole, folders, present)

    def _add_all(self, read: ImportPass, total: int, progress: Progress) -> None:
        done = 0
        for batch in batches((each for each in read if not isinstance(each, Rejection)), _weight):
            try:
                view = self._space.view()
                items = self._not_erased(view, self._repeats.told_apart(view, self._not_erased(view, batch)))
                self._add_statements([each.record for each in items if isinstance(each.record, StatedFact)])
                self._add_drafts(items)
            except GraphMemError as error:
                raise type(error)(
                    f"{error} The import of {self._name} stopped after {done:,} of {total:,} records. "
                    "Running it again adds none of them twice."
                ) from error.__cause__
            done += len(batch)
            progress(done, total)

    def _not_erased(self, view: View, items: Sequence[Item]) -> list[Item]:
        erased = erased_ids.among(view, (each.id for each in items))
        left = [each for each in items if each.id not in erased]
        self._erased += len(items) - len(left)
        return left

    def _add_statements(self, statements: Sequence[StatedFact]) -> None:
        found = (
            find_claims(self._space.view(), ids=(each.claim_id for each in statements)) if statements else []
        )
        stored = {claim.id for claim in found}
        if fresh := [each for each in statements if each.claim_id not in stored]:
            if self._dry_run:
                self._facts += len(fresh)
            else:
                self._count(add_statements(self._space, fresh))
        self._skipped += len(statements) - len(fresh)

    def _count(self, result: AddResult) -> None:
        self._facts += len(result.added)
        self._from_writes += result.warnings

    def _add_drafts(self, batch: Sequence[Item]) -> None:
        """A stored episode with the file's own id is sent too, so that other content is noticed."""
        said = [(each.record, each.final) for each in batch if isinstance(each.record, Draft)]
        if not said:
            return
        ids = [draft.message.id for draft, _ in said]
        stored = {each.id: each for each in memories.read_episodes(self._space.view(), ids)}
        sent: list[Draft] = []
        seen: set[str] = set()
        for draft, final in said:
            id = draft.message.id
            known = stored.get(id)
            if final and (id in seen or (known and not known.unread)):
                self._skipped += 1
                self._renamed += bool(known and known.speaker != draft.message.speaker and not known.blanked)
            else:
                sent.append(draft)
            seen.add(id)
        self._send(sent, set(stored))

    def _send(self, said: Sequence[Draft], stored: set[str]) -> None:
        try:
            if not self._dry_run:
                self._count(add_episodes(self._space, said, go_on=True))
        except ConflictError as error:
            if not self._skip_bad:
                raise
            if len(said) == 1:
                self._rejected.append(str(error))
            else:
                self._send(said[: len(said) // 2], stored)
                self._send(said[len(said) // 2 :], stored)
        else:
            fresh = {draft.message.id for draft in said} - stored
            stored |= fresh
            self._episodes += len(fresh)
            self._skipped += len(said) - len(fresh)


def _weight(item: Item) -> float:
    return draft_weight(item.record) if isinstance(item.record, Draft) else 1 / _FACTS_PER_BATCH
