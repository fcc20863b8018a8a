"""Backup, restore and purge, which each restart the server."""

import itertools
import json
import os
import secrets
import stat
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from typer.testing import CliRunner

from graphmem.cli.server import app
from graphmem.errors import InvalidInputError, ServerError
from graphmem.local import LocalServer, process
from graphmem.local.home import Home

NOTES = "MATCH (note:Note) RETURN note.text ORDER BY note.text"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    server = LocalServer(tmp_path_factory.mktemp("backup") / "home with spaces")
    yield server
    server.stop()


@pytest.fixture(scope="module")
def backup(own_server, ask, tmp_path_factory):
    """Taken after a crash, so the note is only in the transaction log."""
    ask(own_server.start(), "CREATE (:Note {text: 'backed up'})")
    kill(psutil.Process(own_server.status().pid))
    file = tmp_path_factory.mktemp("backups") / "memory.dump"
    own_server.backup(file)
    assert not own_server.status().running
    return file


@pytest.fixture(scope="module")
def restored(local, backup):
    local.restore(backup)
    assert not local.status().running
    return local


def files_with(text, folder):
    return [file for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def test_a_backup_is_one_private_file(backup):
    assert list(backup.parent.iterdir()) == [backup]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_a_backup_restores_into_a_new_home(restored, ask):
    assert "backed up" in ask(restored.start(), NOTES)


def test_restoring_discards_later_writes_and_keeps_the_login(restored, backup, ask, monkeypatch):
    address = restored.start()
    ask(address, "CREATE (:Note {text: 'later'})")
    monkeypatch.setenv("GRAPHMEM_HOME", str(restored.home))
    refused = CliRunner().invoke(app, ["restore", str(backup)])
    assert "--replace" in str(refused.exception)
    assert ask(address, NOTES) == ["backed up", "later"]

    done = CliRunner().invoke(app, ["restore", str(backup), "--replace", "--json"], catch_exceptions=False)
    assert json.loads(done.stdout) == {"file": str(backup)}
    assert ask(address, NOTES) == ["backed up"]


def test_half_a_backup_is_refused_and_the_server_runs_on(restored, backup, ask, tmp_path):
    address, before = restored.start(), restored.status()
    whole = backup.read_bytes()
    (tmp_path / "half.dump").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(ServerError, match=r"half\.dump.*The data is unchanged"):
        restored.restore(tmp_path / "half.dump")
    assert restored.status() == before
    assert "backed up" in ask(address, NOTES)


def killed_during(local, job, *arguments, once, spare_tools=False):
    """Run the job in a client. As soon as `once()` holds, SIGKILL the client and all that it has started."""
    code = f"import sys, graphmem.local as l; l.LocalServer(sys.argv[1]).{job}(*sys.argv[2:])"
    with subprocess.Popen([sys.executable, "-c", code, local.home, *arguments]) as client:
        while not once():
            assert client.poll() is None, f"The {job} ended before it could be killed."
            time.sleep(0.02)
        started = psutil.Process(client.pid).children(recursive=True)
        client.kill()
    for each in () if spare_tools else started:
        kill(each)
    return started


def kill(running):
    with suppress(psutil.NoSuchProcess):
        running.kill()
    process.end(running)


def test_jobs_killed_before_the_swap_leave_the_old_data_whole(restored, backup, ask, tmp_path):
    """Each job begins on what the one before it left."""
    ask(restored.start(), "CREATE (:Note {text: 'acknowledged'})")
    home, target = Home(restored.home / "neo4j"), tmp_path / "memory.dump"
    loaded, log = home.draft / "data" / "databases" / "neo4j", home.output.with_name("debug.log")

    killed_during(restored, "restore", backup, once=loaded.exists)
    kill(psutil.Process(restored.status().pid))
    logged = log.stat().st_size
    killed_during(restored, "backup", target, once=lambda: log.stat().st_size > logged)
    orphans = killed_during(
        restored, "purge", once=(home.draft / "data" / "databases").exists, spare_tools=True
    )

    assert ask(restored.start(), NOTES) == ["acknowledged", "backed up"]
    assert [process.is_alive(each) for each in orphans] == [False]
    assert (target.exists(), home.draft.exists()) == (False, False)


def test_a_restore_killed_after_the_swap_leaves_the_new_data_whole(restored, backup, ask):
    ask(restored.start(), "CREATE (:Note {text: 'replaced'})")
    home = Home(restored.home / "neo4j")
    old = home.last_launch().pid

    def new_server_is_starting():
        return home.last_launch().pid not in (old, None) and "Starting..." in restored.logs()

    killed_during(restored, "restore", backup, once=new_server_is_starting)
    assert not restored.status().running
    assert ask(restored.revive(), NOTES) == ["backed up"]


def test_purge_leaves_erased_text_in_no_file_and_keeps_all_else(restored, ask):
    address, erased, kept = restored.start(), secrets.token_hex(24), secrets.token_hex(24)
    for statement in (
        "CREATE CONSTRAINT one_name FOR (thing:Thing) REQUIRE thing.name IS UNIQUE",
        "CREATE FULLTEXT INDEX said_words FOR ()-[said:SAID]-() ON EACH [said.text]",
        "CYPHER 25 CREATE VECTOR INDEX said_vectors FOR ()-[said:SAID]-() ON said.vector WITH [said.text]",
    ):
        ask(address, statement)
    write = """
        UNWIND $texts AS text
        CREATE (:Thing {name: text})-[said:SAID {text: text + ', é.', at: datetime('2025-01-10T08:00Z')}]->()
        WITH said CALL db.create.setRelationshipVectorProperty(said, 'vector', [0.6, 0.8])
    """
    ask(address, write, texts=[erased, kept])
    ask(address, "MATCH (thing:Thing {name: $erased}) DETACH DELETE thing", erased=erased)
    contents = [
        "MATCH (thing:Thing)-[said]->() RETURN [properties(thing), type(said), properties(said)]",
        "MATCH (node) RETURN count(node)",
        "SHOW CONSTRAINTS YIELD createStatement ORDER BY createStatement",
        "SHOW INDEXES YIELD type, createStatement AS s WHERE type <> 'LOOKUP' RETURN s ORDER BY s",
        f"CALL db.index.fulltext.queryRelationships('said_words', '{kept}') "
        "YIELD relationship RETURN relationship.text",
        "CYPHER 25 MATCH ()-[s:SAID]->() "
        "SEARCH s IN (VECTOR INDEX said_vectors FOR [1, 1] LIMIT 5) RETURN s.text",
    ]
    ask(address, "CALL db.awaitIndexes()")
    before = [ask(address, query) for query in contents]
    assert all(before)
    assert files_with(erased, restored.home)

    restored.purge()

    assert files_with(erased, restored.home) == []
    assert files_with(kept, restored.home)
    assert [ask(address, query) for query in contents] == before


def test_a_backup_overwrites_no_file(restored, backup, tmp_path):
    for file in (backup, tmp_path / "no such folder" / "memory.dump"):
        with pytest.raises(InvalidInputError, match="Name a new file"):
            restored.backup(file)


def test_missing_data_and_a_missing_backup_are_named(tmp_path):
    unused = LocalServer(tmp_path / "unused")
    with pytest.raises(ServerError, match="There is no data"):
        unused.backup(tmp_path / "memory.dump")
    with pytest.raises(ServerError, match="There is no data"):
        unused.purge()
    with pytest.raises(InvalidInputError, match="There is no file"):
        unused.restore(tmp_path / "memory.dump")
    assert list(tmp_path.iterdir()) == []


class Killed(BaseException):
    pass


def test_a_swap_cut_short_at_any_step_leaves_the_old_store_or_the_new_with_the_login(tmp_path, monkeypatch):
    def home_with(folder, text):
        home = Home(folder)
        for part in (*home.login_folders(), home.data / "databases/neo4j", home.data / "transactions/neo4j"):
            part.mkdir(parents=True)
            (part / "file").write_text(text)
        return home

    def mortal(step, fatal):
        def run(*arguments, **options):
            if next(fatal):
                raise Killed
            return step(*arguments, **options)

        return run

    found = []
    for steps in itertools.count():
        home = home_with(tmp_path / str(steps), "old")
        draft = home_with(home.draft, "new")
        fatal = (number >= steps for number in itertools.count())
        with suppress(Killed), monkeypatch.context() as patch:
            for name in ("mkdir", "rename", "rmdir", "unlink"):
                patch.setattr(os, name, mortal(getattr(os, name), fatal))
            home.take_data_of(draft)
            break
        assert home.has_data()
        home.create()
        assert [(part / "file").read_text() for part in home.login_folders()] == ["old"] * 3
        found.append(tuple(file.read_text() for file in home.data.glob("*/neo4j/file")))
    assert [store for store, _ in itertools.groupby(found)] == [("old", "old"), ("new", "new")]
