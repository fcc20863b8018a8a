"""Reading a request's body within the limits on its size and its time."""

from collections.abc import Callable

import anyio
from starlette.datastructures import Headers
from starlette.types import Message, Receive

from graphmem.server.failures import TooLargeError, TooSlowError

# A body must keep up this many bytes a second, so that a trickle cannot hold a place for ever.
_SLOWEST = 10_000


def is_upload(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")


def require_within(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"The body is over this service's limit of {limit:,} bytes. Send it in parts.")


def limited(receive: Receive, limit: int, patience: float, arrived: Callable[[], object]) -> Receive:
    """The body may fall behind by `patience` seconds. `arrived` is called when all of it is there."""
    size, whole, deadline = 0, False, anyio.current_time() + patience

    async def received() -> Message:
        nonlocal size, whole, deadline
        if whole:
            return await receive()  # Only the news that the client has left can follow.
        try:
            with anyio.fail_after(deadline - anyio.current_time()):
                message = await receive()
        except TimeoutError:
            raise TooSlowError("The body stopped arriving, or came too slowly. Send it again.") from None
        part = len(message.get("body", b""))
        # A body that comes in chunks does not say its length ahead.
        require_within(size := size + part, limit)
        deadline = min(deadline + part / _SLOWEST, anyio.current_time() + patience)
        if whole := not message.get("more_body"):
            arrived()
        return message

    return received
