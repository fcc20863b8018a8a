"""Work on the files of a stopped server: dump them, load a dump, or rewrite them.

A new store is built in a draft home, and then takes the old one's place.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from graphmem.assets.files import written_whole
from graphmem.errors import ServerError, UnavailableError
from graphmem.local import disk, java, process, settings
from graphmem.local.home import Home
from graphmem.local.jars import Release

T = TypeVar("T")
DATABASE = "neo4j"
DUMP = f"{DATABASE}.dump"
OPEN, REWRITE = (Path(__file__).with_name(name) for name in ("Open.java", "Rewrite.java"))


class StoreFiles:
    """The tools for one home. Only the holder of its lock may use them."""

    def __init__(self, home: Home, release: Release) -> None:
        self._home = home
        self._release = release

    @contextmanager
    def draft(self) -> Iterator[Home]:
        """An empty home inside this one, which is gone afterwards."""
        self._home.create()
        self.clear_draft()
        draft = Home(self._home.draft)
        draft.create()
        try:
            yield draft
        finally:
            self.clear_draft()

    def clear_draft(self) -> None:
        """A tool outlives a client that is killed, and would keep the store locked or write to the draft."""
        if self._home.draft.exists():
            process.end_tools(self._home.folder)
            shutil.rmtree(self._home.draft, ignore_errors=True)

    def mending(self, opening: Callable[[], T]) -> T:
        """Run what opens the database, and once more if it failed on a log that a full disk has torn."""
        try:
            return opening()
        except UnavailableError:
            raise  # Neo4j is still starting, and has the log open.
        except ServerError:
            if not disk.cut_torn_write(self._home.data, DATABASE):
                raise
        return opening()

    def dump(self, draft: Home, file: Path) -> None:
        dump = partial(
            self._admin, "dump the database", self._home, "dump", DATABASE, f"--to-path={draft.folder}"
        )
        try:
            dump()
        except ServerError:  # Only a store that was closed in order can be dumped.
            self.mending(lambda: self._open("recover the database", self._home))
            (draft.folder / DUMP).unlink(missing_ok=True)
            dump()
        (draft.folder / DUMP).chmod(0o600)
        with written_whole(file) as unfinished:
            shutil.move(draft.folder / DUMP, unfinished)

    def load(self, file: Path, draft: Home) -> None:
        """Load a dump, and prove that Neo4j can open it."""
        shutil.copyfile(file, draft.folder / DUMP)
        purpose = (
            f"restore {file}, which is not a whole backup or does not fit on the disk. The data is unchanged"
        )
        self._admin(purpose, draft, "load", DATABASE, f"--from-path={draft.folder}")
        self._open(purpose, draft)

    def rewrite(self, draft: Home) -> None:
        self._go_offline(self._home)
        folders = str(self._home.folder), str(draft.folder)
        self.mending(
            lambda: self._run("rewrite the store. The data is unchanged", draft, str(REWRITE), *folders)
        )

    def _open(self, purpose: str, home: Home) -> None:
        self._run(purpose, home, java.SHORT_RUN, str(OPEN), str(home.folder))

    def _admin(self, purpose: str, home: Home, *arguments: str) -> None:
        self._run(purpose, home, java.SHORT_RUN, java.ADMIN_CLASS, "database", *arguments)

    def _run(self, purpose: str, home: Home, *arguments: str) -> None:
        self._go_offline(home)
        options = f"-Xmx{settings.heap()}", java.tool_mark(self._home.folder)
        command = java.neo4j_command([self._release.libraries()], *options, *arguments)
        java.run_tool(purpose, command, home.folder)

    @staticmethod
    def _go_offline(home: Home) -> None:
        home.configuration.write_text(settings.offline_configuration(), "utf-8")
