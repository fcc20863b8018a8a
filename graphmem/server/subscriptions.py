"""`subscribe` as server-sent events."""

import json
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from graphmem import AsyncSubscription
from graphmem.errors import GraphMemError
from graphmem.server.backend import Backend
from graphmem.server.failures import failure

_MEDIA_TYPE = "text/event-stream"
_WAIT_SECONDS = 0.5
# Proxies close a stream that has long been silent.
_SILENT_SECONDS = 15.0

EVENTS: Mapping[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {
        200: {
            "description": "Each event's data is a Hit. One named `error` holds a Failure, and is the last.",
            "content": {_MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Hit"}}},
        }
    },
}


async def events(backend: Backend, request: Request, body: dict[str, Any]) -> Response:
    """Once the headers have arrived, no memory that is added is missed."""
    memory = backend.memory_for(request.state.key, body.pop("namespace"))
    subscription = AsyncSubscription(await backend.run(lambda: memory.subscribe(**body)))
    return StreamingResponse(
        _stream(backend, subscription, request.headers["authorization"]),
        media_type=_MEDIA_TYPE,
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


async def _stream(
    backend: Backend, subscription: AsyncSubscription, authorization: str
) -> AsyncIterator[str]:
    sent = float("-inf")
    async with subscription:
        try:
            while not backend.stopping.is_set():
                if time.monotonic() - sent > _SILENT_SECONDS:
                    sent = time.monotonic()
                    yield ": listening\n\n"
                hit = await subscription.get(_WAIT_SECONDS)
                # A stream must not outlive its key.
                await backend.authenticate(authorization)
                if hit:
                    # In ASCII, since some clients take other characters than a line feed for a line's end.
                    yield f"data: {json.dumps(hit.model_dump(mode='json'))}\n\n"
        except GraphMemError as error:
            yield f"event: error\ndata: {json.dumps(dict(failure(error)))}\n\n"
