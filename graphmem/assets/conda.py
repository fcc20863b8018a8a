"""Java and other packages, from conda-forge. rattler checks each package's SHA-256."""

import os
import shutil
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graphmem.assets.cache import cached
from graphmem.assets.notices import say
from graphmem.errors import ServerError

CHANNEL = "conda-forge"
JAVA_VERSION = "25.0.2"
# What activating an environment puts on the path there.
_WINDOWS_FOLDERS = ("", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin")


def environment(package: str, version: str, *, title: str | None = None) -> Path:
    """The folder in the cache where a package and all that it needs are installed, on first use.

    `version` is as conda writes it, such as `25.0.2`, `22.*` or `*`. `title` names it to the user.
    """
    title = title or package
    wanted = version if "*" in version else f"=={version}"
    install = partial(_install, f"{package} {wanted}")
    return cached(
        f"{title.lower()}-{version.replace('*', 'x')}",
        lambda folder: _download(f"{title} {version}", install, folder),
    )


def program(package: str, version: str, name: str) -> Path:
    """A package's program, such as `program("llama.cpp", "*", "llama-server")`."""
    found = shutil.which(name, path=os.pathsep.join(_program_folders(environment(package, version))))
    if found is None:
        raise ServerError(f"{CHANNEL}'s {package} {version} has no program called {name}.")
    return Path(found)


def search_path(prefix: Path) -> str:
    """PATH for an environment's programs. Windows finds their libraries by it, the C runtime among them."""
    return os.pathsep.join([*_program_folders(prefix), os.environ.get("PATH", os.defpath)])


def _program_folders(prefix: Path) -> list[str]:
    names = _WINDOWS_FOLDERS if sys.platform == "win32" else ("bin",)
    return [str(prefix / name) for name in names]


def java_prefix() -> Path:
    return environment("openjdk", JAVA_VERSION, title="Java")


def java_program(name: str) -> Path:
    """A program of the pinned JDK, such as `java` or `javac`."""
    prefix = java_prefix()
    if sys.platform == "win32":
        return prefix / "Library" / "lib" / "jvm" / "bin" / f"{name}.exe"
    return prefix / "lib" / "jvm" / "bin" / name


def _download(what: str, fetch: Callable[[Path, Path], Coroutine[Any, Any, None]], folder: Path) -> None:
    """`fetch` gets the folder, and a place for the index and the packages, which is deleted afterwards."""
    import asyncio

    say(f"downloading {what} into {folder}")
    try:
        # On a thread of its own, because the caller's may be running an event loop.
        with (
            TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as downloads,
            ThreadPoolExecutor(1) as thread,
        ):
            thread.submit(asyncio.run, fetch(folder, Path(downloads))).result()
    except Exception as error:  # rattler's errors share no narrower base.
        raise ServerError(
            f"Could not download {what} from {CHANNEL}: {error}\n"
            "Check the network and the free disk space, then run `graphmem setup`."
        ) from error


async def _install(spec: str, prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        [CHANNEL],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
    )
