"""The service as a process: its socket, its signals and its schedule."""

import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta

import uvicorn
from starlette.types import ASGIApp

from graphmem import LLMExtractor
from graphmem.errors import InvalidInputError
from graphmem.server import logs, scratch
from graphmem.server.app import create_app
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity
from graphmem.server.schedule import start_ticking

_GRACE_SECONDS = 30
_TICK_GRACE_SECONDS = 5
# Longer than a load balancer's usual minute, so that it never sends into a connection as it closes.
_IDLE_SECONDS = 75
# A search gives up the interpreter at each read from Neo4j. Beside an import it would wait the usual 5 ms
# to get it back each time.
_SWITCH_SECONDS = 0.0005


def run(
    host: str, port: int, capacity: Capacity, tick_every: timedelta | None, announce: Callable[[str], None]
) -> None:
    """Until Ctrl-C or SIGTERM, after which the requests in flight are answered."""
    listener = listening(host, port)
    scratch.sweep()
    # uvicorn raises the signal again once it has stopped, and the memory must still be closed after that.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.setswitchinterval(_SWITCH_SECONDS)
    with (
        suppress(KeyboardInterrupt),
        listener,
        closing(Backend(capacity, extractor=LLMExtractor.from_environment())) as backend,
    ):
        backend.embedder.embed_query("The model loads before the first request.")
        server = GracefulServer(backend)
        logs.to_stderr()
        ticking = start_ticking(backend, tick_every) if tick_every else None
        announce(url(listener))
        logs.event("started", url=url(listener))
        try:
            server.run([listener])
        finally:
            backend.stopping.set()
            if ticking:
                ticking.join(_TICK_GRACE_SECONDS)
            logs.event("stopped")


class GracefulServer(uvicorn.Server):
    """It ends the subscriptions when it stops, since they would never end by themselves."""

    def __init__(self, backend: Backend, app: ASGIApp | None = None) -> None:
        config = uvicorn.Config(
            app or create_app(backend),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._backend = backend

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._backend.stopping.set()
        await super().shutdown(sockets)


def listening(host: str, port: int) -> socket.socket:
    """Opened first, so that a port in use is reported before Neo4j and the models are started."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InvalidInputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Give another --host or --port."
        ) from None
    # Its connections inherit this. Without it each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
