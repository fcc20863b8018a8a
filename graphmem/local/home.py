"""The files of one local server."""

import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from graphmem.local import java
from graphmem.local.address import Ports
from graphmem.local.folders import write_private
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
        self._launch = folder / "launch.json"
        self._password = folder / "password"

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for name in ("conf", "logs", "plugins", "web"):
            (self.folder / name).mkdir(exist_ok=True)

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
            return self._password.read_text("utf-8").strip() or None
        except FileNotFoundError:
            return None

    def create_password(self, release: Release) -> None:
        """Neo4j takes it at its first start. It goes to Java in a file, which no process list shows."""
        password = secrets.token_hex(16)
        words = self.folder / "password.args"
        write_private(words, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        try:
            command = java.neo4j_command([release.libraries()], "-XX:TieredStopAtLevel=1", f"@{words.name}")
            java.run_tool("set the password", command, self.folder, secret=password)
        finally:
            words.unlink()
        write_private(self._password, password)

    def last_output(self, lines: int) -> str:
        try:
            return "\n".join(self.output.read_text("utf-8", errors="replace").splitlines()[-lines:])
        except FileNotFoundError:
            return ""
