"""The records of an export. Later releases must read them too; docs/import-export.md has each field."""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import UTC, datetime
from reprlib import repr as brief
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from graphmem import inputs
from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.errors import FormatError, InvalidInputError
from graphmem.ledger.entities import Entity
from graphmem.transfer.files import InputFile
from graphmem.transfer.json_records import Rejection, json_lines

T = TypeVar("T")
NAME, VERSION = "graphmem", 3


@dataclass(frozen=True, slots=True)
class StoredSettings:
    schema: dict[str, Any]
    policy: dict[str, Any]
    goals: list[str]
    counter: int


@dataclass(frozen=True, slots=True)
class Mentions:
    episode: str
    entities: list[str]


@dataclass(frozen=True, slots=True)
class Erased:
    """The digest of an id that was erased."""

    id: str


Record = StoredSettings | StoredEpisode | Entity | LoggedClaim | Mentions | StoredFact | Erased

# In the order of the file, in which a record refers only to those above it.
TYPES: dict[type[Record], str] = {
    StoredSettings: "settings",
    StoredEpisode: "episode",
    Entity: "entity",
    LoggedClaim: "claim",
    Mentions: "mentions",
    StoredFact: "fact",
    Erased: "erased",
}
_ADAPTERS: dict[str, TypeAdapter[Record]] = {name: TypeAdapter(kind) for kind, name in TYPES.items()}


class _Checksum:
    """Of the records' values, so that other line endings, spacing or key order leave it as it is."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, row: Mapping[str, Any]) -> None:
        self._hash.update(json.dumps(row, sort_keys=True).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()


def lines(namespace: str, now: datetime, records: Iterable[Record]) -> Iterator[str]:
    checksum = _Checksum()
    header = {"format": NAME, "version": VERSION, "namespace": namespace, "exported_at": now.isoformat()}
    yield _line({"type": "header", **header})
    for record in records:
        row = {"type": TYPES[type(record)], **_row(record)}
        checksum.add(row)
        yield _line(row)
    yield _line({"type": "end", "sha256": str(checksum)})


def _line(row: Mapping[str, Any]) -> str:
    return json.dumps(row, ensure_ascii=False, allow_nan=False) + "\n"


def _row(record: Any) -> dict[str, Any]:
    own = ((each.name, getattr(record, each.name)) for each in fields(record))
    return {name: _plain(value) for name, value in own if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, float) and math.isinf(value):
        return "Infinity"
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return _row(value) if is_dataclass(value) else value


class Export:
    """An export file, read through once to prove it whole before anything is written."""

    def __init__(self, path: InputFile) -> None:
        self.path = path
        self.checksum = ""
        self.size = self.version = 0
        settings = None
        for record in self._read():
            if isinstance(record, StoredSettings):
                settings = record
            else:
                self.size += 1
        if settings is None:
            raise self._damaged("It has no settings record.")
        self.settings: StoredSettings = settings

    def records(self) -> Iterator[Record]:
        """All but the settings."""
        return (record for record in self._read() if not isinstance(record, StoredSettings))

    def _read(self) -> Iterator[Record]:
        rows, checksum = self._rows(), _Checksum()
        self._check_header(next(rows, ("", {}))[1])
        for label, row in rows:
            if row.get("type") == "end":
                if row.get("sha256") != str(checksum) or self.checksum not in ("", str(checksum)):
                    raise self._damaged("Its checksum differs, so it was edited after it was written.")
                if extra := next(rows, None):
                    raise self._damaged(f"In {extra[0]}: There is more after the end record.")
                self.checksum = str(checksum)
                return
            checksum.add(row)
            yield self._record(label, row)
        raise self._damaged("It has no end record, so it was cut short.")

    def _rows(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for found in json_lines(self.path):
            if isinstance(found, Rejection):
                raise self._damaged(str(found))
            yield found

    def _check_header(self, header: Mapping[str, Any]) -> None:
        version = header.get("version")
        if header.get("format") != NAME or not isinstance(version, int):
            raise self._damaged("Its first line is not the header of an export.")
        if version > VERSION:
            raise FormatError(
                f"{self.path} is an export of version {version}, and this graphmem reads up to {VERSION}. "
                "Upgrade graphmem."
            )
        self.version = version

    def _record(self, label: str, row: Mapping[str, Any]) -> Record:
        if (adapter := _ADAPTERS.get(str(row.get("type")))) is None:
            raise self._damaged(f"In {label}: An export has no record of type {brief(row.get('type'))}.")
        try:
            return _in_utc(adapter.validate_python(row))
        except ValidationError as error:
            raise self._damaged(f"In {label}:{inputs.problems(error)}\n") from None

    def _damaged(self, cause: str) -> InvalidInputError:
        return InvalidInputError(f"Cannot import {self.path}. {cause} Export it again.")


def _in_utc(record: T) -> T:
    """The driver knows the standard library's UTC, and not pydantic's."""
    given: Any = record
    changes: dict[str, object] = {}
    for each in fields(given):
        value = getattr(given, each.name)
        if isinstance(value, datetime):
            changes[each.name] = value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)
        elif is_dataclass(value):
            changes[each.name] = _in_utc(value)
    converted: T = replace(given, **changes)
    return converted
