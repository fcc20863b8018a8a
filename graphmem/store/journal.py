"""Which exported records a statement changes. Writes note that for an export that is under way."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

# In place of all entries, when the export has to start again.
EVERYTHING = "*"

_Ids = Callable[[Any], str]
_ITSELF: _Ids = str


def _field(name: str) -> _Ids:
    return lambda row: str(row[name])


# By statement: the kind of record, the parameter that lists them, and how each gives its id.
FOLLOWED: Mapping[str, tuple[str, str, _Ids]] = {
    "store/create_episodes": ("episode", "episodes", _field("id")),
    "store/update_episodes": ("episode", "episodes", _field("id")),
    "store/save_entities": ("entity", "entities", _field("id")),
    "store/create_claims": ("claim", "claims", _field("id")),
    "store/point_claims": ("claim", "claims", _field("id")),
    "store/delete_claims": ("claim", "ids", _ITSELF),
    "store/create_mentions": ("mentions", "mentions", _field("episode")),
    "store/delete_mentions": ("mentions", "mentions", _field("episode")),
    "store/create_facts": ("fact", "facts", lambda row: str(row["properties"]["id"])),
    "store/update_facts": ("fact", "facts", _field("id")),
    "store/delete_facts": ("fact", "ids", _ITSELF),
}
# These reach records that their parameters do not name.
SWEEPING = (
    "store/create_erased",
    "store/delete_edges",
    "store/delete_entities",
    "store/delete_episodes",
    "store/move_mentions",
    "store/wipe",
    "transfer/rename_episode",
)


def entries(statement: str, parameters: Mapping[str, Any]) -> Iterable[str]:
    """Each is a kind of record, a space, and an id."""
    if statement not in FOLLOWED:
        return [EVERYTHING] * (statement in SWEEPING)
    kind, parameter, id_of = FOLLOWED[statement]
    return (f"{kind} {id_of(row)}" for row in parameters[parameter])
