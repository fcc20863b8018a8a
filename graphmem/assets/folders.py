"""Where graphmem keeps data and downloads."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    """The local server's data: `GRAPHMEM_HOME`, or the platform's folder for application data."""
    return _folder("GRAPHMEM_HOME", platformdirs.user_data_path("graphmem", appauthor=False))


def cache_folder() -> Path:
    """Whatever can be downloaded or built again: `GRAPHMEM_CACHE`, or the platform's cache folder."""
    return _folder("GRAPHMEM_CACHE", platformdirs.user_cache_path("graphmem", appauthor=False))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
