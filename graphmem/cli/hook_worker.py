"""The slow half of a hook, in a process of its own: `store NAMESPACE`, or `recall NAMESPACE SECONDS`."""

import os
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from graphmem.cli.options import open_memory
from graphmem.cli.output import warn
from graphmem.cli.process import collect_garbage_seldom
from graphmem.errors import GraphMemError
from graphmem.integrations.coding.backlog import Backlog
from graphmem.integrations.opening import LazyMemory
from graphmem.local import LocalServer

# The exit code of `recall` while the local server is not up.
NOT_UP = 75
_PROMPT_TOKENS = 600


def store(namespace: str) -> None:
    """With nothing to store, it still brings the local server up."""
    backlog = Backlog(namespace)
    with closing(LazyMemory(partial(open_memory, namespace))) as memory:
        if not backlog.entries():
            memory.get()
        backlog.work_off(partial(_import, memory, backlog))


def _import(memory: LazyMemory, backlog: Backlog, transcript: Path) -> None:
    # A session in which nothing was said has no file, and Claude Code deletes old ones.
    if not transcript.is_file():
        return
    with backlog.new_part(transcript) as part:
        if not part.stat().st_size:
            return
        report = memory.get().import_file(part, format="claude-code", source=str(transcript), skip_bad=True)
    for problem in (*report.rejected, *report.warnings):
        warn(f"Of the new lines in {transcript}: {problem}")


def recall(namespace: str, seconds: float, prompt: str) -> str:
    """With no prompt it is the profile, which waits for half of the time for turns that are being stored."""
    until = time.monotonic() + seconds / 2
    if not (os.environ.get("NEO4J_URI") or LocalServer().status().address):
        sys.exit(NOT_UP)
    with open_memory(namespace) as memory:
        if prompt:
            return memory.context(
                prompt, max_tokens=_PROMPT_TOKENS, key_facts=False, min_score=memory.answer_score()
            )
        backlog = Backlog(namespace)
        while backlog.is_busy() and time.monotonic() < until:
            time.sleep(0.1)
        return memory.context()


def main(job: str, namespace: str, seconds: str = "0") -> None:
    try:
        if job == "store":
            with suppress(AttributeError):  # Windows has no nice.
                os.nice(5)
            store(namespace)
        else:
            known = recall(namespace, float(seconds), sys.stdin.buffer.read().decode())
            sys.stdout.buffer.write(known.encode())
    except GraphMemError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    collect_garbage_seldom()
    main(*sys.argv[1:])
