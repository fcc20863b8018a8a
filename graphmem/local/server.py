"""The life of the local server: start, status and stop."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from graphmem.errors import ServerError, UnavailableError
from graphmem.local import extensions, java, process, settings
from graphmem.local.address import Address, Ports, choose_ports, is_free
from graphmem.local.folders import home_folder, locked, say
from graphmem.local.home import Home, Launch
from graphmem.local.jars import LOCK, Release

START_SECONDS = 300
PORT_ATTEMPTS = 3


@dataclass(frozen=True)
class Status:
    """`address` is set while the server accepts clients; `outdated`, while a restart would renew it."""

    home: Path
    running: bool = False
    pid: int | None = None
    address: Address | None = None
    version: str | None = None
    outdated: bool = False


class LocalServer:
    """The private Neo4j of one home folder. Any number of threads and processes may share it.

    `lock` names the jars of another Neo4j release, and `plugin=False` leaves out graphmem's procedures.
    """

    def __init__(self, home: Path | None = None, *, lock: Path = LOCK, plugin: bool = True) -> None:
        self.home = home_folder() if home is None else Path(home).expanduser().resolve()
        self._files = Home(self.home / "neo4j")
        self._mutex = self.home / "server.lock"
        self._release = Release.read(lock)
        self._plugin = plugin

    def start(self, *, renew: bool = False) -> Address:
        """Start it unless it runs. With `renew`, restart one whose plugin or Neo4j is out of date."""
        with locked(self._mutex):
            status = self._settled_status()
            if status.address and status.outdated and not renew:
                say(
                    "the local Neo4j runs older procedures or jars. `graphmem server start` restarts it with ours."
                )
            elif status.address is None or status.outdated:
                self._stop()
                address = self._start()
                say(f"Neo4j is running at {address.uri} and stays up. Stop it with `graphmem server stop`.")
                return address
            assert status.address is not None
            return status.address

    def stop(self) -> bool:
        """Shut it down and keep its data. Returns whether it was running."""
        if not self._files.folder.exists():
            return self._stop()
        with locked(self._mutex):
            return self._stop()

    def status(self) -> Status:
        """Starts, downloads and creates nothing."""
        launch, password = self._files.last_launch(), self._files.password()
        running = self._process()
        if running is None:
            return Status(self.home)
        if launch is None or password is None:
            return Status(self.home, running=True, pid=running.pid)
        return Status(
            self.home,
            running=True,
            pid=running.pid,
            address=launch.ports.address(password) if _listens(running, launch.ports) else None,
            version=launch.version,
            outdated=(launch.version, launch.extensions) != (self._release.version, extensions.fingerprint()),
        )

    def logs(self, lines: int = 100) -> str:
        """The end of what Neo4j has printed since it was last started."""
        return self._files.last_output(lines)

    def _process(self) -> psutil.Process | None:
        launch = self._files.last_launch()
        return process.find(self._files.folder, launch.pid if launch else None)

    def _settled_status(self) -> Status:
        """Wait for a server that is still starting, because its starter was interrupted, or is going down."""
        status = self.status()
        running, launch = self._process() if status.running else None, self._files.last_launch()
        if running and launch and status.address is None:
            self._wait(running, launch.ports)
            return self.status()
        return status

    def _stop(self) -> bool:
        running = self._process()
        if running is not None:
            process.end(running)
        return running is not None

    def _start(self) -> Address:
        for _ in range(PORT_ATTEMPTS):
            previous = self._files.last_launch()
            ports = choose_ports(previous.ports if previous else None)
            password = self._prepare(ports)
            if self._wait(self._launch(ports), ports):
                return ports.address(password)
            if is_free(ports.bolt) and is_free(ports.http):
                break  # Otherwise another program took a port while Neo4j was starting.
        raise ServerError(f"Neo4j exited while starting. It said, in {self._files.output}:\n{self.logs(30)}")

    def _prepare(self, ports: Ports) -> str:
        self._files.create()
        self._files.configuration.write_text(settings.configuration(ports), "utf-8")
        if self._plugin:
            extensions.write_plugin(self._files.plugin, self._release)
        if self._files.password() is None:
            self._files.create_password(self._release)
        password = self._files.password()
        assert password is not None
        return password

    def _launch(self, ports: Ports) -> psutil.Process:
        class_path = [self._release.libraries(), *extensions.styled_browser(self._release)]
        arguments = [f"-Xmx{settings.heap()}", *process.server_arguments(self._files.folder)]
        command = java.neo4j_command(class_path, *arguments)
        launch = Launch(ports, self._release.version, extensions.fingerprint())
        self._files.record(launch)
        say(f"starting Neo4j in {self.home}")
        running = process.launch(command, self._files.folder, self._files.output)
        self._files.record(replace(launch, pid=running.pid))
        return running

    def _wait(self, running: psutil.Process, ports: Ports) -> bool:
        """Whether it came up, rather than exited."""
        deadline = time.monotonic() + START_SECONDS
        while process.is_alive(running):
            if _listens(running, ports) and " Started." in self.logs():
                return True
            if time.monotonic() > deadline:
                raise UnavailableError(
                    f"Neo4j has not come up in {START_SECONDS} seconds. See `graphmem server logs`, then try "
                    "again to wait longer, or run `graphmem server stop` first."
                )
            time.sleep(0.2)
        return False


def _listens(running: psutil.Process, ports: Ports) -> bool:
    return {ports.bolt, ports.http} <= process.listening_ports(running)
