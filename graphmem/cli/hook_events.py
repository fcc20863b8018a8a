"""What each of Claude Code's events does. Whatever is slow is left to another process."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from graphmem.cli.hook_worker import NOT_UP
from graphmem.errors import InvalidInputError
from graphmem.integrations.coding.backlog import Backlog
from graphmem.integrations.coding.claude_settings import PROMPT, PYTHON, START, STORING_EVENTS
from graphmem.integrations.coding.projects import namespace_of, project_folder
from graphmem.local.process import NO_WINDOW

_WORKER = (*PYTHON, "graphmem.cli.hook_worker")
_QUERY_CHARACTERS = 2000
_NOT_READY = (
    "This project's long-term memory was not ready when the session started. Call the profile tool of the "
    "graphmem MCP server for its conventions, decisions and open tasks."
)


@dataclass(frozen=True, slots=True)
class Answer:
    """The `context` is for the model, and the `problem` for the person."""

    event: str = ""
    context: str = ""
    problem: str = ""

    def for_claude_code(self) -> dict[str, Any]:
        added = {"hookSpecificOutput": {"hookEventName": self.event, "additionalContext": self.context}}
        warning = {"systemMessage": f"graphmem: {self.problem}"}
        return {**(added if self.context else {}), **(warning if self.problem else {})}


def answer(given: bytes, namespace: str | None, *, recall: bool, seconds: float) -> Answer:
    fields = _fields(given)
    event = fields["hook_event_name"]
    if namespace is None:
        namespace = namespace_of(project_folder(fields.get("cwd")))
    backlog = Backlog(namespace)
    if event in STORING_EVENTS:
        if not fields.get("transcript_path"):
            raise InvalidInputError(f"Its input for {event} has no transcript_path.")
        backlog.add(Path(fields["transcript_path"]).expanduser().absolute())
        _start_worker(namespace, backlog)
    elif event == START:
        return _profile(namespace, backlog, seconds)
    elif event == PROMPT and recall and (prompt := fields.get("prompt", "").strip()):
        return _recalled(event, namespace, prompt[:_QUERY_CHARACTERS], seconds) or Answer()
    return Answer()


def _fields(given: bytes) -> dict[str, str]:
    try:
        fields = json.loads(given)
    except ValueError as error:
        raise InvalidInputError(f"Its standard input is not JSON: {error}") from None
    if not (isinstance(fields, dict) and isinstance(fields.get("hook_event_name"), str)):
        raise InvalidInputError("Its standard input must be a JSON object with a hook_event_name.")
    return {key: value for key, value in fields.items() if isinstance(value, str)}


def _profile(namespace: str, backlog: Backlog, seconds: float) -> Answer:
    if is_behind := bool(backlog.entries()):
        _start_worker(namespace, backlog)
    found = _recalled(START, namespace, "", seconds)
    if found is None and not is_behind:
        _start_worker(namespace, backlog)
    found = found or Answer(START, _NOT_READY)
    return replace(found, problem=found.problem or backlog.problem())


def _recalled(event: str, namespace: str, prompt: str, seconds: float) -> Answer | None:
    """None if the memory is not ready in time."""
    command = [*_WORKER, "recall", namespace, str(seconds)]
    try:
        done = subprocess.run(
            command, input=prompt.encode(errors="replace"), capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired:
        return None
    if done.returncode == NOT_UP:
        return None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Answer(event, problem=f"The memory could not be read. {cause}")
    return Answer(event, done.stdout.decode())


def _start_worker(namespace: str, backlog: Backlog) -> None:
    """It has none of our pipes, which Claude Code waits on, and outlives the session."""
    backlog.create()
    with backlog.log.open("wb") as log:
        subprocess.Popen(
            [*_WORKER, "store", namespace],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=NO_WINDOW if sys.platform == "win32" else 0,
        )
