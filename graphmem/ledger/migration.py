"""The steps that bring a database up to today's format. The last recomputes facts, so it needs the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from graphmem.core import patterns
from graphmem.core.identity import alias_keys, entity_key
from graphmem.core.records import TOLD
from graphmem.ledger import committing, planning
from graphmem.ledger.entities import Aliases
from graphmem.ledger.log import aliases_around, find_claims
from graphmem.ledger.reach import Edit
from graphmem.store import format, namespaces
from graphmem.store.header import namespace_properties
from graphmem.store.runtime import Runtime
from graphmem.store.space import Space, Write

# What format 1 gave to a fact that a caller stated.
_TOLD_CONFIDENCE = 0.95


def _to_format_3(runtime: Runtime) -> None:
    format.run_script(runtime.connection, "schema/format_3")
    runtime.connection.run("schema/await_indexes")
    # The client's own schema, policy and clock need not be those of every namespace.
    neutral = replace(runtime, schema=None, policy=None, clock=partial(datetime.now, UTC))
    for name in namespaces.names(runtime.connection, patterns.EVERYWHERE):
        upgrade_namespace(Space(neutral, name))


# Step N takes a database from format N to N + 1. A step can be interrupted, or run by several clients at
# once, so each must be idempotent. Released steps never change.
MIGRATIONS: Sequence[format.Migration] = (format.to_format_1, format.to_format_2, _to_format_3)


def migrate(runtime: Runtime) -> None:
    format.run_migrations(runtime, MIGRATIONS)


def upgrade_namespace(space: Space) -> None:
    """Bring its records to format 3, whether an earlier format stored them or an export of one did.

    An underscore between two words has become a space, so some entities and scopes have become one.
    """
    view = space.view()
    if view.header.schema is None:
        return
    doubled, aliased, scoped = space.write(_mark_and_rekey)
    for old, new in doubled:
        space.write(partial(_place_again, keys=[old, new], merged={old: new}))
    for keys in aliased:
        space.write(partial(_place_again, keys=keys))
    for ids in scoped:
        space.write(partial(_place_again, claims=ids))


def _mark_and_rekey(write: Write) -> tuple[list[tuple[str, str]], list[list[str]], list[list[str]]]:
    """Returns what the ledger must place again.

    That is the old and new keys that both have an entity, the keys of aliases, and the scoped claims.
    """
    # A stored policy gains the values that it lacked, such as `blank_secrets`.
    write.run("store/save_namespace", properties=namespace_properties(write.rules))
    if write.header.importing:
        return [], [], []  # The import upgrades it when it ends.
    write.run("schema/mark_episodes", told=TOLD, confidence=_TOLD_CONFIDENCE)
    found = write.run("schema/list_underscores")[0]
    aliases = [row | {"keys": alias_keys(row["subject"], row["object"])} for row in found["aliases"]]
    write.each("schema/key_aliases", claims=aliases)

    changed = {row["key"]: new for row in found["entities"] if (new := entity_key(row["name"])) != row["key"]}
    # Of several old keys that become one, only one can simply take it.
    heirs = {new: old for old, new in changed.items()}
    taken = write.each("schema/rekey_entities", keys=[{"old": old, "new": new} for new, old in heirs.items()])
    doubled = [(row["old"], row["new"]) for row in taken]
    doubled += [(old, new) for old, new in changed.items() if heirs[new] != old]

    scoped = defaultdict(list)
    for row in found["scoped"]:
        scoped[row["subject_id"]].append(row["id"])
    return doubled, [list(row["keys"].values()) for row in aliases], list(scoped.values())


def _place_again(
    write: Write, keys: Sequence[str] = (), claims: Iterable[str] = (), merged: dict[str, str] | None = None
) -> None:
    """These claims, and all that are on the entities with these keys."""
    entities = write.run("store/read_entities", keys=list(keys), ids=[])[0]["entities"]
    edit = Edit()
    edit.include(find_claims(write, ids=claims, entities=(each["id"] for each in entities)))
    plan = planning.plan(write, edit)
    aliases = Aliases(aliases_around(write, set(keys)))
    moves = dict(zip(keys, keys, strict=True)) | (merged or {})
    plan.merged |= {old: aliases.root(new) for old, new in moves.items() if aliases.root(new) != old}
    committing.commit(write, plan)
