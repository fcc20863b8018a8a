"""A `Subscription` for asyncio."""

import asyncio
import time
from typing import Self

from graphmem import Hit, Subscription
from graphmem.errors import InvalidInputError


class AsyncSubscription:
    """Use it with `async for`. It holds no thread while it waits, and a cancelled wait loses no hit."""

    def __init__(self, subscription: Subscription) -> None:
        self._subscription = subscription
        self._looking: asyncio.Task[Hit | None] | None = None
        self._turn = asyncio.Lock()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Hit:
        if (hit := await self.get()) is None:
            raise StopAsyncIteration
        return hit

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        return self._subscription.closed

    def close(self) -> None:
        self._subscription.close()

    async def get(self, timeout: float | None = None) -> Hit | None:
        """The next hit, or None after `timeout` seconds or once it is closed."""
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise InvalidInputError(f"timeout must be None or a number of seconds from 0; got {timeout!r}.")
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while (hit := await self._look()) is None:
            if self.closed or (left := deadline - time.monotonic()) <= 0:
                break
            await asyncio.sleep(min(Subscription.POLL_SECONDS, left))
        return hit

    async def _look(self) -> Hit | None:
        async with self._turn:
            looking = self._looking or asyncio.create_task(asyncio.to_thread(self._subscription.get, 0))
            # If this wait is cancelled, the next one takes the answer.
            self._looking = looking
            await asyncio.wait([looking])
            self._looking = None
            return looking.result()
