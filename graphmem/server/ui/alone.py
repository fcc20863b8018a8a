"""The page with no API beside it, for one person on this machine: what `graphmem ui` runs."""

import logging
import signal
from collections.abc import Callable
from contextlib import closing, suppress
from urllib.parse import urlencode

from starlette.responses import RedirectResponse
from starlette.types import Receive, Scope, Send

from graphmem import LLMExtractor
from graphmem.server import logs
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity
from graphmem.server.running import GracefulServer, listening, url
from graphmem.server.ui.app import Page
from graphmem.server.ui.doors import OneTimeDoor


def run(port: int, namespace: str | None, read_only: bool, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM. `announce` is given the one-time address."""
    listener, door = listening("127.0.0.1", port), OneTimeDoor(read_only=read_only)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        listener,
        closing(Backend(Capacity(), extractor=LLMExtractor.from_environment())) as backend,
    ):
        logs.to_stderr()
        logging.getLogger("graphmem.server").setLevel(logging.ERROR)
        query = {"token": door.token} | ({} if namespace is None else {"open": namespace})
        announce(f"{url(listener)}/ui/enter?{urlencode(query)}")
        GracefulServer(backend, Page(_to_the_page, backend, door)).run([listener])


async def _to_the_page(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        await RedirectResponse("/ui/")(scope, receive, send)
