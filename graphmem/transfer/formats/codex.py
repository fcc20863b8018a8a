"""Codex's session files (rollouts): what the person typed, and what Codex wrote to them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from graphmem.core.identity import digest
from graphmem.transfer.entries import Entry, Final, Read, SourceFile, converted
from graphmem.transfer.formats.agent_sessions import NOT_TYPED, SUBAGENT, TOOL_USE, records, texts, typed
from graphmem.transfer.json_records import sound_records
from graphmem.writing.chat_content import kind_of, mapping

_KINDS = ("session_meta", "response_item", "event_msg", "turn_context")
_HEADER_KEYS = {"id", "timestamp", "instructions", "git"}
# An editor puts its open files above this line.
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_IMAGE_MARK = re.compile(r"</?image(?: [^<>]*)?>")


def is_record(record: Mapping[str, Any]) -> bool:
    return (kind_of(record) in _KINDS and "payload" in record) or _is_bare_header(record)


def _is_bare_header(record: Mapping[str, Any]) -> bool:
    """The earliest files have no envelope around their lines."""
    return {"id", "timestamp"} <= record.keys() <= _HEADER_KEYS


def read(source: SourceFile) -> Iterator[Read]:
    return converted(records(source.file), _Session(source).entries)


class _Session:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._header: Mapping[str, Any] = {}
        self._at: datetime | None = None
        self._repeats: Counter[str] = Counter()
        # The model's input has AGENTS.md and skills as a user's messages. Events have only what was typed.
        self._has_events = any(_prompt(each) is not None for each in sound_records(source.file))

    def entries(self, record: dict[str, Any]) -> Iterator[Entry]:
        self._at = self._source.time(record.get("timestamp"), "timestamp") or self._at
        item = mapping(record.get("payload", record), "Its payload")
        if kind_of(record) == "session_meta" or _is_bare_header(record):
            # A fork repeats the header of its parent after its own.
            self._header = self._header or item
        elif (prompt := _prompt(record)) is not None:
            yield self._said("user", [_typed(each) for each in texts(prompt)])
        elif kind_of(record) == "event_msg":
            return
        elif kind_of(item).endswith(("_call", "_output")):
            yield TOOL_USE
        elif kind_of(item) == "message" and item.get("role") == "assistant":
            yield self._said("assistant", texts(item.get("content")))
        elif kind_of(item) == "message" and item.get("role") == "user" and not self._has_events:
            yield self._said("user", [_typed(each) for each in texts(item.get("content"))])

    def _said(self, role: str, words: list[str]) -> Entry:
        header = self._header
        if isinstance(started_by := header.get("source"), Mapping) and "subagent" in started_by:
            return SUBAGENT
        if not (text := "\n".join(filter(None, words)).strip()):
            return NOT_TYPED
        session = header.get("id") or self._source.file.path.stem
        # A fork copies its parent's messages, with new times.
        key = digest(header.get("forked_from_id") or session, role, text)
        self._repeats[key] += 1
        git = header.get("git")
        where = {"project": header.get("cwd"), "branch": isinstance(git, Mapping) and git.get("branch")}
        return Final(
            content=text,
            speaker=role,
            at=self._at,
            session=session,
            id=f"codex:{key}:{self._repeats[key]}",
            metadata={name: value for name, value in where.items() if value},
        )


def _prompt(record: Mapping[str, Any]) -> object:
    """The content of the event with which a person's turn begins, in either of its forms."""
    event = record.get("payload")
    if kind_of(record) != "event_msg" or not isinstance(event, Mapping):
        return None
    if kind_of(event) == "item_completed" and isinstance(item := event.get("item"), Mapping):
        return item.get("content") if kind_of(item) == "UserMessage" else None
    return event.get("message") if kind_of(event) == "user_message" else None


def _typed(text: str) -> str:
    if text.startswith("# AGENTS.md instructions"):
        return ""
    return typed(_IMAGE_MARK.sub("", _REQUEST.split(text, maxsplit=1)[-1]))
