"""Taking turns at the tick and at refining, so that clients do not repeat each other's work."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import TypeVar

from graphmem.errors import InvalidInputError, ServerError
from graphmem.store.connection import Connection
from graphmem.store.space import Space

T = TypeVar("T")
# How long a client that died in the middle of its turn keeps the others waiting.
LEASE_SECONDS = 60.0


def if_due(connection: Connection, every: timedelta, tick: Callable[[], T]) -> T | None:
    """Run `tick`, unless a client is running it or began a whole one within `every`."""
    if not isinstance(every, timedelta) or not timedelta(0) <= every <= timedelta(days=3660):
        raise InvalidInputError(f"every must be a timedelta from zero to ten years; got {every!r}.")
    holder = secrets.token_hex(8)
    taken = connection.run("lease/take", holder=holder, seconds=LEASE_SECONDS, every=every.total_seconds())
    if not taken:
        return None
    began = None
    try:
        with _renewed(partial(connection.run, "lease/renew", holder=holder)):
            result = tick()
        began = taken[0]["began"]
        return result
    finally:
        connection.run("lease/give_back", holder=holder, began=began)


@contextmanager
def refining(space: Space) -> Iterator[bool]:
    """Whether it is this client's turn to refine the namespace."""
    run = partial(space.runtime.connection.run, space=space.key, holder=secrets.token_hex(8))
    if not run("refining/take_turn", seconds=LEASE_SECONDS):
        yield False
        return
    try:
        with _renewed(partial(run, "refining/renew_turn")):
            yield True
    finally:
        run("refining/end_turn")


@contextmanager
def _renewed(renew: Callable[..., object]) -> Iterator[None]:
    over = threading.Event()

    def keep() -> None:
        while not over.wait(LEASE_SECONDS / 4):
            # At worst the lease runs out and another client does the work too, which harms nothing.
            with suppress(ServerError):
                renew(seconds=LEASE_SECONDS)

    threading.Thread(target=keep, daemon=True).start()
    try:
        yield
    finally:
        over.set()
