"""Work on the files of a stopped server: dump them, load a dump, or rewrite them.

Nothing is changed in place. A new store is built in a draft home, and then takes the old one's place.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem.assets.files import written_whole
from graphmem.local import java, settings
from graphmem.local.home import Home
from graphmem.local.jars import Release

DATABASE = "neo4j"
DUMP = f"{DATABASE}.dump"
REWRITE = Path(__file__).with_name("Rewrite.java")


def dump(home: Home, draft: Home, release: Release, file: Path) -> None:
    _admin("dump the database", home, release, "dump", DATABASE, f"--to-path={draft.folder}")
    (draft.folder / DUMP).chmod(0o600)
    with written_whole(file) as partial:
        shutil.move(draft.folder / DUMP, partial)


def load(file: Path, draft: Home, release: Release) -> None:
    shutil.copyfile(file, draft.folder / DUMP)
    purpose = (
        f"restore {file}, which is not a whole backup or does not fit on the disk. The data is unchanged"
    )
    _admin(purpose, draft, release, "load", DATABASE, f"--from-path={draft.folder}")


def rewrite(home: Home, draft: Home, release: Release) -> None:
    home.configuration.write_text(settings.offline_configuration(), "utf-8")
    arguments = [f"-Xmx{settings.heap()}", str(REWRITE), str(home.folder), str(draft.folder)]
    command = java.neo4j_command([release.libraries()], *arguments)
    java.run_tool("rewrite the store. The data is unchanged", command, draft.folder)


@contextmanager
def draft_of(home: Home) -> Iterator[Home]:
    """An empty home inside this one, which is gone afterwards."""
    home.create()
    shutil.rmtree(home.draft, ignore_errors=True)
    draft = Home(home.draft)
    draft.create()
    draft.configuration.write_text(settings.offline_configuration(), "utf-8")
    try:
        yield draft
    finally:
        shutil.rmtree(draft.folder, ignore_errors=True)


def _admin(purpose: str, home: Home, release: Release, *arguments: str) -> None:
    command = java.neo4j_command(
        [release.libraries()], java.SHORT_RUN, java.ADMIN_CLASS, "database", *arguments
    )
    java.run_tool(purpose, command, home.folder)
