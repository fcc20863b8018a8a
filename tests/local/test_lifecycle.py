"""One home, first started by three processes at once with no network, then used as a user would."""

import json
import shutil
import socket
import stat
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from neo4j.exceptions import AuthError
from typer.testing import CliRunner

from graphmem.cli.server import app
from graphmem.errors import InvalidInputError, ServerError
from graphmem.local import Address, LocalServer, extensions, setup
from graphmem.local.settings import NO_REPORTING

START = "from graphmem.local import LocalServer; print(LocalServer().start().uri)"


@dataclass
class FirstStart:
    server: LocalServer
    printed: list[tuple[str, str]]
    command_lines: set[str]
    requests: list[bytes]


def command_lines_under(starters):
    lines = set()
    for starter in starters:
        with suppress(psutil.Error):
            lines |= {" ".join(child.cmdline()) for child in psutil.Process(starter.pid).children(True)}
    return lines


@pytest.fixture(scope="module")
def first_start(tmp_path_factory, no_network):
    setup()
    server = LocalServer(tmp_path_factory.mktemp("lifecycle") / "new home é")
    server.home.mkdir()
    own = "\ufeff# Mine\r\ndb.transaction.timeout = 7m\r\ndb.tx_log.preallocate=true\r\n"
    (server.home / "neo4j.conf").write_text(own, "utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = no_network.environment(GRAPHMEM_HOME=server.home)
    starters = [subprocess.Popen([sys.executable, "-c", START], env=environment, **pipes) for _ in range(3)]
    try:
        seen = set()
        while any(starter.poll() is None for starter in starters):
            seen |= command_lines_under(starters)
            time.sleep(0.2)
        yield FirstStart(server, [each.communicate() for each in starters], seen, list(no_network.requests))
    finally:
        server.stop()


@pytest.fixture
def local(first_start, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_HOME", str(first_start.server.home))
    first_start.server.start()
    return first_start.server


def command(*words):
    result = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def port_of(url):
    return urlsplit(url).port


def test_processes_that_start_at_once_share_one_server(first_start):
    uri = first_start.server.status().address.uri
    assert [out for out, _ in first_start.printed] == [f"{uri}\n"] * 3
    said = "".join(errors for _, errors in first_start.printed)
    assert said.count("starting Neo4j") == 1
    assert said.count("graphmem server stop") == 1


def test_after_setup_a_first_start_needs_no_network(first_start):
    assert first_start.server.status().address is not None
    assert first_start.requests == []


def test_starting_a_running_server_is_silent_and_changes_nothing(local, capfd):
    before = local.status()
    assert LocalServer().start() == before.address
    assert local.status() == before
    assert capfd.readouterr() == ("", "")


def test_only_the_owner_can_read_the_password_and_the_data(local):
    folder = local.home / "neo4j"
    assert (folder / "password").read_text() == local.start().password
    assert stat.S_IMODE((folder / "password").stat().st_mode) == 0o600
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_the_password_is_in_no_process_list_message_or_other_file(local, first_start):
    status = local.status()
    password, running = status.address.password, psutil.Process(status.pid)
    assert any("password.args" in line for line in first_start.command_lines)
    visible = [first_start.command_lines, first_start.printed, running.environ(), status, command("status")]
    assert password not in repr(visible)
    files = [file for file in local.home.rglob("*") if file.is_file()]
    assert [file.name for file in files if password.encode() in file.read_bytes()] == ["password"]


def test_a_wrong_password_is_refused(local, ask):
    address = local.start()
    with pytest.raises(AuthError):
        ask(Address(address.uri, "neo4j", "neo4j", address.browser_url), "RETURN 1")


def test_its_only_sockets_are_bolt_and_http_on_loopback(local):
    status = local.status()
    links = psutil.Process(status.pid).net_connections("inet")
    assert {link.type for link in links} == {socket.SOCK_STREAM}
    assert {link.laddr.ip.removeprefix("::ffff:") for link in links} == {"127.0.0.1"}
    ports = {port_of(status.address.uri), port_of(status.address.browser_url)}
    assert {link.laddr.port for link in links} == ports


def test_reporting_is_off(local, ask):
    query = "SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN [name, value]"
    assert dict(ask(local.start(), query, names=list(NO_REPORTING))) == dict.fromkeys(NO_REPORTING, "false")


def test_the_user_s_settings_add_to_ours_and_change_none(local, ask):
    query = "SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN [name, value]"
    expected = {"db.transaction.timeout": "7m", "db.tx_log.preallocate": "false"}
    assert dict(ask(local.start(), query, names=list(expected))) == expected


def test_neo4j_knows_every_setting_that_it_is_given(local):
    assert "Unrecognized setting" not in local.logs(1000)


def test_browser_has_our_style_and_may_call_no_other_host(local):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(local.start().browser_url + "graphmem.grass") as response:
        assert response.read() == (extensions.CYPHER / "browser" / "graphmem.grass").read_bytes()
        assert response.headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_status_gives_a_working_login_when_asked(local, ask):
    shown = command("status", "--show-password")
    assert ask(Address(shown["uri"], shown["username"], shown["password"], shown["browser_url"]), "RETURN 1")
    assert shown["running"]
    assert "password" not in command("status")


def test_logs_gives_the_last_lines(local):
    assert any(line.endswith("Started.") for line in command("logs")["lines"])
    assert len(command("logs", "--lines", "2")["lines"]) == 2


def test_a_restart_keeps_the_data_and_leaves_a_port_that_was_taken(local, ask):
    before = local.start()
    ask(before, "CREATE (:Kept {text: 'across a restart'})")
    assert command("stop") == {"stopped": True}
    assert command("stop") == {"stopped": False}
    assert not command("status")["running"]
    with socket.create_server(("127.0.0.1", port_of(before.uri))):
        after = local.start()
    assert after.uri != before.uri
    assert (after.browser_url, after.password) == (before.browser_url, before.password)
    assert ask(after, "MATCH (kept:Kept) RETURN kept.text") == ["across a restart"]


def test_a_bad_size_is_refused_before_the_server_is_stopped(local, monkeypatch):
    before = local.status()
    monkeypatch.setenv("GRAPHMEM_HEAP", "lots")
    with pytest.raises(InvalidInputError, match="GRAPHMEM_HEAP is 'lots'"):
        local.purge()
    assert local.status() == before


def test_the_plugin_is_renewed_when_a_procedure_file_changes(local, ask, tmp_path, monkeypatch, capfd):
    before = local.status()
    changed = Path(shutil.copytree(extensions.CYPHER, tmp_path / "cypher"))
    (changed / "procedures" / "decay.cypher").write_text("RETURN -size($namespace) AS facts, 0 AS episodes")
    monkeypatch.setattr(extensions, "CYPHER", changed)
    assert not before.outdated
    assert local.status().outdated

    assert local.start() == local.start() == before.address
    assert capfd.readouterr().err.count("out of date") == 1
    assert local.status().pid == before.pid

    assert not command("start")["outdated"]
    assert ask(before.address, "CALL graphmem.decay('ana') YIELD facts RETURN facts") == [-3]


def test_looking_at_an_unused_home_creates_nothing(tmp_path):
    unused = LocalServer(tmp_path / "unused")
    assert (unused.status().running, unused.logs(), unused.stop()) == (False, "", False)
    assert unused.revive() is None
    assert not unused.home.exists()


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ServerError, match=r"Cannot write to .*file.*GRAPHMEM_HOME"):
        LocalServer(tmp_path / "file" / "home").start()
