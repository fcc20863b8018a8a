"""The life of the local server: start, status, stop, and the jobs for which it pauses."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import psutil

from graphmem.assets.folders import home_folder
from graphmem.assets.locks import locked
from graphmem.assets.notices import say
from graphmem.errors import InvalidInputError, ServerError, UnavailableError
from graphmem.local import disk, extensions, health, java, process, settings, store_files
from graphmem.local.address import Address, Ports, choose_ports, is_free
from graphmem.local.home import Home, Launch
from graphmem.local.jars import LOCK, Release

START_SECONDS = 300
PORT_ATTEMPTS = 3


@dataclass(frozen=True)
class Status:
    """`address` is set while it accepts clients; `outdated`, while a restart would renew it.

    A process whose database has failed is not `running`. It has a `pid`, and Neo4j's words in `problem`.
    """

    home: Path
    running: bool = False
    pid: int | None = None
    address: Address | None = None
    version: str | None = None
    outdated: bool = False
    problem: str | None = None


class LocalServer:
    """The private Neo4j of one home folder. Any number of threads and processes may share it.

    `lock` names the jars of another Neo4j release, and `plugin=False` leaves out graphmem's procedures.
    """

    def __init__(self, home: Path | None = None, *, lock: Path = LOCK, plugin: bool = True) -> None:
        self.home = home_folder() if home is None else Path(home).expanduser().resolve()
        self._files = Home(self.home / "neo4j")
        self._release = Release.read(lock)
        self._plugin = plugin
        self._store = store_files.StoreFiles(self._files, self._release)

    def start(self, *, renew: bool = False) -> Address:
        """Start it unless it runs. With `renew`, restart one whose plugin or Neo4j is out of date."""
        with self._alone():
            return self._ensure_running(renew=renew)

    def revive(self) -> Address | None:
        """Start it again if it or its database has died. None if it was stopped, or never started."""
        if not self._files.should_run.exists():
            return None
        with self._alone():
            return self._ensure_running(renew=False) if self._files.should_run.exists() else None

    def stop(self) -> bool:
        """Shut it down and keep its data. Returns whether it was running."""
        if not self.home.is_dir():
            return self._stop()
        with self._alone():
            self._files.should_run.unlink(missing_ok=True)
            self._store.clear_draft()
            return self._stop()

    def status(self) -> Status:
        """Starts, downloads and creates nothing."""
        running = self._process()
        if running is None:
            return Status(self.home)
        launch, password = self._files.last_launch(), self._files.password()
        if launch is None or password is None:
            return Status(self.home, running=True, pid=running.pid)
        address = launch.ports.address(password) if _listens(running, launch.ports) else None
        if address and (problem := health.problem(address)):
            return Status(self.home, pid=running.pid, version=launch.version, problem=problem)
        return Status(
            self.home,
            running=True,
            pid=running.pid,
            address=address,
            version=launch.version,
            outdated=(launch.version, launch.extensions) != (self._release.version, extensions.fingerprint()),
        )

    def needs_warming(self) -> bool:
        """True for the first caller after each start."""
        try:
            self._files.cold.unlink()
        except OSError:
            return False
        return True

    def has_data(self) -> bool:
        """Whether a server has ever run in this home."""
        return self._files.has_data()

    def logs(self, lines: int = 100) -> str:
        """The end of what Neo4j has printed since it was last started."""
        return self._files.last_output(lines)

    def backup(self, file: Path) -> None:
        """Write every namespace to a new file, in Neo4j's dump format. The server is down meanwhile."""
        file = Path(file).resolve()
        if file.exists() or not file.parent.is_dir():
            raise InvalidInputError(f"Cannot write {file}. Name a new file, in a folder that exists.")
        self._require_data()
        with self._alone(), self._paused(), self._store.draft() as draft:
            self._store.dump(draft, file)

    def restore(self, file: Path) -> None:
        """Replace every namespace with those of a backup. If that fails, the data stays as it was."""
        if not Path(file).is_file():
            raise InvalidInputError(f"There is no file {file}. Name one that `graphmem server backup` wrote.")
        settings.check()
        with self._alone(), ExitStack() as pause, self._store.draft() as draft:
            self._store.load(Path(file), draft)
            pause.enter_context(self._paused())
            self._files.take_data_of(draft)

    def purge(self) -> None:
        """Rewrite the store, its indexes and its logs, so that no file holds what has been erased."""
        self._require_data()
        with self._alone(), self._paused(), self._store.draft() as draft:
            self._store.rewrite(draft)
            self._files.drop_logs()
            self._files.take_data_of(draft)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with locked(self.home / "server.lock"):
            try:
                yield
            except OSError as error:
                raise ServerError(
                    f"The local server could not use its files: {error}. "
                    f"Check the free disk space, and that you own {self.home} and the cache."
                ) from error

    def _require_data(self) -> None:
        if not self.has_data():
            raise ServerError(f"There is no data in {self.home}. Is GRAPHMEM_HOME set as you meant?")

    @contextmanager
    def _paused(self) -> Iterator[None]:
        """Stopped on entry. On exit, running only if it was before."""
        settings.check()
        was_running = self._stop()
        try:
            yield
        finally:
            if was_running:
                self._start()

    def _ensure_running(self, *, renew: bool) -> Address:
        status = self._settled_status()
        address = status.address
        if status.problem:
            disk.require_room(self.home)  # It would only fail again.
        if address is None or (status.outdated and renew):
            settings.check()
            self._stop()
            address = self._start()
            say(f"Neo4j is running at {address.uri} and stays up. Stop it with `graphmem server stop`.")
        elif status.outdated:
            _say_outdated(self.home)
        self._files.should_run.touch()
        return address

    def _process(self) -> psutil.Process | None:
        launch = self._files.last_launch()
        return process.find(self._files.folder, launch.pid if launch else None)

    def _settled_status(self) -> Status:
        """Wait for a server that is going down, or still starting because its starter was interrupted."""
        status = self.status()
        if status.running and not status.address:
            running, launch = self._process(), self._files.last_launch()
            if running and launch:
                self._wait(running, launch.ports)
            return self.status()
        return status

    def _stop(self) -> bool:
        running = self._process()
        if running is not None:
            process.end(running)
        return running is not None

    def _start(self) -> Address:
        password = self._prepare()
        return self._store.mending(lambda: self._run(password))

    def _run(self, password: str) -> Address:
        for _ in range(PORT_ATTEMPTS):
            previous = self._files.last_launch()
            ports = choose_ports(previous.ports if previous else None)
            if self._wait(self._launch(ports), ports):
                self._verify(ports.address(password))
                self._files.drop_replaced_data()
                self._files.cold.touch()
                return ports.address(password)
            if is_free(ports.bolt) and is_free(ports.http):
                break  # Otherwise another program took a port while Neo4j was starting.
        raise ServerError(f"Neo4j exited while starting. It said, in {self._files.output}:\n{self.logs(30)}")

    def _prepare(self) -> str:
        """Returns the password."""
        self._store.clear_draft()
        self._files.create()
        self._files.configuration.write_text(settings.offline_configuration(), "utf-8")
        if self._plugin:
            extensions.write_plugin(self._files.plugin, self._release)
        return self._files.password() or self._files.create_password(self._release)

    def _launch(self, ports: Ports) -> psutil.Process:
        class_path = [self._release.libraries(), *extensions.styled_browser(self._release)]
        arguments = [f"-Xmx{settings.heap()}", *process.server_arguments(self._files.folder)]
        command = java.neo4j_command(class_path, *arguments)
        self._files.configuration.write_text(settings.configuration(ports, self._files.own_settings), "utf-8")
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
            if _listens(running, ports):
                return True
            if time.monotonic() > deadline:
                raise UnavailableError(
                    f"Neo4j has not come up in {START_SECONDS} seconds. See `graphmem server logs`, then try "
                    "again to wait longer, or run `graphmem server stop` first."
                )
            time.sleep(0.2)
        return False

    def _verify(self, address: Address) -> None:
        """Neo4j listens even when it could not open the database."""
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        try:
            health.ask(address, START_SECONDS)
        except (DriverError, Neo4jError) as error:
            self._stop()
            advice = (
                f"The reason is in {self._files.output.with_name('debug.log')}. If the disk is full, free "
                "some space and start again. If the files are damaged, use `graphmem server restore`."
            )
            if isinstance(error, AuthError):
                advice = f"Delete {self._files.password_file} to get a new password; the data stays."
            raise ServerError(f"The local Neo4j started but cannot be used: {error}\n{advice}") from error


@cache
def _say_outdated(home: Path) -> None:
    """Once a process. Restarting unasked would cut off the server's other clients."""
    say(f"the Neo4j in {home} or its procedures are out of date. `graphmem server start` renews them.")


def _listens(running: psutil.Process, ports: Ports) -> bool:
    """HTTP opens last, after the database."""
    return {ports.bolt, ports.http} <= process.listening_ports(running)
