"""The stored format's version, and the running of migrations. graphmem/ledger/migration.py lists them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import gettempdir

from graphmem.assets.folders import cache_folder
from graphmem.assets.locks import locked
from graphmem.core.identity import alias_keys, digest
from graphmem.errors import FormatError
from graphmem.store.connection import Connection, statement
from graphmem.store.runtime import Runtime
from graphmem.store.search_indexes import leave_binary_quantisation
from graphmem.store.spelled_out import spell_out

FORMAT = 3
Migration = Callable[[Runtime], None]


def script_statements(name: str) -> list[str]:
    return [text.strip() for text in re.split(r";\s*$", statement(name), flags=re.MULTILINE) if text.strip()]


def run_script(connection: Connection, name: str) -> None:
    """Each change to the schema needs a transaction of its own."""
    for text in script_statements(name):
        connection.run_text(text, {}, write=True)


def to_format_1(runtime: Runtime) -> None:
    for script in ("constraints", "indexes", "search_indexes", "await_indexes"):
        run_script(runtime.connection, f"schema/{script}")


def to_format_2(runtime: Runtime) -> None:
    connection = runtime.connection
    run_script(connection, "schema/format_2")
    leave_binary_quantisation(connection)
    spell_out(connection)
    _key_aliases(connection)
    connection.run("schema/await_indexes")


def _key_aliases(connection: Connection) -> None:
    while rows := connection.run("schema/list_unkeyed_aliases", limit=5000):
        claims = [row | {"keys": alias_keys(row["subject"], row["object"])} for row in rows]
        connection.run("schema/key_aliases", claims=claims)


def stored_format(connection: Connection) -> int:
    return connection.read("schema/read_format")[0]["format"] or 0


def run_migrations(runtime: Runtime, migrations: Sequence[Migration]) -> None:
    connection = runtime.connection
    stored = stored_format(connection)
    if stored > len(migrations):
        raise FormatError(
            f"This database has format {stored}, and this graphmem reads up to format {len(migrations)}. "
            "Upgrade graphmem."
        )
    if stored == len(migrations):
        return
    # Neo4j can deadlock when two clients create one constraint, and then its index never comes online.
    # So the clients of one user and machine take turns.
    with locked(Path(gettempdir(), f"graphmem-{digest(connection.uri, str(cache_folder()))}.lock")):
        stored = stored_format(connection)
        for version, step in enumerate(migrations[stored:], stored + 1):
            step(runtime)
            connection.run("schema/record_format", format=version)
