"""Neo4j's jars, fetched from Maven Central by the coordinates and checksums in a lock file."""

import hashlib
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from graphmem.assets.cache import cached
from graphmem.assets.folders import cache_folder
from graphmem.assets.locks import locked
from graphmem.assets.notices import say
from graphmem.errors import ServerError

LOCK = Path(__file__).with_name("neo4j.lock")
BROWSER = "neo4j-browser"
THREADS = 8
ATTEMPTS = 3


@dataclass(frozen=True)
class Jar:
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def file_name(self) -> str:
        return "-".join(filter(None, (self.group, self.artifact, self.version, self.classifier))) + ".jar"


@dataclass(frozen=True)
class Release:
    """One version of Neo4j, as the jars that make it up."""

    jars: tuple[Jar, ...]

    @classmethod
    def read(cls, lock: Path = LOCK) -> "Release":
        """Each line of a lock is `SHA256 group:artifact:version[:classifier]`."""
        lines = [line.split() for line in lock.read_text("utf-8").splitlines() if not line.startswith("#")]
        return cls(tuple(Jar(sha256, *coordinates.split(":")) for sha256, coordinates in lines))

    @property
    def version(self) -> str:
        return next(jar.version for jar in self.jars if (jar.group, jar.artifact) == ("org.neo4j", "neo4j"))

    def libraries(self) -> Path:
        """The class path entry for the server's jars, which are downloaded if need be."""
        return self._folder() / "lib" / "*"

    def browser(self) -> Path | None:
        """Neo4j Browser's jar, if the lock has it."""
        return next((self._folder() / jar.file_name for jar in self.jars if jar.artifact == BROWSER), None)

    def _folder(self) -> Path:
        digest = hashlib.sha256("".join(jar.sha256 for jar in self.jars).encode()).hexdigest()
        return cached(f"neo4j-{self.version}-{digest[:8]}", self._fill)

    def _fill(self, folder: Path) -> None:
        say(f"downloading Neo4j Community {self.version} (GPLv3) into {folder}")
        repository = cache_folder() / "maven"
        (folder / "lib").mkdir()
        with locked(cache_folder() / "maven.lock"):
            for jar, path in fetch_all(self.jars, repository).items():
                _link(path, folder / ("" if jar.artifact == BROWSER else "lib") / jar.file_name)


def _link(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def fetch_all(jars: tuple[Jar, ...], repository: Path) -> dict[Jar, Path]:
    """Fetch into a Maven repository folder. Jars that an earlier try completed are not fetched again."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        futures = {pool.submit(fetch, jar, repository): jar for jar in jars}
        paths = {}
        for future in as_completed(futures):
            paths[futures[future]] = future.result()
            _show_progress(len(paths), len(jars))
        return paths
    finally:
        pool.shutdown(cancel_futures=True)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r  {done}/{total} jars", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done % 50 == 0 or done == total:
        say(f"{done}/{total} jars")


def fetch(jar: Jar, repository: Path) -> Path:
    """jgo trusts any file that exists and only warns of a bad checksum, so each is verified here."""
    from jgo.maven import MavenContext

    maven = MavenContext(repo_cache=repository, timeout=60)
    artifact = maven.project(jar.group, jar.artifact).at_version(jar.version).artifact(jar.classifier)
    for _ in range(ATTEMPTS):
        try:
            path = artifact.resolve()
        except (OSError, RuntimeError) as error:
            problem = str(error)
        else:
            if sha256_of(path) == jar.sha256:
                return path
            problem = "its SHA-256 is not the pinned one"
        if artifact.cached_path:
            artifact.cached_path.unlink(missing_ok=True)
    raise ServerError(
        f"Could not download {jar.group}:{jar.artifact}:{jar.version} from Maven Central: {problem}\n"
        "Check the network and the free disk space, then run `graphmem setup`; it goes on where it stopped."
    )


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
