"""What graphmem adds to Neo4j: the procedures' plugin, and its style for Browser."""

import hashlib
import shutil
import zipfile
from importlib import resources
from pathlib import Path

from graphmem.assets.cache import cached
from graphmem.assets.conda import java_program
from graphmem.assets.files import written_whole
from graphmem.local.jars import Release
from graphmem.local.java import run_tool

CYPHER = Path(str(resources.files("graphmem_cypher")))
PLUGIN_JAVA_RELEASE = "21"  # The oldest Java that Neo4j runs on, so that the jar suits any server.


def _sources() -> list[Path]:
    return sorted((CYPHER / "plugin").glob("*.java"))


def _procedures() -> list[Path]:
    return sorted((CYPHER / "procedures").glob("*.cypher"))


def _style() -> Path:
    return CYPHER / "browser" / "graphmem.grass"


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.name.encode() + b"\0" + file.read_bytes() + b"\0")
    return digest.hexdigest()[:12]


def fingerprint() -> str:
    """Changes when any file of the plugin or the style does."""
    return _digest([*_sources(), *_procedures(), _style()])


def write_plugin(target: Path, release: Release) -> None:
    """Write the jar that offers `graphmem.decay` and the other procedures."""
    classes = cached(f"plugin-{_digest(_sources())}", lambda folder: _compile(release, folder))
    entries = {file.relative_to(classes).as_posix(): file for file in sorted(classes.rglob("*.class"))}
    entries |= {f"graphmem/{file.name}": file for file in _procedures()}
    with (
        written_whole(target) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as jar,
    ):
        for name, file in entries.items():
            jar.write(file, name)


def _compile(release: Release, folder: Path) -> None:
    options = ["--release", PLUGIN_JAVA_RELEASE, "-proc:none", "-encoding", "UTF-8", "-d", str(folder)]
    command = [str(java_program("javac")), *options, "-cp", str(release.libraries()), *map(str, _sources())]
    run_tool("compile the plugin", command, folder)


def styled_browser(release: Release) -> list[Path]:
    """A copy of Browser's jar with our style in it: Neo4j serves nothing from beside that jar."""
    original = release.browser()
    if original is None:
        return []

    def fill(folder: Path) -> None:
        with zipfile.ZipFile(
            shutil.copyfile(original, folder / original.name), "a", strict_timestamps=False
        ) as jar:
            jar.write(_style(), f"browser/{_style().name}")

    return [cached(f"browser-{release.version}-{_digest([_style()])}", fill) / original.name]
