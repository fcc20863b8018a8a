"""The stored format's version, and the steps that bring a database up to it."""

import re
from collections.abc import Callable, Sequence

from graphmem.errors import FormatError
from graphmem.store.connection import Connection, statement

Migration = Callable[[Connection], None]


def run_script(connection: Connection, name: str) -> None:
    """Run each statement of a file in a transaction of its own, as schema changes need."""
    for text in re.split(r";\s*$", statement(name), flags=re.MULTILINE):
        if text.strip():
            connection.run_text(text, {}, write=True)


def _create(connection: Connection) -> None:
    for script in ("schema/constraints", "schema/indexes", "schema/search_indexes", "schema/await_indexes"):
        run_script(connection, script)


# Step N takes a database from format N to N + 1. A step can be interrupted, or run by several clients at
# once, so each must be idempotent. Released steps never change.
MIGRATIONS: Sequence[Migration] = (_create,)
FORMAT = len(MIGRATIONS)


def migrate(connection: Connection, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    stored = connection.read("schema/read_format")[0]["format"] or 0
    if stored > len(migrations):
        raise FormatError(
            f"This database has format {stored}, and this graphmem reads up to format {len(migrations)}. "
            "Upgrade graphmem."
        )
    for version, step in enumerate(migrations[stored:], stored + 1):
        step(connection)
        connection.run("schema/record_format", format=version)
