"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphmem.errors import InvalidInputError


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
