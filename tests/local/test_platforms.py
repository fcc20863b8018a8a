"""What macOS and Windows do differently, played on whichever system runs the tests."""

import os
import subprocess
import sys

import psutil
import pytest

from graphmem.assets import conda
from graphmem.errors import ServerError
from graphmem.local import java, process


def test_a_process_whose_command_line_cannot_be_read_is_passed_over(tmp_path, monkeypatch):
    command = [sys.executable, "-c", "print(flush=True); input()", *process.server_arguments(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.readline()

        def as_on_macos(self, cmdline=psutil.Process.cmdline):
            if self.pid != server.pid:
                raise SystemError("proc_cmdline returned a result with an exception set")
            return cmdline(self)

        monkeypatch.setattr(psutil.Process, "cmdline", as_on_macos)
        assert process.find(tmp_path, os.getpid()).pid == server.pid
        server.kill()


@pytest.fixture
def windows(monkeypatch):
    conda.java_prefix()
    monkeypatch.setattr(sys, "platform", "win32")


@pytest.mark.parametrize("job_allows", [True, False])
def test_on_windows_the_server_leaves_the_client_s_job_if_it_may(
    windows, job_allows, tmp_path, monkeypatch, capsys
):
    started = []

    class Created:
        def __init__(self, command, creationflags, **options):
            if creationflags & process.BREAKAWAY_FROM_JOB and not job_allows:
                raise PermissionError(13, "Access is denied")
            started.append(creationflags)
            self.pid, self.wait = os.getpid(), lambda: None

    monkeypatch.setattr(subprocess, "Popen", Created)
    process.launch(["java"], tmp_path, tmp_path / "log")
    assert started == [process.NO_WINDOW | process.BREAKAWAY_FROM_JOB * job_allows]
    assert ("graphmem server start" in capsys.readouterr().err) != job_allows


def test_on_windows_java_finds_its_environment_s_runtime_first(windows, tmp_path):
    path, prefix = java.environment(tmp_path)["PATH"].split(os.pathsep), conda.java_prefix()
    assert path[0] == str(prefix)
    assert str(prefix / "Library" / "bin") in path
    assert path[-1] == os.environ["PATH"].split(os.pathsep)[-1]


def test_a_package_s_program_is_found_or_named(tmp_path, monkeypatch):
    prefix = conda.java_prefix()
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path))
    (tmp_path / f"openjdk-{conda.JAVA_VERSION}").symlink_to(prefix)
    compiler = conda.program("openjdk", conda.JAVA_VERSION, "javac")
    assert conda.JAVA_VERSION in subprocess.run([compiler, "-version"], capture_output=True, text=True).stdout
    with pytest.raises(ServerError, match="no program called sh"):
        conda.program("openjdk", conda.JAVA_VERSION, "sh")
