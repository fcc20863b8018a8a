"""The memory.jsonl of MCP's reference memory server: entities with observations, and relations."""

from collections.abc import Iterator
from typing import Any

from graphmem import inputs, limits
from graphmem.transfer.entries import Entry, Fields, Read, Said, SourceFile, Stated, converted, field_name
from graphmem.transfer.files import json_records

# What that server's suggested prompt calls the user.
_USER = "default_user"


def read(source: SourceFile) -> Iterator[Read]:
    return converted(json_records(source.path), _record)


def _record(record: dict[str, Any]) -> Iterator[Entry]:
    fields = Fields(record)
    if fields.has("relationType", "from", "to"):
        predicate = field_name(inputs.text(fields.require("relationType"), "relationType"))
        yield Stated(subject=_name(fields, "from"), predicate=predicate, object=_name(fields, "to"))
        return
    name = _name(fields, "name")
    if kind := fields.take("entityType"):
        yield Stated(subject=name, predicate="is_a", object=kind)
    # An observation has no subject ("Speaks Spanish"), and such a note is about its speaker.
    for observation in fields.take_list("observations"):
        if inputs.string(observation, "An observation", limits.TEXT_CHARACTERS).strip():
            yield Said(content=observation, speaker=name, session=name)


def _name(fields: Fields, key: str) -> str:
    """Its names join words with underscores, and a question would not."""
    name = inputs.text(fields.require(key), key)
    return "user" if name == _USER else name.replace("_", " ").strip() or name
