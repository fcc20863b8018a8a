"""A caller's own Cypher statement, and what it returns as plain Python values."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from neo4j import exceptions, graph, spatial, time, vector

from graphmem import inputs, limits
from graphmem.errors import InvalidInputError, ServerError
from graphmem.store.space import Space

_VECTORS = ("embedding", "goal_vectors")


class Element(dict[str, Any]):
    """A node's or an edge's properties. `kinds` has the node's labels, or the edge's type."""

    def __init__(self, kinds: list[str], properties: Mapping[str, Any]) -> None:
        super().__init__(_plain_map(properties))
        self.kinds = kinds


@dataclass(frozen=True)
class CypherResult:
    """Each row is a dict by column."""

    columns: list[str]
    rows: list[dict[str, Any]]


def run_cypher(
    space: Space, statement: str, parameters: Mapping[str, Any] | None, write: bool
) -> CypherResult:
    inputs.text(statement, "The statement", limits.TEXT_CHARACTERS)
    if not isinstance(parameters, Mapping | None):
        raise InvalidInputError(f"parameters must be a dict, not {type(parameters).__name__}.")
    values = {"namespace": space.name, "now": space.now(), **_sendable(parameters or {})}
    try:
        columns, rows = space.runtime.connection.table(statement, values, write=write)
    except ServerError as error:
        if isinstance(cause := error.__cause__, exceptions.ClientError) and not cause.is_retryable():
            raise InvalidInputError(_refusal(cause, write)) from error
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"A parameter cannot be sent to Neo4j: {error}") from None
    return CypherResult(columns, [{name: _plain(value) for name, value in row.items()} for row in rows])


def _sendable(value: Any) -> Any:
    """Times go in UTC, as they are stored: to Cypher, one instant in two zones is two values."""
    match value:
        case datetime():
            return inputs.instant(value, "A parameter")
        case Mapping():
            return {name: _sendable(each) for name, each in value.items()}
        case list() | tuple():
            return [_sendable(each) for each in value]
    return value


def _refusal(error: exceptions.ClientError, write: bool) -> str:
    reason, message = (error.code or "").rpartition(".")[2], error.message or ""
    if reason in ("AccessMode", "Forbidden") and not write:
        return (
            "The query would change the database, and is read-only. Add --write, or write=True, to allow it."
        )
    if reason == "ParameterMissing":
        return f"{message}. Give each as --param KEY=VALUE, or in `parameters`."
    if reason == "ProcedureNotFound" and "`graphmem." in message:
        return f"{message} A server of your own needs the jar that `graphmem server plugin FILE` writes."
    return f"Neo4j refused the query: {message}"


def _plain(value: Any) -> Any:
    """The value in JSON's types and Python's times. Nodes and edges lose their vectors."""
    match value:
        case graph.Node():
            return Element(sorted(value.labels), value)
        case graph.Relationship():
            return Element([value.type], value)
        case graph.Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return _plain([value.start_node, *(each for step in steps for each in step)])
        case time.DateTime() | time.Date() | time.Time():
            return value.to_native()
        case time.Duration():
            return value.iso_format()
        case vector.Vector():
            return _plain(value.to_native())
        case spatial.Point():
            return {"srid": value.srid, "coordinates": _plain(list(value))}
        case dict():
            return _plain_map(value)
        case list() | bytes():
            return [_plain(each) for each in value]
        case None | str() | int() | float():
            return value
    return str(value)


def _plain_map(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _plain(value) for name, value in sorted(properties.items()) if name not in _VECTORS}
