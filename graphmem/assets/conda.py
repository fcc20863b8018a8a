"""Java and the spaCy model, from conda-forge. rattler checks each package's SHA-256."""

import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graphmem.assets.cache import cached
from graphmem.assets.folders import cache_folder
from graphmem.assets.notices import say
from graphmem.errors import ServerError

CHANNEL = "conda-forge"
JAVA_VERSION = "25.0.2"
SPACY_MODEL = "en_core_web_md"
SPACY_MODEL_VERSION = "3.8.0"
SPACY_MODEL_SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"


def java_program(name: str) -> Path:
    """A program of the pinned JDK, such as `java` or `javac`."""
    prefix = cached(f"java-{JAVA_VERSION}", lambda folder: _download(f"Java {JAVA_VERSION}", _java, folder))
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


def _download(what: str, fetch: Callable[[Path], Coroutine[Any, Any, None]], folder: Path) -> None:
    import asyncio

    say(f"downloading {what} into {folder}")
    try:
        # On a thread of its own, because the caller's may be running an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, fetch(folder)).result()
    except Exception as error:  # rattler's errors share no narrower base.
        raise ServerError(
            f"Could not download {what} from {CHANNEL}: {error}\n"
            "Check the network and the free disk space, then run `graphmem setup`."
        ) from error


async def _java(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        [CHANNEL],
        [f"openjdk =={JAVA_VERSION}"],
        gateway=rattler.Gateway(cache_dir=cache_folder() / "conda" / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=cache_folder() / "conda" / "packages",
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
    )


async def _spacy_model(folder: Path) -> None:
    """Only unpacked: installing it would bring a second Python and a second spaCy."""
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=cache_folder() / "conda" / "index")
    spec = f"spacy-model-{SPACY_MODEL} =={SPACY_MODEL_VERSION}"
    found = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    pinned = bytes.fromhex(SPACY_MODEL_SHA256)
    urls = [record.url for records in found for record in records if record.sha256 == pinned]
    if not urls:
        raise LookupError(f"it lists no {spec} with the pinned checksum")
    sha256, _ = await download_and_extract(rattler.Client(), urls[0], folder, pinned)
    if sha256 != pinned:
        raise ValueError("the package does not have the pinned checksum")
