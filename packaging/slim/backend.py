"""Builds graphmem-slim with setuptools, in a temporary folder that holds the repository's packages.

setuptools reads nothing above a project's folder, and symbolic links do not survive a clone on Windows.
"""

import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from setuptools import build_meta

HERE = Path(__file__).resolve().parent
# A source distribution is such a folder already.
ROOT = HERE if (HERE / "PKG-INFO").exists() else HERE.parents[1]


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None) -> str:
    target = str(Path(wheel_directory).resolve())
    with _assembled():
        return build_meta.build_wheel(target, config_settings)


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    target = str(Path(sdist_directory).resolve())
    with _assembled():
        Path("MANIFEST.in").write_text("include backend.py\n")
        return build_meta.build_sdist(target, config_settings)


@contextmanager
def _assembled() -> Iterator[None]:
    project = tomllib.loads((HERE / "pyproject.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for file in (HERE / "pyproject.toml", HERE / "backend.py", ROOT / "README.md", ROOT / "LICENSE"):
            shutil.copy(file, folder)
        for package in project["tool"]["setuptools"]["package-dir"].values():
            shutil.copytree(ROOT / package, package, ignore=shutil.ignore_patterns("__pycache__"))
        yield
