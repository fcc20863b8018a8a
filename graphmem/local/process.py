"""Neo4j as a process that outlives the one that started it."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import psutil

from graphmem.assets.notices import say
from graphmem.errors import ServerError
from graphmem.local.java import cannot_run, environment, tool_mark

T = TypeVar("T")
MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
STOP_SECONDS = 120
# Windows' flags for a new process, which `subprocess` defines only there.
NO_WINDOW, BREAKAWAY_FROM_JOB = 0x08000000, 0x01000000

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
    with output.open("wb") as log:
        start = partial(
            subprocess.Popen,
            command,
            cwd=folder,
            env=environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            child = _outside_job(start) if sys.platform == "win32" else start()
        except OSError as error:
            raise cannot_run(command[0], error) from error
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, name="graphmem-reaper", daemon=True).start()  # Leaves no zombie.
    return process


def _outside_job(start: Callable[..., T]) -> T:
    """An MCP client puts us in a job object, and Windows kills all that is in it when the client ends."""
    try:
        return start(creationflags=NO_WINDOW | BREAKAWAY_FROM_JOB)
    except PermissionError:
        say(
            "the program that runs graphmem lets nothing outlive it, so Neo4j will end with it. No data is "
            "lost by that. To keep Neo4j up, run `graphmem server start` in a terminal first."
        )
        return start(creationflags=NO_WINDOW)


def find(folder: Path, likely_pid: int | None) -> psutil.Process | None:
    """The server of that folder. A recorded pid is only a hint: it may be stale, reused or never written."""
    arguments = server_arguments(folder)
    found = (process for process, words in _commands(likely_pid) if words[-len(arguments) :] == arguments)
    return next(found, None)


def end_tools(folder: Path) -> None:
    """Kill the tools that a killed process left at work on that folder's files."""
    for process, words in _commands(None):
        if tool_mark(folder) in words:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            _ends_within(process, STOP_SECONDS)


def _commands(first: int | None) -> Iterator[tuple[psutil.Process, list[str]]]:
    def pids() -> Iterator[int]:
        yield from [first] if first else []
        yield from psutil.pids()

    for pid in pids():
        try:
            process = psutil.Process(pid)
            words = process.cmdline()
        except (psutil.Error, SystemError):  # macOS gives the second for some of other users' processes.
            continue
        yield process, words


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
        if subprocess.run(sender, creationflags=NO_WINDOW, timeout=30).returncode == 0:
            return
    process.terminate()


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.1)
    return not is_alive(process)
