"""Neo4j as a process that outlives the one that started it."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from graphmem.errors import ServerError
from graphmem.local.java import cannot_run, environment

MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
STOP_SECONDS = 120

# Windows has no SIGTERM. Java shuts down in order on Ctrl-C, which only a process on its console can send.
CTRL_C = (
    "import ctypes, sys; k = ctypes.windll.kernel32; k.FreeConsole(); "
    "sys.exit(not (k.AttachConsole(int(sys.argv[1])) and k.SetConsoleCtrlHandler(None, True) "
    "and k.GenerateConsoleCtrlEvent(0, 0)))"
)


def server_arguments(folder: Path) -> list[str]:
    return [MAIN_CLASS, f"--home-dir={folder}", f"--config-dir={folder / 'conf'}", "--console-mode"]


def launch(command: list[str], folder: Path, output: Path) -> psutil.Process:
    """Start it away from our terminal and our pipes, so that whoever waits for us does not wait for it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    with output.open("wb") as log:
        try:
            child = subprocess.Popen(
                command,
                cwd=folder,
                env=environment(folder),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=flags,
            )
        except OSError as error:
            raise cannot_run(command[0], error) from error
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, name="graphmem-reaper", daemon=True).start()  # Leaves no zombie.
    return process


def find(folder: Path, likely_pid: int | None) -> psutil.Process | None:
    """The server of that folder. A recorded pid is only a hint: it may be stale, reused or never written."""
    arguments = server_arguments(folder)
    if likely_pid is not None and (process := _running_with(arguments, likely_pid)):
        return process
    return next(filter(None, (_running_with(arguments, pid) for pid in psutil.pids())), None)


def _running_with(arguments: list[str], pid: int) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.cmdline()[-len(arguments) :] == arguments:
            return process
    return None


def is_alive(process: psutil.Process) -> bool:
    """A zombie's other threads may still hold the store's lock and the ports."""
    try:
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def listening_ports(process: psutil.Process) -> set[int]:
    try:
        return {
            link.laddr.port for link in process.net_connections("tcp") if link.status == psutil.CONN_LISTEN
        }
    except psutil.NoSuchProcess:
        return set()


def end(process: psutil.Process) -> None:
    """Ask it to shut down, and kill it if it will not. Neo4j recovers from that at its next start."""
    try:
        _ask_to_stop(process)
        if not _ends_within(process, STOP_SECONDS):
            process.kill()
            _ends_within(process, STOP_SECONDS)
    except psutil.NoSuchProcess:
        return
    except psutil.AccessDenied as error:
        raise ServerError(
            f"Neo4j (pid {process.pid}) belongs to another user. Stop it as that user."
        ) from error


def _ask_to_stop(process: psutil.Process) -> None:
    if sys.platform == "win32":
        sender = [sys.executable, "-c", CTRL_C, str(process.pid)]
        if subprocess.run(sender, creationflags=subprocess.CREATE_NO_WINDOW, timeout=30).returncode == 0:
            return
    process.terminate()


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.1)
    return not is_alive(process)
