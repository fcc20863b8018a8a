"""The stored format's version, and the running of migrations. graphmem/ledger/migration.py lists them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
ADDED_INDEXES = "schema/added_indexes"


@dataclass(frozen=True, slots=True)
class Stored:
    """A database's format, and the names of the indexes that were added to it apart from any format."""

    format: int
    indexes: list[str]

    def missing_indexes(self) -> list[str]:
        names = re.findall(r"INDEX (\w+) IF NOT EXISTS", statement(ADDED_INDEXES))
        return [name for name in names if name not in self.indexes]

    def is_up_to_date(self, format: int = FORMAT) -> bool:
        return self.format == format and not self.missing_indexes()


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


def read_stored(connection: Connection) -> Stored:
    return Stored(**connection.read("schema/read_format")[0])


def run_migrations(runtime: Runtime, migrations: Sequence[Migration]) -> None:
    connection = runtime.connection
    stored = read_stored(connection)
    if stored.format > len(migrations):
        raise FormatError(
            f"This database has format {stored.format}, and this graphmem reads up to format "
            f"{len(migrations)}. Upgrade graphmem."
        )
    if stored.is_up_to_date(len(migrations)):
        return
    # Neo4j can deadlock when two clients create one constraint, and then its index never comes online.
    # So the clients of one user and machine take turns.
    with locked(Path(gettempdir(), f"graphmem-{digest(connection.uri, str(cache_folder()))}.lock")):
        stored = read_stored(connection)
        for version, step in enumerate(migrations[stored.format :], stored.format + 1):
            step(runtime)
            connection.run("schema/record_format", format=version)
        if missing := stored.missing_indexes():
            run_script(connection, ADDED_INDEXES)
            connection.run("schema/record_indexes", names=missing)
