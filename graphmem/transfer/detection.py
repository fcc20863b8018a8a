"""Telling a file's format from what it holds, and which files of a folder or a zip to read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Fields
from graphmem.transfer.files import Bundle, InputFile
from graphmem.transfer.formats import (
    claude_code,
    codex,
    discord,
    fact_table,
    messages,
    slack,
    telegram,
    whatsapp,
)
from graphmem.transfer.json_records import Rejection, json_records, sound_records
from graphmem.writing.chat import type_says_who, unwrapped

# The first format with one of these keys in a record.
_KEYS = {
    "chatgpt": ("mapping",),
    "claude": ("chat_messages",),
    "mem0": ("memory", "relationship"),
    "mcp-memory": ("entityType", "relationType", "observations"),
    "messages": (*messages.TEXT, "messages", "tool_calls", "parts"),
}
# These have keys of plain messages too, and so are tried first.
_LAYOUTS = {
    "slack": slack.is_record,
    "claude-code": claude_code.is_record,
    "codex": codex.is_record,
    "telegram": telegram.is_record,
    "discord": discord.is_record,
}
_EXPORT_KEYS = ("exported_at", "seq", "named_by", "counter")
_EXPORT_TYPES = ("header", "settings", "episode", "entity", "claim")
# Beside its chats, an app's export has settings and what people uploaded, which are nobody's notes.
_APPS = ("chatgpt", "claude", "whatsapp", *_LAYOUTS)
_RECORDS_TRIED, _RECORDS_CHECKED = 20, 200


@dataclass(slots=True)
class Survey:
    """The format of each file to read, the names of the `ignored` ones, and those that are `unreadable`."""

    formats: dict[InputFile, str] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    unreadable: list[Rejection] = field(default_factory=list)


def survey(bundles: list[Bundle], format: str | None) -> Survey:
    found = Survey()
    for bundle in bundles:
        if bundle.container:
            _choose(bundle, format, found)
        else:
            found.formats[bundle.files[0]] = format or detect(bundle.files[0])
    # A file may be named, and be in a named folder too.
    last = {file.source: file for file in found.formats}
    found.formats = {file: found.formats[file] for file in last.values()}
    return found


def _choose(bundle: Bundle, format: str | None, found: Survey) -> None:
    detected: dict[InputFile, str] = {}
    failures: dict[InputFile, str] = {}
    for file in bundle.files:
        try:
            detected[file] = detect(file)
        except InvalidInputError as error:
            failures[file] = str(error)
    wanted = {format} if format else set(detected.values()).intersection(_APPS)
    chosen = {file: kind for file, kind in detected.items() if kind in wanted or not wanted}
    if format and not chosen:
        chosen = dict.fromkeys(bundle.files, format)
    # One part of a numbered series that is broken must not pass for something else.
    series = {_unnumbered(file): kind for file, kind in chosen.items() if wanted}
    for file in bundle.files:
        if kind := chosen.get(file) or series.get(_unnumbered(file)):
            found.formats[file] = kind
        elif file in failures and not wanted:
            found.unreadable.append(Rejection(file.name, failures[file]))
        else:
            found.ignored.append(file.name)
    found.ignored += bundle.others


def _unnumbered(file: InputFile) -> str:
    return re.sub(r"\d+", "0", file.path.name)


def detect(file: InputFile) -> str:
    """By its content. A .md file is always notes, and a .json or .csv file never is, even if broken."""
    lines, suffix = file.head(), file.path.suffix.casefold()
    if suffix in (".md", ".markdown") or not lines:
        return "notes"
    if re.match(r'\[?\s*\{\s*"', "".join(lines[:3])):
        return _json_format(file)
    if whatsapp.is_chat(lines):
        return "whatsapp"
    if fact_table.find_header(lines) or suffix in (".csv", ".tsv"):
        return "csv"
    is_json = suffix in (".json", ".jsonl", ".ndjson") or lines[0].startswith("[[[")
    return _json_format(file) if is_json else "notes"


def _json_format(file: InputFile) -> str:
    cause = None
    for found in islice(json_records(file), _RECORDS_TRIED):
        if isinstance(found, Rejection):
            cause = cause or str(found)
            continue
        label, record = found
        if format := _format_of(record):
            if format == "messages":
                _require_plain(file)
            return format
        cause = cause or f"In {label}: No known format has the keys {', '.join(islice(record, 12))[:200]}."
    if cause is None:
        raise InvalidInputError(f"{file} holds no records.")
    raise InvalidInputError(
        f'Cannot tell what {file} holds. {cause} A message needs a "content" or a "text".'
    )


def _require_plain(file: InputFile) -> None:
    """Much JSON has a "text" or a "message", and would pass for the words of the user."""
    for record in islice(sound_records(file), _RECORDS_CHECKED):
        if doubt := messages.doubt(record):
            raise InvalidInputError(
                f'Cannot tell what {file} holds: it has texts, but {doubt}. Give each a "role", a '
                '"name" and an "at", or read it as it is with --format messages (format="messages").'
            )


def _format_of(record: Mapping[str, Any]) -> str | None:
    fields = Fields(unwrapped(record))
    if record.get("type") in _EXPORT_TYPES and fields.has(*_EXPORT_KEYS):
        return "graphmem"
    if app := next((format for format, is_record in _LAYOUTS.items() if is_record(record)), None):
        return app
    known = next((format for format, keys in _KEYS.items() if fields.has(*keys)), None)
    return known or ("messages" if type_says_who(record) else None)
