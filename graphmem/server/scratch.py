"""Temporary files that hold tenants' text, and must not outlast a service that is killed."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import IO

import psutil

from graphmem.errors import GraphMemError

_PREFIX = "graphmem-service-"


@contextmanager
def path_of(nameless: IO[bytes]) -> Iterator[Path]:
    """A path that opens a temporary file. Only Linux has one for a file that is in no folder."""
    if sys.platform == "linux":
        descriptor = nameless.fileno()
        nameless.flush()
        yield Path(f"/proc/self/fd/{descriptor}")
        return
    with folder() as private:
        with (private / "upload").open("xb") as copy:
            shutil.copyfileobj(nameless, copy)
        yield private / "upload"


@contextmanager
def folder() -> Iterator[Path]:
    """A private folder, which errors do not name."""
    with TemporaryDirectory(prefix=f"{_PREFIX}{os.getpid()}-") as name:
        private = Path(name).resolve()
        try:
            yield private
        except GraphMemError as error:
            raise type(error)(str(error).replace(f"{private}{os.sep}", "")) from error.__cause__


def sweep() -> None:
    """Before serving, delete the folders of killed services. In a container, one had this process's id."""
    for left in Path(gettempdir()).glob(f"{_PREFIX}*"):
        owner = left.name.removeprefix(_PREFIX).partition("-")[0]
        if owner.isdecimal() and (int(owner) == os.getpid() or not psutil.pid_exists(int(owner))):
            shutil.rmtree(left, ignore_errors=True)
