"""A full disk costs no write that was acknowledged."""

import secrets
import shutil

import psutil
import pytest
from typer.testing import CliRunner

from graphmem import Memory, ServerError, UnavailableError
from graphmem.cli.server import app
from graphmem.local import disk, process


@pytest.fixture
def local_memory(own_server, namespace, script, cheap_vectors, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("GRAPHMEM_HOME", str(own_server.home))
    own_server.start()
    own_server.needs_warming()
    with Memory(namespace, extractor=script) as memory:
        yield memory


def newest_log(server):
    logs = (server.home / "neo4j" / "data" / "transactions" / "neo4j").glob("neostore.transaction.db.*")
    return max(logs, key=lambda log: int(log.suffix[1:]))


def with_little_room(patch):
    usage = shutil.disk_usage(".")._replace(free=300_000)
    patch.setattr(shutil, "disk_usage", lambda _: usage)


def test_a_nearly_full_disk_takes_nothing_new_and_can_still_be_read(local_memory, monkeypatch):
    local_memory.add("The kayak is red.")
    with monkeypatch.context() as patch:
        with_little_room(patch)
        with pytest.raises(UnavailableError, match=r"nearly full: 0\.3 MB are free"):
            local_memory.add("The canoe is green.")
        with pytest.raises(UnavailableError, match="nearly full"):
            local_memory.add_fact("Ana", "owns", "canoe")
        assert local_memory.search("kayak")
        assert [each.text for each in local_memory.episodes()] == ["The kayak is red."]
    local_memory.add("The canoe is green.")
    assert len(local_memory.episodes()) == 2


def test_a_database_that_could_not_write_is_called_down_and_comes_back(
    local_memory, own_server, ask, monkeypatch
):
    local_memory.add("The kayak is red.")
    # A limit on the size of files makes a write fail half way, as a full disk does.
    status = own_server.status()
    java, limit = psutil.Process(status.pid), newest_log(own_server).stat().st_size + 50_000
    java.rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))
    with pytest.raises(Exception, match=r"Neo\.DatabaseError"):
        ask(status.address, "CREATE (:Torn {text: $text})", text=secrets.token_hex(200_000))

    assert not own_server.status().running
    assert CliRunner().invoke(app, ["status"]).stdout.startswith("The database is down.")
    with monkeypatch.context() as patch:
        with_little_room(patch)
        with pytest.raises(UnavailableError, match="nearly full"):
            local_memory.episodes()

    java.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
    assert [each.text for each in local_memory.episodes()] == ["The kayak is red."]
    assert ask(own_server.status().address, "MATCH (torn:Torn) RETURN count(torn)") == [0]


@pytest.fixture(scope="module")
def crashed(own_server, ask):
    """A killed server's log, and where each of its last three transactions ends."""
    address, ends = own_server.start(), []
    for number in range(3):
        ask(address, "CREATE (:Logged {number: $number, text: $text})", number=number, text="né " * 500)
        ends.append(newest_log(own_server).stat().st_size)
    (java := psutil.Process(own_server.status().pid)).kill()
    process.end(java)
    return newest_log(own_server).read_bytes(), ends


def test_wherever_the_log_is_torn_exactly_the_whole_transactions_stay(crashed, tmp_path, capsys):
    whole, (first, second, third) = crashed
    log = tmp_path / "transactions" / "neo4j" / "neostore.transaction.db.10"
    log.parent.mkdir(parents=True)
    log.with_suffix(".9").write_bytes(b"")
    tears = [*range(first + 1, third, 97), *range(second - 30, second + 30)]
    for tear in tears:
        log.write_bytes(whole[:tear] + whole[first:tear])
        assert disk.cut_torn_write(tmp_path, "neo4j")
        assert log.read_bytes() == whole[: first if tear < second else second], tear - second
    assert "every committed write is kept" in capsys.readouterr().err

    log.write_bytes(whole)
    assert not disk.cut_torn_write(tmp_path, "neo4j")


def test_a_torn_log_is_mended_and_damage_before_a_commit_is_not(crashed, own_server, ask, tmp_path, capsys):
    whole, (first, _, _) = crashed
    log, unreadable = newest_log(own_server), whole[first : first + 38] + b"\xfe" * 200

    damaged = whole[:first] + unreadable + whole[first + len(unreadable) :]
    log.write_bytes(damaged)
    with pytest.raises(ServerError, match="Could not recover the database"):
        own_server.backup(tmp_path / "memory.dump")
    assert log.read_bytes() == damaged

    log.write_bytes(whole + unreadable)
    assert ask(own_server.start(), "MATCH (each:Logged) RETURN each.number ORDER BY each.number") == [0, 1, 2]
    assert "every committed write is kept" in capsys.readouterr().err
