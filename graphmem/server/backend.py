"""What all requests share: the connections, the models and the threads that calls run in."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

import anyio.to_thread

from graphmem import BatchingEmbedder, Hit, Key, Keys, Memory, SentenceTransformerEmbedder, Thread
from graphmem.server.capacity import Capacity
from graphmem.server.failures import TooLargeError, UnauthorizedError
from graphmem.server.metrics import Metrics

T = TypeVar("T")
_KEY_THREADS = 16


class _Unreinforcing(Memory):
    """For read-only keys, whose searches must not change a memory's strength either."""

    def search(self, *args: Any, **options: Any) -> list[Hit]:
        options["reinforce"] = False
        return super().search(*args, **options)

    def context(self, *args: Any, **options: Any) -> str:
        options["reinforce"] = False
        return super().context(*args, **options)

    def threads(self, *args: Any, **options: Any) -> list[Thread]:
        options["reinforce"] = False
        return super().threads(*args, **options)


class Backend:
    """`options` are further arguments of `Memory`."""

    def __init__(self, capacity: Capacity, **options: Any) -> None:
        self.capacity = capacity
        self.metrics = Metrics()
        self.stopping = threading.Event()
        self.embedder = BatchingEmbedder(options.pop("embedder", None) or _usual_embedder())
        login = {name: options[name] for name in ("uri", "auth", "database", "clock") if name in options}
        with ExitStack() as opened:
            self.memory = opened.enter_context(Memory(embedder=self.embedder, **options))
            self._reading = opened.enter_context(_Unreinforcing(embedder=self.embedder, **options))
            self._keys = opened.enter_context(Keys(**login))
            self.close = opened.pop_all().close
        # Every request that is let in has a thread, so none queues behind another tenant's slow ones.
        self._call_threads = anyio.CapacityLimiter(capacity.requests)
        self._key_threads = anyio.CapacityLimiter(_KEY_THREADS)

    async def authenticate(self, authorization: str) -> Key:
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthorizedError("Send `Authorization: Bearer KEY`. `graphmem keys create` makes a key.")
        key = await anyio.to_thread.run_sync(self._keys.verify, secret.strip(), limiter=self._key_threads)
        if key is None:
            raise UnauthorizedError("This key is unknown, expired or revoked.")
        return key

    def memory_for(self, key: Key, namespace: str) -> Memory:
        return (self._reading if key.read_only else self.memory).for_namespace(namespace)

    async def run(self, work: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(work, limiter=self._call_threads)

    def require_short_texts(self, arguments: object) -> None:
        limit, unseen = self.capacity.text, [arguments]
        while unseen:
            value = unseen.pop()
            if isinstance(value, dict | list):
                unseen += value.values() if isinstance(value, dict) else value
            elif isinstance(value, str) and len(value) > limit:
                raise TooLargeError(
                    f"A text has {len(value):,} characters, and this service takes {limit:,}. "
                    "Split it, or upload it to import_file."
                )


def _usual_embedder() -> SentenceTransformerEmbedder:
    model = os.environ.get("GRAPHMEM_EMBEDDING_MODEL")
    return SentenceTransformerEmbedder(model) if model else SentenceTransformerEmbedder()
