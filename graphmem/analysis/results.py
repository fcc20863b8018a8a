"""What a user's statement returns, as plain values, as text and as CSV."""

import csv
import io
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from neo4j import exceptions, graph, spatial, time, vector

from graphmem.errors import InvalidInputError, ServerError
from graphmem.memory import Memory

_VECTORS = ("embedding", "goal_vectors")
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
# What Browser's style shows of a node or an edge, by its label.
_CAPTIONS = {"Entity": "name", "Episode": "text", "Namespace": "namespace"}


class Element(dict[str, Any]):
    """A node's or an edge's properties, which a table shows by its caption."""

    def __init__(self, kinds: list[str], properties: Mapping[str, Any]) -> None:
        super().__init__(_plain_map(properties))
        caption = next((_CAPTIONS[kind] for kind in kinds if kind in _CAPTIONS), "predicate")
        self.caption = str(self.get(caption) or ":".join(kinds))


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, Any]]

    def cells(self) -> Iterator[list[datetime | str]]:
        """For a terminal, which shows times briefly and in UTC."""
        for row in self.rows:
            values = (row[column] for column in self.columns)
            yield [_in_utc(value) if isinstance(value, datetime) else _text(value) for value in values]

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(_csv_cell, self.columns))
        writer.writerows([_csv_cell(row[column]) for column in self.columns] for row in self.rows)
        return text.getvalue()


def run_query(memory: Memory, text: str, parameters: Mapping[str, Any], *, write: bool = False) -> Table:
    """`$namespace` and `$now` are the memory's. Unless `write`, the server refuses to change anything."""
    space = memory._space
    parameters = {"namespace": space.name, "now": space.now(), **parameters}
    try:
        columns, rows = space.runtime.connection.table(text, parameters, write=write)
    except ServerError as error:
        if isinstance(cause := error.__cause__, exceptions.ClientError) and not cause.is_retryable():
            raise InvalidInputError(_refusal(cause, write)) from error
        raise
    return Table(columns, [{name: plain(value) for name, value in row.items()} for row in rows])


def _refusal(error: exceptions.ClientError, write: bool) -> str:
    reason, message = (error.code or "").rpartition(".")[2], error.message or ""
    if reason in ("AccessMode", "Forbidden") and not write:
        return "The query would change the database, and is read-only. Add --write to allow it."
    if reason == "ParameterMissing":
        return f"{message}. Give each as --param KEY=VALUE."
    if reason == "ProcedureNotFound" and "`graphmem." in message:
        return f"{message} A server of your own needs the jar that `graphmem server plugin FILE` writes."
    return f"Neo4j refused the query: {message}"


def plain(value: Any) -> Any:
    """The value in JSON's types and Python's times. Nodes and edges lose their vectors."""
    match value:
        case graph.Node():
            return Element(sorted(value.labels), value)
        case graph.Relationship():
            return Element([value.type], value)
        case graph.Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(each for step in steps for each in step)])
        case time.DateTime() | time.Date() | time.Time():
            return value.to_native()
        case time.Duration():
            return value.iso_format()
        case vector.Vector():
            return plain(value.to_native())
        case spatial.Point():
            return {"srid": value.srid, "coordinates": plain(list(value))}
        case dict():
            return _plain_map(value)
        case list() | bytes():
            return [plain(each) for each in value]
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case None | str() | int() | float():
            return value
    return str(value)


def _text(value: Any) -> str:
    if isinstance(value, Element):
        return value.caption
    if isinstance(value, list) and any(isinstance(each, Element) for each in value):
        value = [_text(each) for each in value]
    if value is None or isinstance(value, str):
        return value or ""
    if hasattr(value, "isoformat"):
        return str(value.isoformat())
    return json.dumps(value, ensure_ascii=False, default=_text)


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _plain_map(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: plain(value) for name, value in sorted(properties.items()) if name not in _VECTORS}


def _csv_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula. Numbers need none."""
    text = _text(value)
    dangerous = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if dangerous and not isinstance(value, int | float) else text
