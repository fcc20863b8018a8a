"""An import that was cut short goes on where it stopped."""

import subprocess
import sys
from pathlib import Path

import pytest

from graphmem import ConflictError
from graphmem.transfer import importing, restoring

EXPORT = Path(__file__).parent / "version-1.jsonl"
# Imports in small batches, and waits to be killed after the second.
KILLED = """
import sys
from graphmem import Memory
from graphmem.transfer import importing, restoring

def progress(done, total):
    if done > 10:
        print(flush=True)
        sys.stdin.read()

restoring._weight = lambda record: 1 / 8
importing.import_file(Memory(sys.argv[1])._space, sys.argv[2], progress=progress)
"""


@pytest.fixture
def interrupt(memory, monkeypatch):
    def run(path, after):
        def progress(done, total):
            if done >= after:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            for module in (importing, restoring):
                patch.setattr(module, "_weight", lambda record: 1 / after)
            with pytest.raises(KeyboardInterrupt):
                importing.import_file(memory._space, path, progress=progress)

    return run


def test_an_export_resumes_after_a_kill(memory, tmp_path):
    command = [sys.executable, "-c", KILLED, memory.namespace, EXPORT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        reached = process.stdout.readline()
        process.kill()
    assert reached
    assert "unfinished import" in memory.check().problems[0]
    with pytest.raises(ConflictError, match="unfinished"):
        memory.export_file(tmp_path / "partial.jsonl")
    memory.pin("long")

    assert memory.import_file(EXPORT).skipped == 16
    assert memory.check().ok
    memory.export_file(again := tmp_path / "again.jsonl")
    assert again.read_bytes().splitlines()[2:-1] == EXPORT.read_bytes().splitlines()[2:-1]


@pytest.mark.parametrize("after", [2, 12])
def test_an_unfinished_import_can_be_erased(memory, interrupt, stored_text, after):
    interrupt(EXPORT, after)
    memory.forget_all()
    assert "porto" not in stored_text(memory.namespace)
    memory.import_file(EXPORT)
    assert memory.check().ok


def test_an_import_does_not_resume_over_new_memories(memory, interrupt):
    interrupt(EXPORT, 4)
    memory.add_fact("Cy", "likes", "figs")
    with pytest.raises(ConflictError, match="was changed while"):
        memory.import_file(EXPORT)


def test_messages_resume(memory, interrupt, saved):
    path = saved([{"text": text} for text in ("I live in Porto.", "ok", "ok", "I moved to Graz.")])
    interrupt(path, 2)
    assert memory.check().ok
    report = memory.import_file(path)
    assert (report.skipped, report.episodes, [fact.object for fact in memory.facts()]) == (2, 2, ["Graz"])
