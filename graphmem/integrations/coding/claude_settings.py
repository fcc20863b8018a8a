"""Putting graphmem's hooks and MCP server into Claude Code's settings, and taking them out."""

import copy
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphmem.errors import InvalidInputError

STORING_EVENTS = ("Stop", "PreCompact", "SessionEnd")
START, PROMPT = "SessionStart", "UserPromptSubmit"
# Without -P, a json.py in the user's project would be imported in place of Python's.
PYTHON = (Path(sys.executable).as_posix(), "-P", "-m")
_HOOK = (*PYTHON, "graphmem.cli", "hook")
_OUR_HOOK = re.compile(r"graphmem(?:\.cli|\.exe)?['\"]? hook claude-code\b")
_SERVER = "graphmem"
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Change:
    """`action` is `add`, `remove`, or `keep` for an MCP server that the user set up under our name."""

    file: Path
    action: str
    setting: str
    command: str


@dataclass(frozen=True, slots=True)
class Wanted:
    """With no `namespace`, each project has its own. `recall` adds memories to every prompt."""

    namespace: str | None
    recall: bool

    def command(self, name: str) -> list[str]:
        return [*_HOOK, name, *(["--namespace", self.namespace] if self.namespace is not None else [])]


@dataclass(slots=True)
class _File:
    path: Path
    content: dict[str, Any]
    changes: list[Change] = field(default_factory=list)

    def note(self, action: str, setting: str, command: str) -> None:
        self.changes.append(Change(self.path, action, setting, command))


def configure(project: Path | None, wanted: Wanted | None, *, dry_run: bool) -> list[Change]:
    """For one project, or with none for all of this user's. With nothing `wanted`, ours are removed."""
    chosen = os.environ.get("CLAUDE_CONFIG_DIR")
    own = (Path(chosen).expanduser() if chosen else Path.home() / ".claude") / "settings.json"
    settings = _read(project / ".claude" / "settings.local.json" if project else own)
    state = _read((own.parent if chosen else Path.home()) / ".claude.json")
    _set_hooks(settings, wanted)
    _set_server(state, [*(["projects", project.as_posix()] if project else []), "mcpServers"], wanted)
    if not dry_run:
        _write([file for file in (settings, state) if any(each.action != "keep" for each in file.changes)])
    return [*settings.changes, *state.changes]


def _set_hooks(file: _File, wanted: Wanted | None) -> None:
    events = _part(file, file.content, "hooks", dict)
    for event in (START, PROMPT, *STORING_EVENTS):
        groups = _part(file, events, event, list)
        command = None
        if wanted and (wanted.recall or event != PROMPT):
            command = shlex.join(
                [*wanted.command("claude-code"), "--json", *["--recall"] * (event == PROMPT)]
            )
        has_it = False
        for group, hook in _ours(groups):
            if hook["command"] == command and not has_it:
                has_it = True
                continue
            file.note("remove", f"hooks.{event}", hook["command"])
            group["hooks"].remove(hook)
            if not group["hooks"]:
                groups.remove(group)
        if command and not has_it:
            file.note("add", f"hooks.{event}", command)
            groups.append({"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]})
        _drop_empty(events, [event])
    _drop_empty(file.content, ["hooks"])


def _ours(groups: list[Any]) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    return [
        (group, hook)
        for group in groups
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for hook in group["hooks"]
        if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command")))
    ]


def _set_server(file: _File, keys: Sequence[str], wanted: Wanted | None) -> None:
    servers, setting = file.content, f"mcpServers.{_SERVER}"
    for key in keys:
        servers = _part(file, servers, key, dict)
    entry = copy.copy(_part(file, servers, _SERVER, dict))
    old = [str(each) for each in (entry.get("command"), *_part(file, entry, "args", list))]
    new = wanted.command("mcp") if wanted else None
    if not servers[_SERVER]:
        del servers[_SERVER]
    elif " hook mcp" not in " ".join(old):
        # Its arguments may hold a password, so they are not shown.
        file.note("keep", setting, "")
        return
    elif old != new:
        file.note("remove", setting, shlex.join(old))
        del servers[_SERVER]
    if new and old != new:
        file.note("add", setting, shlex.join(new))
        servers[_SERVER] = {"type": "stdio", **entry, "command": new[0], "args": new[1:]}
    _drop_empty(file.content, keys)


def _part(file: _File, parent: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(parent.setdefault(key, kind()), kind):
        expected = "a list" if kind is list else "an object"
        raise InvalidInputError(
            f"Nothing was changed, since {key!r} in {file.path} is not {expected}. Mend it."
        )
    return parent[key]


def _drop_empty(parent: dict[str, Any], keys: Sequence[str]) -> None:
    first, *rest = keys
    if rest:
        _drop_empty(parent[first], rest)
    if not parent[first]:
        del parent[first]


def _read(path: Path) -> _File:
    try:
        content = json.loads(path.read_text("utf-8-sig").strip() or "{}")
    except FileNotFoundError:
        content = {}
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidInputError(
            f"Nothing was changed, since {path} cannot be read as JSON: {error}"
        ) from None
    if not isinstance(content, dict):
        raise InvalidInputError(f"Nothing was changed, since {path} is not a JSON object. Mend it.")
    return _File(path, content)


def _write(files: Sequence[_File]) -> None:
    """Both are written in full before either takes its place. A link stays a link."""
    drafts: dict[Path, Path] = {}
    try:
        for file in files:
            target = file.path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=target.parent, prefix=target.name, delete=False) as draft:
                drafts[target] = Path(draft.name)
                text = json.dumps(file.content, indent=2, ensure_ascii=False)
                draft.write(f"{text}\n".encode(errors="backslashreplace"))
            if target.exists():
                shutil.copymode(target, draft.name)
        for target, written in drafts.items():
            written.replace(target)
    except OSError as error:
        raise InvalidInputError(f"Cannot write Claude Code's settings: {error}") from None
    finally:
        for written in drafts.values():
            written.unlink(missing_ok=True)
