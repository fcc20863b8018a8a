"""The files of one local server."""

import json
import secrets
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from graphmem.assets.files import write_private
from graphmem.local import java
from graphmem.local.address import Ports
from graphmem.local.jars import Release


@dataclass(frozen=True)
class Launch:
    """What the server was last started with."""

    ports: Ports
    version: str
    extensions: str
    pid: int | None = None


class Home:
    """Neo4j's own home folder, which only its owner can enter, and graphmem's notes in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.configuration = folder / "conf" / "neo4j.conf"
        self.plugin = folder / "plugins" / "graphmem.jar"
        self.output = folder / "logs" / "console.log"
        self.password_file = folder / "password"
        self.draft = folder / "draft"
        self.own_settings = folder.parent / "neo4j.conf"
        # There from a start until a stop: without a process, it means that the server has died.
        self.should_run = folder / "wanted"
        # There from a start until a client has warmed the server up.
        self.cold = folder / "cold"
        self._replaced = folder / "data.replaced"
        self._launch = folder / "launch.json"

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for name in ("conf", "logs", "plugins", "web"):
            (self.folder / name).mkdir(exist_ok=True)
        if not self.data.exists():  # A process may have died between the renames of `take_data_of`.
            self._put_back_data()

    def has_data(self) -> bool:
        return self.data.exists() or self._replaced.exists()

    def take_data_of(self, draft: "Home") -> None:
        """The draft's database with our login. Cut short at any point, it leaves the old or the new."""
        draft.forget_login()
        for kept, target in zip(self.login_folders(), draft.login_folders(), strict=True):
            if kept.exists():
                shutil.copytree(kept, target)
        self.drop_replaced_data()
        if self.data.exists():
            self.data.rename(self._replaced)
        draft.data.rename(self.data)
        self.drop_replaced_data()

    def _put_back_data(self) -> None:
        if self._replaced.exists():
            self._replaced.rename(self.data)

    def drop_replaced_data(self) -> None:
        self._discard(self._replaced)

    def _discard(self, folder: Path) -> None:
        """Renamed first, so that a half-deleted store is never taken for a whole one."""
        discarded = self.folder / "discarded"
        if discarded.exists():
            shutil.rmtree(discarded)
        if folder.exists():
            shutil.rmtree(folder.rename(discarded))

    def drop_logs(self) -> None:
        """Neo4j's error reports may quote a value."""
        shutil.rmtree(self.output.parent)
        self.output.parent.mkdir()

    def login_folders(self) -> list[Path]:
        """Neo4j's system database, which holds its users and no memory."""
        return [self.data / "dbms", self.data / "databases" / "system", self.data / "transactions" / "system"]

    def forget_login(self) -> None:
        for folder in self.login_folders():
            shutil.rmtree(folder, ignore_errors=True)

    def last_launch(self) -> Launch | None:
        try:
            fields = json.loads(self._launch.read_text("utf-8"))
            return Launch(**fields | {"ports": Ports(**fields["ports"])})
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            return None

    def record(self, launch: Launch) -> None:
        write_private(self._launch, json.dumps(asdict(launch)))

    def password(self) -> str | None:
        try:
            return self.password_file.read_text("utf-8").strip() or None
        except FileNotFoundError:
            return None

    def create_password(self, release: Release) -> str:
        """Replace the login. The password goes to Java in a file, which no process list shows."""
        self.forget_login()
        password = secrets.token_hex(16)
        words = self.folder / "password.args"
        write_private(words, f"{java.ADMIN_CLASS} dbms set-initial-password {password}")
        try:
            command = java.neo4j_command([release.libraries()], java.SHORT_RUN, f"@{words.name}")
            java.run_tool("set the password", command, self.folder, secret=password)
        finally:
            words.unlink()
        write_private(self.password_file, password)
        return password

    def last_output(self, lines: int) -> str:
        try:
            return "\n".join(self.output.read_text("utf-8", errors="replace").splitlines()[-lines:])
        except FileNotFoundError:
            return ""
