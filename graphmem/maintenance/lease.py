"""Taking turns at the tick, so that the clients of one database do not repeat each other's work."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from graphmem.errors import InvalidInputError, ServerError
from graphmem.store.connection import Connection

T = TypeVar("T")
# How long a client that died in the middle of a tick keeps the others waiting.
LEASE_SECONDS = 60.0


def if_due(connection: Connection, every: timedelta, tick: Callable[[], T]) -> T | None:
    """Run `tick`, unless a client is running it or began a whole one within `every`."""
    if not isinstance(every, timedelta) or not timedelta(0) <= every <= timedelta(days=3660):
        raise InvalidInputError(f"every must be a timedelta from zero to ten years; got {every!r}.")
    holder = secrets.token_hex(8)
    taken = connection.run("lease/take", holder=holder, seconds=LEASE_SECONDS, every=every.total_seconds())
    if not taken:
        return None
    over, began = threading.Event(), None
    threading.Thread(target=_keep, args=(connection, holder, over), daemon=True).start()
    try:
        result = tick()
        began = taken[0]["began"]
        return result
    finally:
        over.set()
        connection.run("lease/give_back", holder=holder, began=began)


def _keep(connection: Connection, holder: str, over: threading.Event) -> None:
    while not over.wait(LEASE_SECONDS / 4):
        # At worst the lease runs out and another client ticks too, which changes no curve.
        with suppress(ServerError):
            connection.run("lease/renew", holder=holder, seconds=LEASE_SECONDS)
