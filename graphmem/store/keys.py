"""Short opaque keys for users' text, which is too long for a range index and is syntax to Lucene."""

import json
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from graphmem import inputs


def digest(*parts: object) -> str:
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=12).hexdigest()


def space_key(namespace: str) -> str:
    # One token that no analyzer splits or stems.
    return f"s{digest(namespace)}0"


def tags(*mappings: Mapping[str, Any]) -> list[str]:
    """One key for each pair that `where` can ask for."""
    return [
        digest(key, int(value) if isinstance(value, float) and value.is_integer() else value)
        for mapping in mappings
        for key, value in mapping.items()
    ]


def where_tags(where: Mapping[str, Any] | None) -> list[str]:
    return tags(inputs.json_object(where, "where"))
