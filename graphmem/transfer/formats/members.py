"""The names of a chat's members."""

from collections import Counter
from collections.abc import Mapping

from graphmem.core.identity import name_key


def distinct_names(names: Mapping[str, str]) -> dict[str, str]:
    """By id. Two members with one name must not end each other's facts, so theirs include the id."""
    shared = Counter(map(name_key, names.values()))
    return {id: name if shared[name_key(name)] == 1 else f"{name} ({id})" for id, name in names.items()}
