"""Work on the files of a stopped server: dump them, load a dump, or rewrite them.

Nothing is changed in place. A new store is built in a draft home, and then takes the old one's place.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem.assets.files import written_whole
from graphmem.local import java, process, settings
from graphmem.local.home import Home
from graphmem.local.jars import Release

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

    def dump(self, draft: Home, file: Path) -> None:
        if " Stopped." not in self._home.last_output(100):  # Only a recovered store can be dumped.
            self._open("recover the database", self._home)
        self._admin("dump the database", self._home, "dump", DATABASE, f"--to-path={draft.folder}")
        (draft.folder / DUMP).chmod(0o600)
        with written_whole(file) as partial:
            shutil.move(draft.folder / DUMP, partial)

    def load(self, file: Path, draft: Home) -> None:
        """Load a dump, and prove that Neo4j can open it."""
        shutil.copyfile(file, draft.folder / DUMP)
        purpose = (
            f"restore {file}, which is not a whole backup or does not fit on the disk. The data is unchanged"
        )
        self._admin(purpose, draft, "load", DATABASE, f"--from-path={draft.folder}")
        self._open(purpose, draft)

    def rewrite(self, draft: Home) -> None:
        # The tool opens the old store, after which the last server's log no longer shows that it is closed.
        self._home.output.unlink(missing_ok=True)
        self._go_offline(self._home)
        folders = str(self._home.folder), str(draft.folder)
        self._run("rewrite the store. The data is unchanged", draft, str(REWRITE), *folders)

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
