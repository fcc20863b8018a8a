"""One pass over the files of an import: each record as checked drafts and statements, with their ids."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graphmem.core.identity import digest, name_key
from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import in_utc
from graphmem.transfer.entries import Entry, Final, Import, LeftOut, Note, Read, SourceFile, Stated
from graphmem.transfer.files import InputFile
from graphmem.transfer.formats import (
    chatgpt,
    claude,
    claude_code,
    codex,
    discord,
    fact_table,
    mcp_memory,
    mem0,
    messages,
    notes,
    slack,
    telegram,
    whatsapp,
)
from graphmem.transfer.json_records import Rejection
from graphmem.transfer.note_files import NoteFiles
from graphmem.transfer.record_ids import RecordIds
from graphmem.writing.chat_content import kind_of
from graphmem.writing.facts import StatedFact, statement
from graphmem.writing.messages import Draft, drafts

Reader = Callable[[SourceFile], Iterator[Read]]

_READERS: dict[str, Reader] = {
    "messages": messages.read,
    "chatgpt": chatgpt.read,
    "claude": claude.read,
    "claude-code": claude_code.read,
    "codex": codex.read,
    "whatsapp": whatsapp.read,
    "telegram": telegram.read,
    "mcp-memory": mcp_memory.read,
    "csv": fact_table.read,
    "notes": notes.read,
}
# These look through all their files before they read one.
_SURVEYING: dict[str, Callable[[Import, Sequence[InputFile]], Reader]] = {
    "slack": slack.Workspace,
    "discord": discord.Channels,
    "mem0": mem0.Pages,
}
FORMATS = (*_READERS, *_SURVEYING)
_IDENTIFYING = ("subject", "predicate", "object", "scope", "valid_from", "valid_to", "replaces")


@dataclass(frozen=True, slots=True)
class Item:
    """`final`: its id follows from its words, so whatever is stored under that id is this very record."""

    record: Draft | StatedFact
    source: str
    final: bool = False
    dated: bool = False
    # Its id follows from its words alone, so the same words in another file have it too.
    by_content: bool = False

    @property
    def id(self) -> str:
        return self.record.message.id if isinstance(self.record, Draft) else self.record.claim_id


def file_tag(source: str) -> str:
    """A stated fact has no episode to record its file, so its claim carries this."""
    return digest(source)


def readers(whole: Import, formats: Mapping[InputFile, str]) -> dict[InputFile, Reader]:
    by_format = dict(_READERS)
    for format, make in _SURVEYING.items():
        if files := [file for file, each in formats.items() if each == format]:
            by_format[format] = make(whole, files)
    return {file: by_format[format] for file, format in formats.items()}


class ImportPass:
    def __init__(
        self, whole: Import, files: Mapping[InputFile, Reader], notes: NoteFiles, now: datetime
    ) -> None:
        self._whole, self._files, self._now = whole, files, now
        self.notes = notes
        self.left_out: Counter[str] = Counter()
        # The files that have a bad record.
        self.flawed: set[InputFile] = set()

    def __iter__(self) -> Iterator[Item | Rejection]:
        with closing(RecordIds()) as ids:
            for file, read in self._files.items():
                ids.start_file()
                for each in read(SourceFile(file, self._whole.day_first)):
                    for item in self._items(file, each, ids):
                        if isinstance(item, Rejection):
                            self.flawed.add(file)
                        yield item

    def _items(self, file: InputFile, read: Read, ids: RecordIds) -> Sequence[Item | Rejection]:
        label = read.label if isinstance(read, Rejection) else read[0]
        label = f"{label} of {file}" if len(self._files) > 1 else label
        if isinstance(read, Rejection):
            return [Rejection(label, read.cause)]
        try:
            return [item for entry in read[1] for item in self._checked(file, label, entry, ids)]
        except InvalidInputError as error:
            return [Rejection(label, str(error).removeprefix("In message 0: "))]

    def _checked(self, file: InputFile, label: str, entry: Entry, ids: RecordIds) -> Iterator[Item]:
        if isinstance(entry, LeftOut):
            self.left_out[entry] += 1
        elif isinstance(entry, Stated):
            (stated,) = statement(
                self._now, label, **self._about_me(entry), id=ids.of_content(*_identity(entry))
            )
            dated = bool(entry.get("valid_from") or entry.get("valid_to"))
            yield Item(stated.restated(marks=(file_tag(file.source),)), file.source, True, dated, True)
        else:
            told = entry.get("facts") and [self._about_me(each) for each in entry["facts"]]
            arguments: dict[str, Any] = {**entry, "facts": told}
            said = drafts(self._now, label, **arguments)
            if said.skipped:
                self.left_out[kind_of(entry["content"][0]) or "message with no text"] += 1
            for draft in said:
                draft = replace(draft, label=label, source=file.source)
                final = isinstance(entry, Final) or not draft.has_own_id
                by_content = not (isinstance(entry, Final | Note) or draft.has_own_id)
                draft = self._as_mine(self._identified(file, entry, draft, ids))
                yield Item(draft, file.source, final, draft.dated or bool(entry.get("at")), by_content)

    def _identified(self, file: InputFile, entry: Entry, draft: Draft, ids: RecordIds) -> Draft:
        if not isinstance(entry, Note):
            return draft if isinstance(entry, Final) else ids.identified(draft)
        former = ids.of_content(entry.written, "user", "user", notes.SESSION, False)
        return self.notes.identified(draft, file.source, entry["at"], former)

    def _as_mine(self, draft: Draft) -> Draft:
        message = draft.message
        speaker = self._named(message.speaker) if message.role == "user" else message.speaker
        topic = None if self._named(message.topic) == "user" else message.topic
        return replace(draft, message=message.model_copy(update={"speaker": speaker, "topic": topic}))

    def _about_me(self, fact: Mapping[str, Any]) -> dict[str, Any]:
        return {**fact, "subject": self._named(fact["subject"]), "object": self._named(fact["object"])}

    def _named(self, name: Any) -> Any:
        me = self._whole.me
        return "user" if me and isinstance(name, str) and name_key(name) == name_key(me) else name


def _identity(entry: Stated) -> Iterator[list[str]]:
    """A table that was saved again may spell its names in another letter case or Unicode form."""
    for value in map(entry.get, _IDENTIFYING):
        written = str(in_utc(value) if isinstance(value, datetime) else value)
        yield unicodedata.normalize("NFKC", written).casefold().split()
