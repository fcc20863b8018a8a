"""Downloads are verified, recover from an interruption, and are not needed twice."""

import hashlib
import http.server
import json
import subprocess
import sys
import threading

import jgo.maven._core
import pytest

from graphmem.assets import conda
from graphmem.assets.cache import cached
from graphmem.errors import ServerError
from graphmem.local import setup
from graphmem.local.jars import ATTEMPTS, Jar, Release

CONTENT = b"The bytes of a jar. " * 5000
JAR = Jar(hashlib.sha256(CONTENT).hexdigest(), "org.neo4j", "neo4j", "1.0")


class Repository(http.server.ThreadingHTTPServer):
    """Serves `content` as any jar, and breaks off its next `cuts` answers half way."""

    class Answer(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.endswith(".jar"):
                self.send_error(404)
                return
            content = self.server.content
            self.server.downloads += 1
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(
                content[: len(content) // 2] if self.server.downloads <= self.server.cuts else content
            )

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Answer)
        self.content, self.cuts, self.downloads = CONTENT, 0, 0


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def repository(empty_cache, monkeypatch):
    with Repository() as server:
        url = f"http://127.0.0.1:{server.server_address[1]}"
        monkeypatch.setattr(jgo.maven._core, "DEFAULT_REMOTE_REPOS", {"central": url})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def downloaded():
    return [file.read_bytes() for file in Release((JAR,)).libraries().parent.iterdir()]


def python(code, environment=None):
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)


def test_a_jar_is_fetched_once_with_progress_on_stderr(repository, capfd):
    assert downloaded() == downloaded() == [CONTENT]
    assert repository.downloads == 1
    printed = capfd.readouterr()
    assert printed.out == ""
    assert "1/1 jars" in printed.err


def test_a_download_that_breaks_off_is_tried_again(repository):
    repository.cuts = ATTEMPTS - 1
    assert downloaded() == [CONTENT]


def test_the_next_run_recovers_from_a_failed_one(repository):
    repository.cuts = 1000
    with pytest.raises(ServerError, match=r"(?s)org\.neo4j:neo4j:1\.0.*graphmem setup"):
        downloaded()
    repository.cuts = 0
    assert downloaded() == [CONTENT]


def test_half_a_jar_left_by_a_killed_process_is_replaced(repository, empty_cache):
    left = empty_cache / "maven" / "org" / "neo4j" / "neo4j" / "1.0" / "neo4j-1.0.jar"
    left.parent.mkdir(parents=True)
    left.write_bytes(CONTENT[:100])
    assert downloaded() == [CONTENT]
    assert left.read_bytes() == CONTENT


def test_a_jar_with_another_checksum_is_never_kept(repository, empty_cache):
    repository.content = b"Something else."
    with pytest.raises(ServerError, match="SHA-256"):
        downloaded()
    assert list(empty_cache.rglob("*.jar")) == []


def test_a_folder_whose_filler_died_is_filled_anew(empty_cache):
    python(
        "import os; from graphmem.assets.cache import cached\n"
        "cached('java', lambda folder: ((folder / 'half').touch(), os._exit(1)))"
    )
    assert (empty_cache / "java" / "half").exists()
    folder = cached("java", lambda empty: (empty / "whole").touch())
    assert {file.name for file in folder.iterdir()} == {"whole", ".complete"}


def test_a_conda_package_works_with_no_download_left_in_the_cache(empty_cache):
    packer = conda.program("zstd", "*", "zstd")
    assert subprocess.run([packer, "--version"], capture_output=True).returncode == 0
    assert {each.name for each in empty_cache.iterdir() if each.is_dir()} == {"zstd-x"}
    assert list(empty_cache.rglob("index.json")) == list(empty_cache.rglob("index")) == []


def test_with_no_network_the_first_setup_says_what_failed(no_network, tmp_path):
    no_network.requests.clear()
    done = python("import graphmem.local as l; l.setup()", no_network.environment(GRAPHMEM_CACHE=tmp_path))
    assert "ServerError: Could not download Java" in done.stderr
    assert "graphmem setup" in done.stderr
    assert no_network.requests


def test_after_setup_nothing_is_fetched_or_sent(no_network):
    cache = setup()
    no_network.requests.clear()
    code = "from graphmem.cli.server import setup; setup(as_json=True)"
    done = python(code, no_network.environment())
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == {"cache": str(cache)}
    assert no_network.requests == []
