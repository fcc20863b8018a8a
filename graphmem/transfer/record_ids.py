"""Ids that follow from a record's content, so that importing it again, from any file, adds nothing."""

import sqlite3
from dataclasses import replace

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import in_utc
from graphmem.writing.messages import Draft

PREFIX = "import-"


class RecordIds:
    """What it has seen is kept in a temporary database, so memory does not grow with the file."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE repeats (content TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID")
        self._seen.execute("CREATE TABLE given (id TEXT PRIMARY KEY, content TEXT, label TEXT) WITHOUT ROWID")

    def close(self) -> None:
        self._seen.close()

    def start_file(self) -> None:
        """A file's records have the same ids alone as among other files."""
        self._seen.execute("DELETE FROM repeats")

    def of_content(self, *parts: object) -> str:
        """The second "yes" of a chat is another message than the first."""
        content = digest(*parts)
        self._seen.execute(
            "INSERT INTO repeats VALUES (?, 1) ON CONFLICT (content) DO UPDATE SET times = times + 1",
            (content,),
        )
        (times,) = self._seen.execute("SELECT times FROM repeats WHERE content = ?", (content,)).fetchone()
        return f"{PREFIX}{digest(content, times)}"

    def identified(self, draft: Draft) -> Draft:
        """The draft with an id. One of its own must not belong to another record of the file too."""
        message = draft.message
        parts = (
            message.text,
            message.speaker,
            message.role,
            message.session,
            draft.dated and str(in_utc(message.at)),
        )
        if not draft.has_own_id:
            return replace(draft, message=message.model_copy(update={"id": self.of_content(*parts)}))
        self._seen.execute(
            "INSERT OR IGNORE INTO given VALUES (?, ?, ?)", (message.id, digest(*parts), draft.label)
        )
        content, label = self._seen.execute(
            "SELECT content, label FROM given WHERE id = ?", (message.id,)
        ).fetchone()
        if content != digest(*parts):
            raise InvalidInputError(f"Its id {message.id!r} belongs to another message, in {label}.")
        return draft
