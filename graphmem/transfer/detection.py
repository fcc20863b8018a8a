"""Telling a file's format from what it holds."""

import re
from itertools import islice
from pathlib import Path

from graphmem.errors import InvalidInputError
from graphmem.transfer.entries import Fields
from graphmem.transfer.files import Rejection, head, json_records
from graphmem.transfer.formats import fact_table, messages

# The first format with one of these keys in a record.
_KEYS = {
    "graphmem": ("exported_at", "seq", "named_by", "counter"),
    "chatgpt": ("mapping",),
    "mem0": ("memory", "relationship"),
    "mcp-memory": ("entityType", "relationType", "observations"),
    "messages": (*messages.TEXT, "messages", "tool_calls"),
}
_EXPORT_TYPES = ("header", "settings", "episode", "entity", "claim")
_RECORDS_TRIED = 20


def detect(path: Path) -> str:
    """A name's ending only keeps a broken file from being taken for notes, and notes from the reverse."""
    lines, suffix = head(path), path.suffix.casefold()
    if suffix in (".md", ".markdown"):
        return "notes"
    if re.match(r'\[?\s*\{\s*"', "".join(lines[:3])):
        return _json_format(path)
    if fact_table.find_header(lines) or suffix in (".csv", ".tsv"):
        return "csv"
    return _json_format(path) if suffix in (".json", ".jsonl", ".ndjson") else "notes"


def _json_format(path: Path) -> str:
    cause = None
    for found in islice(json_records(path), _RECORDS_TRIED):
        if isinstance(found, Rejection):
            cause = cause or str(found)
            continue
        label, record = found
        for format, keys in _KEYS.items():
            if Fields(record).has(*keys) and (format != "graphmem" or record.get("type") in _EXPORT_TYPES):
                return format
        cause = cause or f"In {label}: No known format has the keys {', '.join(islice(record, 12))[:200]}."
    if cause is None:
        raise InvalidInputError(f"{path} holds no records.")
    raise InvalidInputError(
        f'Cannot tell what {path} holds. {cause} A message needs a "content" or a "text".'
    )
