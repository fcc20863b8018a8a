"""API keys as they are stored: what each may do, and a hash in place of the key itself."""

import hashlib
from datetime import datetime

from graphmem.core import patterns
from graphmem.core.results import Result
from graphmem.store.connection import Connection, Row


class Key(Result):
    """What is known of an API key. Each of `namespaces` is a name, or the start of many and a star."""

    id: str
    name: str
    namespaces: list[str]
    read_only: bool
    created_at: datetime
    expires_at: datetime | None = None
    revoked_at: datetime | None = None

    def reaches(self, namespace: str) -> bool:
        """Whether it may use this namespace, or all those of this pattern."""
        return patterns.reach(self.namespaces, namespace)

    def works_at(self, moment: datetime) -> bool:
        return self.revoked_at is None and (self.expires_at is None or moment < self.expires_at)


def hashed(secret: str) -> str:
    # A key is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def create(connection: Connection, key: Key, secret: str) -> None:
    connection.run("keys/create", key=dict(key) | {"hash": hashed(secret)})


def find(connection: Connection, secret: str) -> Key | None:
    # On the writer, since a cluster's readers may not have heard of a revocation yet.
    return next(map(_key, connection.run("keys/find", hash=hashed(secret))), None)


def listed(connection: Connection) -> list[Key]:
    return [_key(row) for row in connection.read("keys/list")]


def revoke(connection: Connection, id: str, now: datetime) -> Key:
    return _key(connection.run("keys/revoke", id=id, now=now)[0])


def _key(row: Row) -> Key:
    stored = row["key"].items()
    return Key(**{name: value.to_native() if name.endswith("_at") else value for name, value in stored})
