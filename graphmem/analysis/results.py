"""What a statement returned, as the cells of a table and as CSV."""

import csv
import io
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from graphmem.store.user_cypher import CypherResult, Element

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
# What Browser's style shows of a node or an edge, by its label or type.
_CAPTIONS = {
    "Entity": ("name",),
    "Episode": ("text",),
    "Namespace": ("namespace",),
    "FACT": ("scope", "predicate", "validity"),
}


def cells(result: CypherResult) -> Iterator[list[datetime | str]]:
    """For a terminal, which shows times briefly and in UTC."""
    for row in result.rows:
        values = (row[column] for column in result.columns)
        yield [_in_utc(value) if isinstance(value, datetime) else _text(value) for value in values]


def csv_text(result: CypherResult) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, result.columns))
    writer.writerows([_csv_cell(row[column]) for column in result.columns] for row in result.rows)
    return text.getvalue()


def _text(value: Any) -> str:
    if isinstance(value, Element):
        return _caption(value)
    if isinstance(value, list) and any(isinstance(each, Element) for each in value):
        value = [_text(each) for each in value]
    if value is None or isinstance(value, str):
        return value or ""
    if hasattr(value, "isoformat"):
        return str(value.isoformat())
    return json.dumps(value, ensure_ascii=False, default=_text)


def _caption(element: Element) -> str:
    names = next((_CAPTIONS[kind] for kind in element.kinds if kind in _CAPTIONS), ("predicate",))
    return " ".join(str(element[name]) for name in names if name in element) or ":".join(element.kinds)


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _csv_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula. Numbers need none."""
    text = _text(value)
    dangerous = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if dangerous and not isinstance(value, int | float) else text
