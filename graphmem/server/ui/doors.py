"""The two ways to log in: with a key of the service, or by the one-time address of `graphmem ui`."""

import secrets
from datetime import UTC, datetime
from typing import Protocol

from graphmem import Key
from graphmem.server.backend import Backend
from graphmem.server.failures import UnauthorizedError

# Whoever has not logged in. It reaches no namespace.
STRANGER = Key(id="", name="", namespaces=[], read_only=True, created_at=datetime.min.replace(tzinfo=UTC))


class Door(Protocol):
    takes_keys: bool

    async def admit(self, given: str) -> str:
        """The secret for the cookie of whoever gave this."""

    async def key(self, secret: str) -> Key:
        """What the holder of this cookie may do."""


class KeyDoor:
    """The cookie is the key itself, so replicas share no state and a revocation logs its holder out."""

    takes_keys = True

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def admit(self, given: str) -> str:
        await self._backend.authenticate(f"Bearer {given}")
        return given.strip()

    async def key(self, secret: str) -> Key:
        try:
            return await self._backend.authenticate(f"Bearer {secret}")
        except UnauthorizedError:
            return STRANGER


class OneTimeDoor:
    """The first to bring `token` gets a cookie, which lasts as long as the process."""

    takes_keys = False

    def __init__(self, *, read_only: bool = False) -> None:
        self.token, self._used, self._secret = secrets.token_urlsafe(32), False, secrets.token_urlsafe(32)
        self._key = Key(
            id="local", name="local", namespaces=["*"], read_only=read_only, created_at=datetime.now(UTC)
        )

    async def admit(self, given: str) -> str:
        if self._used or not same(given, self.token):
            raise UnauthorizedError("This address has been used, or is from an earlier run.")
        self._used = True
        return self._secret

    async def key(self, secret: str) -> Key:
        return self._key if same(secret, self._secret) else STRANGER


def same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
