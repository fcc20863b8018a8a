"""Java, the spaCy model and other packages, from conda-forge. rattler checks each package's SHA-256."""

import os
import shutil
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graphmem.assets.cache import cached
from graphmem.assets.notices import say
from graphmem.errors import ServerError

CHANNEL = "conda-forge"
JAVA_VERSION = "25.0.2"
SPACY_MODEL = "en_core_web_md"
SPACY_MODEL_VERSION = "3.8.0"
SPACY_MODEL_SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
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


def spacy_model() -> str:
    """What to give `spacy.load`: the model's name if it is installed, else its folder in the cache."""
    if find_spec(SPACY_MODEL) is not None:
        return SPACY_MODEL
    return str(spacy_model_folder())


def spacy_model_folder() -> Path:
    name = f"{SPACY_MODEL}-{SPACY_MODEL_VERSION}"
    package = cached(name, lambda folder: _download(f"spaCy's {SPACY_MODEL}", _spacy_model, folder))
    return package / "site-packages" / SPACY_MODEL / name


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


async def _spacy_model(folder: Path, downloads: Path) -> None:
    """Only unpacked: installing it would bring a second Python and a second spaCy."""
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=downloads / "index")
    spec = f"spacy-model-{SPACY_MODEL} =={SPACY_MODEL_VERSION}"
    found = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    pinned = bytes.fromhex(SPACY_MODEL_SHA256)
    urls = [record.url for records in found for record in records if record.sha256 == pinned]
    if not urls:
        raise LookupError(f"it lists no {spec} with the pinned checksum")
    sha256, _ = await download_and_extract(rattler.Client(), urls[0], folder, pinned)
    if sha256 != pinned:
        raise ValueError("the package does not have the pinned checksum")
