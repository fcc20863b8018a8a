"""CSV with one fact in each row."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from graphmem.core.identity import digest
from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import in_utc
from graphmem.transfer.entries import (
    Entry,
    Fields,
    Final,
    Read,
    SourceFile,
    Stated,
    converted,
    field_name,
    share,
)
from graphmem.transfer.json_records import Found, Rejection

_COLUMNS = {
    "subject": ("subject", "entity", "head"),
    "predicate": ("predicate", "relation", "relationship", "attribute", "property"),
    "object": ("object", "value", "tail"),
    "valid_from": ("valid_from", "valid_at", "from", "since", "start", "start_date", "date"),
    "valid_to": ("valid_to", "valid_until", "invalid_at", "to", "until", "end", "end_date"),
}
_REQUIRED = ("subject", "predicate", "object")
_DELIMITERS = ",;\t|"
_TITLE_LINES = 200
_STILL_TRUE = ("present", "now", "current", "ongoing", "open")


def find_header(lines: Iterable[str]) -> tuple[int, str] | None:
    """The header's line number and delimiter. It may stand below a title."""
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                names = Fields(dict.fromkeys(next(csv.reader([line], delimiter=delimiter), [])))
                if all(names.has(*_COLUMNS[column]) for column in _REQUIRED):
                    return number, delimiter
    return None


def read(source: SourceFile) -> Iterator[Read]:
    return converted(_rows(source), partial(_fact, source.with_dates(partial(_dates, source))))


def _dates(source: SourceFile) -> Iterator[object]:
    for found in _rows(source):
        if not isinstance(found, Rejection):
            cells = _cells(Fields(found[1]))
            yield from (cells["valid_from"], cells["valid_to"])


def _rows(source: SourceFile) -> Iterator[Found]:
    if (found := find_header(source.file.lines())) is None:
        raise InvalidInputError(
            f"{source.file} has no header row with the columns subject, predicate and object, separated "
            "by commas, semicolons or tabs. Add one."
        )
    start, delimiter = found
    reader = csv.reader(
        islice(source.file.lines(), start - 1, None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line, header = start, None
    try:
        for row in reader:
            cells = _unquoted([cell.strip() for cell in row])
            if header is None:
                header = _checked_header(source, cells)
            elif any(cells) and cells != header:
                yield _row(f"line {line}", header, cells)
            line = start + reader.line_num
    except csv.Error as error:
        raise InvalidInputError(
            f"In line {line} of {source.file}: {error}. Check that each quotation mark is closed."
        ) from None


def _unquoted(cells: list[str]) -> list[str]:
    """Neo4j Browser saves each string with quotation marks of its own, and a missing value as null."""
    quoted = [len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells]
    if sum(quoted) < len(_REQUIRED):
        return cells
    bare = ["" if cell == "null" else cell for cell in cells]
    return [cell[1:-1] if has_marks else cell for cell, has_marks in zip(bare, quoted, strict=True)]


def _checked_header(source: SourceFile, names: list[str]) -> list[str]:
    spelled = [field_name(name) for name in names if name]
    if twice := [name for name in spelled if spelled.count(name) > 1]:
        raise InvalidInputError(f"{source.file} has two columns named {twice[0]!r}. Rename or remove one.")
    return names


def _row(label: str, header: list[str], cells: list[str]) -> Found:
    if any(cells[len(header) :]):
        return Rejection(
            label,
            f"It has {len(cells)} cells, and the header {len(header)}. Put quotes around a value that "
            "contains the delimiter.",
        )
    names = (name or f"column {number}" for number, name in enumerate(header, 1))
    return label, dict(zip(names, cells + [""] * len(header), strict=False))


def _cells(fields: Fields) -> dict[str, Any]:
    """Of two columns that could be meant, the likelier is, even in a row where it is empty."""
    return {
        column: next((fields.take(name) for name in names if fields.has(name)), None)
        for column, names in _COLUMNS.items()
    }


def _fact(source: SourceFile, row: dict[str, Any]) -> Iterator[Entry]:
    fields = Fields(row)
    cells = _cells(fields)
    if missing := [column for column in _REQUIRED if cells[column] is None]:
        raise InvalidInputError(f"It has no {' or '.join(missing)}.")
    end = cells["valid_to"] or ""
    is_open = end.casefold() in _STILL_TRUE or "9999" in end.split(" ")[0].split("T")[0]
    fact = Stated(
        {column: cells[column] for column in _REQUIRED},
        valid_from=source.time(cells["valid_from"], "valid_from"),
        valid_to=None if is_open else source.time(end, "valid_to"),
        scope=fields.take("scope"),
        replaces=fields.take("replaces"),
        importance=share(fields.take("importance")),
    )
    sentence = fields.take("sentence")
    metadata = fields.metadata()
    yield _with_sentence(fact, sentence, metadata) if sentence else Stated(fact, metadata=metadata)


def _with_sentence(fact: Stated, sentence: str, metadata: dict[str, Any]) -> Final:
    """The words that a fact was read from often say more than its three parts."""
    start, end = fact["valid_from"], fact["valid_to"]
    key = digest(
        sentence, [fact[name] for name in (*_REQUIRED, "scope")], str(in_utc(start)), str(in_utc(end))
    )
    return Final(
        content=sentence, at=start, session="facts", id=f"fact:{key}", facts=[fact], metadata=metadata
    )
