"""Where graphmem keeps data and downloads, and how it fills those folders safely."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from graphmem.errors import InvalidInputError, ServerError, UnavailableError

LOCK_SECONDS = 3600  # The holder may be downloading over a slow line.


def home_folder() -> Path:
    """The local server's data: `GRAPHMEM_HOME`, or the platform's folder for application data."""
    return _folder("GRAPHMEM_HOME", platformdirs.user_data_path("graphmem", appauthor=False))


def cache_folder() -> Path:
    """Whatever can be downloaded or built again: `GRAPHMEM_CACHE`, or the platform's cache folder."""
    return _folder("GRAPHMEM_CACHE", platformdirs.user_cache_path("graphmem", appauthor=False))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def say(message: str) -> None:
    """Tell the user, on stderr: stdout belongs to the program that uses graphmem."""
    print(f"graphmem: {message}", file=sys.stderr, flush=True)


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


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder of that name, filled once. What an interrupted fill left is thrown away."""
    folder = cache_folder() / name
    complete = folder / ".complete"
    if complete.exists():
        return folder
    with locked(folder.with_name(f"{folder.name}.lock")):
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(exist_ok=True)
            fill(folder)
            complete.touch()
    return folder


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """A path to write instead, so that half a file never has the target's name."""
    if target.is_dir():
        raise InvalidInputError(f"{target} is a folder. Name the file to write.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        yield partial
        partial.replace(target)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {target}: {error.strerror}. Choose another place.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(
        os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8"
    ) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
