"""Opening a `Memory` later, in whichever thread first needs it."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from graphmem.errors import ServerError

if TYPE_CHECKING:
    from graphmem import Memory


class LazyMemory:
    """Opening may start a server and download for minutes. If it fails, the next call tries again."""

    def __init__(self, open: Callable[[], "Memory"]) -> None:
        self._open = open
        self._lock = threading.Lock()
        self._memory: Memory | None = None
        self._closed = False

    @property
    def is_open(self) -> bool:
        return self._memory is not None

    def get(self) -> "Memory":
        with self._lock:
            if self._memory is None:
                if self._closed:
                    raise ServerError("This Memory is closed. Open a new one.")
                self._memory = self._open()
            return self._memory

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._memory is not None:
            self._memory.close()
