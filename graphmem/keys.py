"""`Keys`: the API keys by which the service knows its tenants. docs/service.md describes them."""

import re
import secrets
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Self

from graphmem import inputs, limits
from graphmem.client import open_runtime
from graphmem.core import patterns
from graphmem.errors import ConflictError, InvalidInputError, NotFoundError
from graphmem.store import keys
from graphmem.store.keys import Key

_FORM = re.compile(r"gmk_([0-9a-f]{12})_[0-9a-f]{64}")
# How long `verify` trusts what it has read, which spares a busy key a round trip for each request.
_TRUSTED_SECONDS = 1.0


class NewKey(Key):
    """A key that was just made. `key` is the secret, which cannot be had again."""

    key: str


class Keys:
    """The API keys of one database, which it finds as `Memory` does. Safe to share between threads."""

    def __init__(
        self,
        *,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        runtime = open_runtime(uri, auth, database, clock=clock)
        self._connection, self._clock = runtime.connection, runtime.clock
        self._trusted: dict[str, tuple[Key, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def create(
        self,
        namespaces: Sequence[str],
        *,
        name: str | None = None,
        read_only: bool = False,
        expires_at: inputs.Time | None = None,
    ) -> NewKey:
        """A key for these namespaces, such as `["acme/*"]`. The logs call it `name`, or else by its id."""
        id, now = secrets.token_hex(6), self._now()
        key = Key(
            id=id,
            name=inputs.optional_text(name, "name", limits.ID_CHARACTERS) or id,
            namespaces=patterns.checked(namespaces, "namespaces"),
            read_only=inputs.choice(read_only, "read_only", (True, False)),
            created_at=now,
            expires_at=inputs.optional_instant(expires_at, "The expiry"),
        )
        if not key.works_at(now):
            raise InvalidInputError(f"The expiry {key.expires_at} has passed. Give a later one.")
        secret = f"gmk_{id}_{secrets.token_hex(32)}"
        keys.create(self._connection, key, secret)
        return NewKey(**dict(key), key=secret)

    def list(self) -> Sequence[Key]:
        """Every key, oldest first, the expired and revoked ones too."""
        return keys.listed(self._connection)

    def revoke(self, which: str) -> Key:
        """Revoke a key, given as its id, its name or itself. Once this returns, no client accepts it."""
        revoked = keys.revoke(self._connection, self._one(inputs.text(which, "The key")).id, self._now())
        time.sleep(_TRUSTED_SECONDS)
        return revoked

    def verify(self, key: str) -> Key | None:
        """What this secret may do, or None if it is unknown, expired or revoked."""
        if not (isinstance(key, str) and _FORM.fullmatch(key)):
            return None
        hash, asked = keys.hashed(key), time.monotonic()
        found, until = self._trusted.get(hash, (None, asked))
        if until <= asked and (found := keys.find(self._connection, key)):
            self._trusted[hash] = found, asked + _TRUSTED_SECONDS
        return found if found and found.works_at(self._now()) else None

    def _one(self, which: str) -> Key:
        wanted = whole[1] if (whole := _FORM.fullmatch(which)) else which
        stored = self.list()
        found = [key for key in stored if key.id == wanted] or [key for key in stored if key.name == wanted]
        if not found:
            raise NotFoundError("No key has that id or name. `graphmem keys list` shows them.")
        working = [key for key in found if key.works_at(self._now())]
        if len(working) > 1:
            ids = ", ".join(key.id for key in working)
            raise ConflictError(f"Several keys are called {wanted!r}. Give one of their ids: {ids}.")
        return (working or found)[-1]

    def _now(self) -> datetime:
        return inputs.instant(self._clock(), "The clock's time")
