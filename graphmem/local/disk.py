"""A disk that fills up: refusing new data in time, and mending the log that a failed write has torn."""

import mmap
import os
import re
import shutil
from pathlib import Path

from graphmem.assets.notices import say
from graphmem.errors import UnavailableError

# Room for the write under way, and for the small ones that reading, erasing and exporting make.
RESERVE_BYTES = 64_000_000

# A transaction log of this format is a header and then transactions, each of which ends with a commit record.
_LOG_FORMAT, _HEADER_BYTES = b"\x09", 128
# A version, the type 5, the transaction's id, a time since 2020 in milliseconds, and a checksum.
_COMMIT = re.compile(rb"(?=([\x10-\x7f]\x05.{5}\0\0\0.{4}(?:[\x70-\xff]\x01|.\x02)\0\0.{4}))", re.DOTALL)
_CHECKSUM_BYTES = 4
# Enough of a transaction's start to hold its time and its number, so that no other has the same bytes.
_WINDOW = 32


def require_room(folder: Path) -> None:
    if (free := shutil.disk_usage(folder).free) < RESERVE_BYTES:
        raise UnavailableError(
            f"The disk that holds graphmem's data is nearly full: {free / 1e6:.1f} MB are free, and storing "
            f"more needs {RESERVE_BYTES / 1e6:.0f} MB. What is stored is safe. Free some space and try again."
        )


def cut_torn_write(data: Path, database: str) -> bool:
    """Cut off what follows the last commit in a stopped database's log. Returns whether there was any.

    When a write fails half way, Neo4j writes the same bytes again as it stops, and then cannot read its log.
    Its own remedy, `fail_on_corrupted_log_files=false`, would also drop good transactions after any damage.
    """
    logs = (data / "transactions" / database).glob("neostore.transaction.db.*")
    newest = max(logs, key=lambda log: int(log.suffix[1:]), default=None)
    if newest is None or (size := newest.stat().st_size) <= _HEADER_BYTES:
        return False
    with newest.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        end = _end_of_commits(log) if log[:1] == _LOG_FORMAT else size
        torn = log[end:]
    if not torn:
        return False
    kept = data / f"{newest.name}.torn-at-{end}"
    kept.write_bytes(torn)
    os.truncate(newest, end)
    say(
        f"{newest} ended in a write that was never committed, as a full disk leaves it. "
        f"Its {len(torn):,} bytes were moved to {kept}, and every committed write is kept."
    )
    return True


def _end_of_commits(log: mmap.mmap) -> int:
    """Only a record's first copy counts, since the repeated bytes may hold whole transactions."""
    ends: dict[bytes, int] = {}
    for commit in _COMMIT.finditer(log):
        ends.setdefault(commit[1], commit.end(1))
    *_, previous, last = _HEADER_BYTES, _HEADER_BYTES, *ends.values()
    # If the write was torn within the checksum, the repeated bytes begin there.
    windows = ((start, log[start : start + _WINDOW]) for start in range(last - _CHECKSUM_BYTES, last))
    is_torn = any(len(window) == _WINDOW and log.find(window, 0, start) >= 0 for start, window in windows)
    return previous if is_torn else last
