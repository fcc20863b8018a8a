"""The sections of an export, and how the records of each are listed and read."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from graphmem.errors import ConflictError
from graphmem.ledger.entities import Entity
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.memories import IdPage
from graphmem.store.space import View, Write
from graphmem.transfer.export_format import Erased, Mentions, Record, StoredSettings


class Section(NamedTuple):
    # From what a page comes after, and its size.
    page: Callable[[View, str, int], IdPage]
    # By id, those that exist.
    read: Callable[[View, list[str]], Mapping[str, Record]]


def settings(write: Write) -> StoredSettings:
    header = write.header
    if header.importing:
        raise ConflictError(
            f"The import of an export into {write.space.name!r} is unfinished, so this one would be "
            "incomplete. Run that import again first."
        )
    schema, policy = json.loads(header.schema or "{}"), json.loads(header.policy or "{}")
    return StoredSettings(schema, policy, header.goals or [], write.counter)


def _listed(statement: str, view: View, after: str, size: int, **filters: object) -> IdPage:
    rows, last = view.page(statement, after, size, **filters)
    return [row["id"] for row in rows], last


def _entities(view: View, ids: list[str]) -> dict[str, Record]:
    rows = view.run("store/read_entities", keys=[], ids=ids)[0]["entities"]
    return {row["id"]: Entity(**row) for row in rows}


def _mentions(view: View, ids: list[str]) -> dict[str, Record]:
    rows = view.each("transfer/read_mentions", ids=ids)
    return {row["id"]: Mentions(row["id"], row["entities"]) for row in rows if row["entities"]}


def _by_id(records: Iterable[Record]) -> dict[str, Record]:
    return {each.id: each for each in records if not isinstance(each, StoredSettings | Mentions)}


# In the order of the file, under the names that the journal has for them.
SECTIONS = {
    "episode": Section(memories.episode_ids, lambda view, ids: _by_id(memories.read_episodes(view, ids))),
    "entity": Section(partial(_listed, "store/list_entities"), _entities),
    "claim": Section(
        partial(_listed, "store/list_claims", predicates=None, tags=None),
        lambda view, ids: _by_id(find_claims(view, ids=ids)),
    ),
    "mentions": Section(memories.episode_ids, _mentions),
    "fact": Section(memories.fact_ids, lambda view, ids: _by_id(memories.read_facts(view, ids))),
    "erased": Section(partial(_listed, "store/list_erased"), lambda _, ids: _by_id(map(Erased, ids))),
}
