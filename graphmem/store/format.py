"""The stored format's version, and the steps that bring a database up to it."""

import re
from collections.abc import Callable, Sequence

from graphmem.core.identity import alias_keys
from graphmem.errors import FormatError
from graphmem.store.connection import Connection, statement
from graphmem.store.search_indexes import leave_binary_quantisation
from graphmem.store.spelled_out import spell_out

Migration = Callable[[Connection], None]
SCHEMA_SCRIPTS = ("schema/constraints", "schema/indexes", "schema/search_indexes", "schema/await_indexes")


def script_statements(name: str) -> list[str]:
    return [text.strip() for text in re.split(r";\s*$", statement(name), flags=re.MULTILINE) if text.strip()]


def _create(connection: Connection) -> None:
    # Each schema change needs a transaction of its own.
    for script in SCHEMA_SCRIPTS:
        for text in script_statements(script):
            connection.run_text(text, {}, write=True)


def _to_format_2(connection: Connection) -> None:
    for text in script_statements("schema/format_2"):
        connection.run_text(text, {}, write=True)
    leave_binary_quantisation(connection)
    spell_out(connection)
    _key_aliases(connection)
    connection.run("schema/await_indexes")


def _key_aliases(connection: Connection) -> None:
    while rows := connection.run("schema/list_unkeyed_aliases", limit=5000):
        claims = [row | {"keys": alias_keys(row["subject"], row["object"])} for row in rows]
        connection.run("schema/key_aliases", claims=claims)


# Step N takes a database from format N to N + 1. A step can be interrupted, or run by several clients at
# once, so each must be idempotent. Released steps never change.
MIGRATIONS: Sequence[Migration] = (_create, _to_format_2)
FORMAT = len(MIGRATIONS)


def stored_format(connection: Connection) -> int:
    return connection.read("schema/read_format")[0]["format"] or 0


def migrate(connection: Connection, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    stored = stored_format(connection)
    if stored > len(migrations):
        raise FormatError(
            f"This database has format {stored}, and this graphmem reads up to format {len(migrations)}. "
            "Upgrade graphmem."
        )
    for version, step in enumerate(migrations[stored:], stored + 1):
        step(connection)
        connection.run("schema/record_format", format=version)
