"""The memory.jsonl of MCP's reference memory server and its forks: entities, observations, relations."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from graphmem import inputs, limits
from graphmem.transfer.entries import (
    Entry,
    Fields,
    LeftOut,
    Read,
    Said,
    SourceFile,
    Stated,
    converted,
    field_name,
)
from graphmem.transfer.json_records import json_records

# What that server's suggested prompt calls the user.
_USER = "default_user"
_TIME = ("timestamp", "createdAt", "created", "addedAt", "date")
_CONTENT = ("name", "observations", "entityType", "relationType", "from", "to")


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.file), partial(_record, source))


def _record(source: SourceFile, record: dict[str, Any]) -> Iterator[Entry]:
    fields = Fields(record)
    kinds = [each for each in (record.get("_type"), record.get("type")) if isinstance(each, str)]
    if kinds and not (
        {"entity", "relation"} & {*map(str.casefold, kinds)} or fields.has(*_CONTENT, "text", "content")
    ):
        yield LeftOut(f"record of type {kinds[0][:50]}")
        return
    at = source.time(fields.take(*_TIME), "Its time")
    if fields.has("relationType", "from", "to"):
        predicate = field_name(inputs.text(fields.require("relationType", "relation"), "relationType"))
        yield Stated(
            subject=_name(fields, "from"), predicate=predicate, object=_name(fields, "to"), valid_from=at
        )
        return
    name = _name(fields, "name")
    # Where `_type` says what the record is, `type` is free to say what the entity is.
    kind = fields.take("entityType") or next((each for each in kinds if each.casefold() != "entity"), None)
    if kind:
        yield Stated(subject=name, predicate="is_a", object=kind, valid_from=at)
    for observation in fields.take_list("observations"):
        yield from _observation(source, name, observation, at)


def _observation(source: SourceFile, name: str, given: object, at: datetime | None) -> Iterator[Said]:
    """It has no subject ("Speaks Spanish", "Estimate: 2 days"), and is about its entity."""
    fields = Fields(given if isinstance(given, dict) else {"text": given})
    text = fields.require("text", "content", "observation") if isinstance(given, dict) else given
    fields.take("text")
    if inputs.string(text, "An observation", limits.TEXT_CHARACTERS).strip():
        said_at = source.time(fields.take(*_TIME), "An observation's time") or at
        yield Said(
            content=[{"role": "user", "name": name, "content": text, "at": said_at}],
            topic=None if name == "user" else name,
            session=name,
            metadata=fields.metadata(),
        )


def _name(fields: Fields, key: str) -> str:
    """Its names join words with underscores, and a question would not."""
    name = inputs.text(fields.require(key), key)
    return "user" if name == _USER else name.replace("_", " ").strip() or name
