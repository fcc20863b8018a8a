"""Folders of the cache, each filled once."""

import shutil
from collections.abc import Callable
from pathlib import Path

from graphmem.assets.folders import cache_folder
from graphmem.assets.locks import locked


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
