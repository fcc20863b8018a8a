"""Reading a file as text, or as JSON objects one at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

import ijson

from graphmem.errors import InvalidInputError

_ENCODING = "utf-8-sig"
_HEAD_CHARACTERS = 100_000
# The keys under which other programs wrap their lists of records.
_WRAPPERS = ("results", "memories", "conversations", "entities", "relations")
# An object with one of these is itself a record, whatever lists it has.
_RECORD_KEYS = ("role", "content", "text", "messages", "memory", "mapping")


@dataclass(frozen=True, slots=True)
class Rejection:
    """A bad record. `label` is its line or position."""

    label: str
    cause: str

    def __str__(self) -> str:
        return f"In {self.label}: {self.cause}"


Found = tuple[str, dict[str, Any]] | Rejection


def file_path(path: object) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise InvalidInputError(f"path must be a file's name, as a string or a Path; got {path!r}.")
    return Path(path).expanduser()


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    with _explained(path), path.open(encoding=_ENCODING) as file:
        yield file


def head(path: Path) -> list[str]:
    """The first lines that are not blank. The last may be cut short."""
    with _explained(path):
        if path.exists() and not path.is_file():
            raise InvalidInputError(f"{path} is a folder or a pipe. Name one file.")
    with opened(path) as file:
        text = file.read(_HEAD_CHARACTERS)
    if "\0" in text:
        raise InvalidInputError(f"{path} has NUL characters, so it is not UTF-8 text. Save it as UTF-8.")
    return list(islice(filter(None, map(str.strip, text.split("\n"))), 50))


def json_lines(path: Path) -> Iterator[Found]:
    with opened(path) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield _line(f"line {number}", line)


def json_records(path: Path) -> Iterator[Found]:
    """The objects of JSON Lines, of a list, of a list under a known key, or of a file that is one object."""
    lines = head(path)
    if lines and lines[0].startswith("["):
        yield from _items(path, "item", "record")
    elif _is_wrapped(path):
        for key in _WRAPPERS:
            yield from _items(path, f"{key}.item", f"{key!r}, record")
    elif lines and lines[0].startswith("{") and re.match(r'"[^"]*"\s*:', "".join(lines[1:2])):
        yield from _items(path, "", "record")
    else:
        yield from json_lines(path)


def _line(label: str, line: str) -> Found:
    try:
        return _object(label, json.loads(line))
    except json.JSONDecodeError as error:
        return Rejection(label, f"It is not JSON: {error.msg} (column {error.pos + 1}).")
    except (ValueError, RecursionError):
        return Rejection(label, "Its JSON is nested too deeply, or has a number that is too long.")


def _object(label: str, value: object) -> Found:
    if isinstance(value, dict):
        return label, value
    return Rejection(label, f"It must be a JSON object, not {type(value).__name__}.")


def _items(path: Path, prefix: str, noun: str) -> Iterator[Found]:
    number = 0
    with opened(path) as file:
        try:
            for number, value in enumerate(
                ijson.items(_Bytes(file), prefix, use_float=True, multiple_values=True), 1
            ):
                yield _object(f"{noun} {number}", value)
        except ijson.JSONError as error:
            place = f"after {noun} {number}" if number else "before its first record ends"
            raise InvalidInputError(
                f"{path} stops being JSON {place}: {' '.join(str(error).split())[:200]}"
            ) from None


def _is_wrapped(path: Path) -> bool:
    """A syntax error is left for the reading proper, which knows the position."""
    wrapped = False
    with opened(path) as file, suppress(ijson.JSONError):
        for prefix, event, _ in ijson.parse(_Bytes(file)):
            if prefix in _RECORD_KEYS:
                return False
            if prefix == "" and event not in ("start_map", "map_key"):
                break
            wrapped = wrapped or (prefix in _WRAPPERS and event == "start_array")
    return wrapped


@dataclass(frozen=True, slots=True)
class _Bytes:
    """ijson takes bytes, with no byte-order mark."""

    file: TextIO

    def read(self, size: int) -> bytes:
        return self.file.read(size).encode()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise _not_text(path) from None
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None


def _not_text(path: Path) -> InvalidInputError:
    return InvalidInputError(
        f"{path} is not UTF-8 text. Save it as UTF-8 ('CSV UTF-8' in a spreadsheet), or unpack it if it is "
        "an archive."
    )
