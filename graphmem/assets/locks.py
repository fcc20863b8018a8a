"""Locks between the processes of one machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem.errors import ServerError, UnavailableError

LOCK_SECONDS = 3600  # The holder may be downloading over a slow line.


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Exclude other threads and processes. The system frees the lock if its holder dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=LOCK_SECONDS)
    except Timeout as error:
        raise UnavailableError(
            f"Another process has held {path} for an hour. End it and try again."
        ) from error
    except OSError as error:
        raise ServerError(
            f"Cannot write to {path.parent}: {error.strerror}. "
            "Set GRAPHMEM_HOME and GRAPHMEM_CACHE to folders that you can write to."
        ) from error
    try:
        yield
    finally:
        lock.release()
