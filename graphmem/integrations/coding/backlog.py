"""The transcripts that are still to be stored. A hook only notes one here, and a worker stores it."""

import hashlib
import json
import os
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from graphmem.local import LocalServer

_DATABASE_VARIABLES = ("NEO4J_URI", "NEO4J_DATABASE")
_ENDING_BYTES = 4096


class Backlog:
    """One for each namespace of each database. It holds paths and errors, never what was said."""

    def __init__(self, namespace: str) -> None:
        target = json.dumps([namespace, *(os.environ.get(name) or None for name in _DATABASE_VARIABLES)])
        self.folder = LocalServer().home / "hooks" / _digest(target.encode())
        self.log = self.folder / "worker.log"
        self._problem = self.folder / "problem.txt"

    def create(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)

    def add(self, transcript: Path) -> None:
        """Each call makes an entry of its own, so one that comes while the worker reads is not lost."""
        self.create()
        draft = self.folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.draft"
        draft.write_bytes(os.fsencode(transcript))
        draft.rename(draft.with_suffix(".entry"))

    def entries(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("*.entry"))

    def is_busy(self) -> bool:
        return bool(self.entries()) and not self.problem()

    def problem(self) -> str:
        """Why the last try left something unstored, if it did."""
        with suppress(FileNotFoundError):
            return self._problem.read_text("utf-8")
        return ""

    @contextmanager
    def new_part(self, transcript: Path) -> Iterator[Path]:
        """A copy of what has not been stored, which counts as stored once the block ends well.

        So a long session is not read whole at every turn, and what was erased does not come back with it.
        """
        mark = self.folder / f"{_digest(os.fsencode(transcript))}.stored"
        with transcript.open("rb") as file, tempfile.TemporaryDirectory() as folder:
            start = 0
            with suppress(FileNotFoundError, ValueError):
                place, ending = mark.read_text("ascii").split()
                # A transcript that was rewritten is read from its start.
                start = int(place) if _ending(file, int(place)) == ending else 0
            file.seek(start)
            part, end = Path(folder, transcript.name), start
            with part.open("wb") as copy:
                for line in file:
                    copy.write(line)
                    if not line.endswith(b"\n"):
                        break
                    end += len(line)
            yield part
            mark.write_text(f"{end} {_ending(file, end)}", "ascii")

    def work_off(self, store: Callable[[Path], None]) -> None:
        """Try each entry once, unless another process is at it. Those that fail stay for the next time."""
        from filelock import FileLock, Timeout

        tried: set[Path] = set()
        # The holder looks again after it lets go, since whoever found the lock taken has left.
        while set(self.entries()) - tried:
            try:
                with FileLock(self.folder / "worker.lock", timeout=0):
                    entries = self.entries()
                    tried.update(entries)
                    self._store_each(entries, store)
            except Timeout:
                return

    def _store_each(self, entries: list[Path], store: Callable[[Path], None]) -> None:
        by_transcript: dict[Path, list[Path]] = {}
        for entry in entries:
            by_transcript.setdefault(Path(os.fsdecode(entry.read_bytes())), []).append(entry)
        problem = ""
        for transcript, own in by_transcript.items():
            try:
                store(transcript)
            except Exception as error:  # Whatever it is, the user must hear of it, and the rest be stored.
                problem = f"{transcript} is not stored yet. {error}"
            else:
                for entry in own:
                    entry.unlink()
        self._problem.write_text(problem, "utf-8", "backslashreplace")


def _ending(file: BinaryIO, place: int) -> str:
    """The digest of what stands just before the place."""
    start = file.seek(max(0, place - _ENDING_BYTES))
    return _digest(file.read(place - start))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
