"""Reading a file's JSON objects one at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TextIO

import ijson

from graphmem import limits
from graphmem.errors import InvalidInputError
from graphmem.transfer.files import InputFile

# The C parser turns a lone surrogate into "?", and refuses an integer of more than 64 bits.
_PARSER = ijson.get_backend("python")
# The keys under which other programs wrap their lists of records.
_WRAPPERS = ("results", "memories", "conversations", "entities", "relations")
# An object with one of these is itself a record, whatever lists it has.
_RECORD_KEYS = ("role", "content", "text", "messages", "memory", "mapping", "type", "observations")
_DEEPER = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

# How many lists and objects enclose it, its kind, and its value.
Event = tuple[int, str, Any]


@dataclass(frozen=True, slots=True)
class Rejection:
    """A bad record. `label` is its line or position."""

    label: str
    cause: str

    def __str__(self) -> str:
        return f"In {self.label}: {self.cause}"


Found = tuple[str, dict[str, Any]] | Rejection


@dataclass(slots=True)
class Envelope:
    """An object that only wraps records: the keys of its `lists`, and its plain `values`."""

    lists: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)


def json_lines(file: InputFile) -> Iterator[Found]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            yield _line(f"line {number}", line)


def json_records(file: InputFile) -> Iterator[Found]:
    """The objects of JSON Lines, of a list, of a list under a known key, or of a file that is one object."""
    lines = file.head()
    if lines and lines[0].startswith("["):
        yield from _items(file, 1)
    elif lists := envelope(file).lists:
        for key in (key for key in _WRAPPERS if key in lists):
            yield from _items(file, 2, key)
    elif lines and lines[0].startswith("{") and re.match(r'"[^"]*"\s*:', "".join(lines[1:2])):
        yield from _items(file, 0)
    else:
        yield from json_lines(file)


def sound_records(file: InputFile) -> Iterator[dict[str, Any]]:
    """For a first look through a file. The reading proper reports the bad ones."""
    return (found[1] for found in json_records(file) if not isinstance(found, Rejection))


def envelope(file: InputFile) -> Envelope:
    """What is wrong with the file is left for the reading proper, which knows the position."""
    found, key = Envelope(), ""
    with file.opened() as text, suppress(ijson.JSONError, _TooDeepError):
        for depth, event, value in _events(file, text, 2):
            if depth == 0 and event != "start_map":
                break
            if depth != 1:
                continue
            if event == "map_key":
                key = value
                if key in _RECORD_KEYS:
                    return Envelope()
            elif event == "start_array" and key in _WRAPPERS:
                found.lists.append(key)
            elif event not in _DEEPER:
                found.values[key] = value
    return found


def _line(label: str, line: str) -> Found:
    try:
        return as_record(label, json.loads(line))
    except json.JSONDecodeError as error:
        return Rejection(label, f"It is not JSON: {error.msg} (column {error.pos + 1}).")
    except (ValueError, RecursionError):
        return Rejection(label, "Its JSON is nested too deeply, or has a number that is too long.")


def as_record(label: str, value: object) -> Found:
    if isinstance(value, dict):
        return label, value
    return Rejection(label, f"It must be a JSON object, not {type(value).__name__}.")


def _items(file: InputFile, depth: int, key: str | None = None) -> Iterator[Found]:
    noun, number = f"{key!r}, record" if key else "record", 0
    with file.opened() as text:
        try:
            for number, value in enumerate(_values(_events(file, text, depth), depth, key), 1):
                yield as_record(f"{noun} {number}", value)
        except ijson.JSONError as error:
            place = f"after {noun} {number}" if number else "before its first record ends"
            cause = " ".join(str(error).split())[:200]
            raise InvalidInputError(f"{file} stops being JSON {place}: {cause}") from None
        except _TooDeepError:
            raise InvalidInputError(
                f"In {noun} {number + 1} of {file}: It is nested deeper than the limit of "
                f"{limits.RECORD_DEPTH}."
            ) from None


def _values(events: Iterator[Event], wanted: int, key: str | None) -> Iterator[object]:
    """The values at one depth, and if there is a `key`, only those under it in the outermost object."""
    builder, under = ijson.ObjectBuilder(), None
    for depth, event, value in events:
        if key and depth == 1 and event == "map_key":
            under = value
        elif depth >= wanted and under == key:
            builder.event(event, value)
            if depth == wanted and not event.startswith(("start", "map_key")):
                yield builder.value
                builder = ijson.ObjectBuilder()


class _TooDeepError(Exception):
    pass


def _events(file: InputFile, text: TextIO, record_depth: int) -> Iterator[Event]:
    """ijson's own paths grow with the depth, so that a deep file would take the square of its size."""
    feed, depth = _Feed(file, text), 0
    try:
        for event, value in _PARSER.basic_parse(feed, use_float=True, multiple_values=True):
            step = _DEEPER.get(event, 0)
            outside, depth = min(depth, depth + step), depth + step
            if depth > limits.RECORD_DEPTH:
                raise _TooDeepError
            if step < 0 and depth <= record_depth:
                feed.since_record = 0
            yield outside, event, value
    except json.JSONDecodeError as error:
        # A bad escape in a string.
        raise ijson.JSONError(error.msg) from None


@dataclass(slots=True)
class _Feed:
    """ijson takes bytes, with no byte-order mark."""

    file: InputFile
    text: TextIO
    since_record: int = 0

    def read(self, size: int) -> bytes:
        # ijson scans an unfinished string again after each read, so reads grow with the record.
        chunk = self.text.read(size and max(size, self.since_record // 8))
        self.since_record += len(chunk)
        if self.since_record > limits.RECORD_CHARACTERS:
            raise self.file.too_long()
        return chunk.encode()
