"""`graphmem hook`, in a home and a project that are made for the test."""

import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock

from graphmem import Memory
from graphmem.cli import hook_events, hook_worker, main
from graphmem.integrations.coding.backlog import Backlog
from graphmem.integrations.coding.projects import namespace_of


def git(folder, *arguments):
    identity = ["-c", "user.name=Ana", "-c", "user.email=ana@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def project(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_HOME", str(tmp_path / "graphmem"))
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    (folder := tmp_path / "my shop" / "src").mkdir(parents=True)
    git(folder.parent, "init")
    monkeypatch.chdir(folder)
    return folder.parent


def move_home(patch, folder):
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(folder))


@pytest.fixture
def home(project, tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    move_home(monkeypatch, folder)
    return folder


@pytest.fixture
def transcript(tmp_path):
    def say(text):
        with (path := tmp_path / "s1.jsonl").open("a") as file:
            turn = {"type": "user", "uuid": text, "sessionId": "s1", "message": {"content": text}}
            print(json.dumps(turn), file=file)
        return path

    return say


@pytest.fixture
def workers(monkeypatch):
    """The namespaces for which a hook would have started a worker."""
    started = []
    monkeypatch.setattr(hook_events, "_start_worker", lambda namespace, backlog: started.append(namespace))
    return started


@pytest.fixture
def hook(cli, project, namespace, monkeypatch):
    def run(event, *options, **fields):
        given = (
            event if isinstance(event, bytes) else json.dumps({"hook_event_name": event, **fields}).encode()
        )
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        outcome = cli("hook", "claude-code", "-n", namespace, "--wait", 120, *options)
        assert outcome.code == 0
        return outcome

    return run


def test_the_installed_hooks_store_a_turn_and_bring_the_profile(
    cli, project, transcript, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        # The hooks themselves need the real home, which has the models.
        move_home(patch, tmp_path)
        cli("hook", "install", "claude-code")
    settings = json.loads((project / ".claude" / "settings.local.json").read_text())
    (project / "json.py").write_text("raise SystemExit('imported from the project')")
    name = namespace_of(project)

    def fire(event, **fields):
        ((entry,),) = (group["hooks"] for group in settings["hooks"][event])
        given = json.dumps({"hook_event_name": event, "cwd": str(project / "src"), **fields})
        command = f"{entry['command']} --wait 120"
        return subprocess.run(
            command, shell=True, input=given, text=True, capture_output=True, check=True, cwd=project
        ).stdout

    assert fire("Stop", transcript_path=str(transcript("We deploy from main."))) == ""
    with Memory(name) as memory:
        memory.add("We chose arq. Celery dropped jobs.", category="decision")
        deadline = time.monotonic() + 300
        while Backlog(name).entries() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert [each.text for each in memory.episodes(where={"session": "s1"})] == ["We deploy from main."]
    added = json.loads(fire("SessionStart", source="compact"))["hookSpecificOutput"]
    assert added["hookEventName"] == "SessionStart"
    assert "Celery dropped jobs" in added["additionalContext"]


def test_what_could_not_be_stored_is_reported_and_stored_next_time(
    hook, workers, transcript, namespace, memory, monkeypatch
):
    hook("Stop", transcript_path=str(transcript("One.")))
    with monkeypatch.context() as patch:
        patch.setenv("NEO4J_PASSWORD", "")
        hook_worker.store(namespace)
        assert "could not be read" in hook("SessionStart", "--json").json["systemMessage"]
    assert "s1.jsonl is not stored yet" in Backlog(namespace).problem()
    assert workers == [namespace] * 2

    hook("PreCompact", transcript_path=str(transcript("Two.")))
    hook("SessionEnd", transcript_path="never-written.jsonl")
    hook_worker.store(namespace)
    assert [each.text for each in memory.episodes()] == ["One.", "Two."]
    assert (Backlog(namespace).entries(), Backlog(namespace).problem()) == ([], "")


def test_only_new_lines_are_read(hook, workers, transcript, namespace, memory):
    def stored(path):
        hook("Stop", transcript_path=str(path))
        hook_worker.store(namespace)
        return [each.text for each in memory.episodes()]

    assert stored(transcript("One.")) == ["One."]
    memory.forget_all()
    whole = (path := transcript("Two.")).read_bytes()
    path.write_bytes(whole[:-9])
    assert stored(path) == []
    path.write_bytes(whole)
    assert stored(path) == stored(path) == ["Two."]
    path.unlink()
    assert stored(transcript("Rewritten, and at more length than it had. " * 5))[1].startswith("Rewritten")


def test_a_session_starts_without_waiting_for_the_server(hook, workers, namespace, monkeypatch):
    assert "Call the profile tool" in hook("SessionStart", "--wait", 0.001).out
    monkeypatch.delenv("NEO4J_URI")
    assert "Call the profile tool" in hook("SessionStart").out
    assert workers == [namespace] * 2
    assert not Path(os.environ["GRAPHMEM_HOME"], "neo4j").exists()


def test_a_prompt_recalls_only_when_asked_to(hook, memory):
    memory.add("The staging database is called heron.", category="lasting")
    asked = {"prompt": "What is the staging database called?"}
    assert hook("UserPromptSubmit", **asked).out == ""
    assert "heron" in hook("UserPromptSubmit", "--recall", **asked).out


@pytest.mark.parametrize("given", [b"", b"\xff", b"[]", b'{"hook_event_name": "Stop", "transcript_path": 3}'])
def test_bad_input_never_fails_the_turn(hook, given):
    outcome = hook(given, "--a-later-option")
    assert (outcome.out, outcome.err.startswith("graphmem: The hook failed: Its")) == ("", True)


@pytest.mark.parametrize("options", [["-n"], ["--wait", "soon"]])
def test_a_wrong_option_never_fails_the_turn(capsys, options):
    with pytest.raises(SystemExit) as exit:
        main(["hook", "claude-code", *options])
    assert (exit.value.code, "command line is wrong" in capsys.readouterr().err) == (0, True)


def test_a_hook_loads_nothing_heavy():
    code = "import sys, graphmem.cli.hook_events; print({'neo4j', 'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_backlog_loses_no_entry(project, monkeypatch):
    backlog, stored = Backlog("shop"), []

    def store(path):
        stored.append(path.name)
        if len(stored) == 1:
            backlog.add(path)
        if path.name == "bad":
            raise ValueError("No.")

    for name in ("good", "bad"):
        backlog.add(Path(name))
    with FileLock(backlog.folder / "worker.lock"):
        backlog.work_off(store)
    assert stored == []
    backlog.work_off(store)
    assert (stored.count("good"), len(backlog.entries())) == (2, 1)
    monkeypatch.setenv("NEO4J_DATABASE", "other")
    assert Backlog("shop").entries() == []


def test_the_namespace_comes_from_the_repository(cli, project, tmp_path):
    git(project, "commit", "--allow-empty", "-m", "Start")
    git(project, "worktree", "add", tmp_path / "fix")
    (namesake := tmp_path / "other" / "my shop").mkdir(parents=True)
    by_place = cli("hook", "namespace", "--json").json
    assert by_place == namespace_of(tmp_path / "fix") != namespace_of(namesake)

    for remote in ("git@example.com:Acme/shop.git", "https://ana:token@example.com/acme/shop/"):
        git(project, "config", "remote.origin.url", remote)
        assert namespace_of(tmp_path / "fix") == "example.com/acme/shop"
    Backlog(by_place).create()
    assert namespace_of(project) == by_place


@pytest.mark.parametrize("scope", [[], ["--global"]])
def test_install_keeps_what_is_there_and_can_be_undone(cli, project, home, scope):
    settings = home / ".claude" / "settings.json" if scope else project / ".claude" / "settings.local.json"
    settings.parent.mkdir()
    before = {
        settings: {
            "model": "é",
            "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
        },
        home / ".claude.json": {"mcpServers": {"db": {"env": {"KEY": "hunter2"}}}, "projects": {"/x": {}}},
    }
    for path, content in before.items():
        path.write_text(json.dumps(content))
        path.chmod(0o640)

    def now():
        return {path: json.loads(path.read_bytes()) for path in before}

    def run(*arguments):
        outcome = cli("hook", *arguments, "claude-code", *scope)
        assert (outcome.code, "hunter2" in outcome.out) == (0, False)
        return outcome.out

    assert "add hooks.SessionStart" in run("install", "--dry-run")
    assert now() == before
    assert "add hooks.UserPromptSubmit" in run("install", "--recall")
    assert "remove hooks.UserPromptSubmit" in run("install", "-n", "it's ours")
    assert "Nothing to change" in run("install", "-n", "it's ours")
    hooks, state = now()[settings]["hooks"], now()[home / ".claude.json"]
    assert {event: len(groups) for event, groups in hooks.items()} == {
        "Stop": 2,
        "SessionStart": 1,
        "PreCompact": 1,
        "SessionEnd": 1,
    }
    servers = (state if scope else state["projects"][project.as_posix()])["mcpServers"]
    assert servers["graphmem"]["args"][-4:] == ["hook", "mcp", "--namespace", "it's ours"]
    run("uninstall")
    assert now() == before
    assert settings.stat().st_mode & 0o777 == 0o640


def test_install_leaves_a_server_that_the_user_set_up(cli, home):
    own = json.dumps({"mcpServers": {"graphmem": {"command": "graphmem", "args": ["mcp", "-n", "ana"]}}})
    (home / ".claude.json").write_text(own)
    for verb in ("install", "uninstall"):
        assert "keep mcpServers.graphmem" in cli("hook", verb, "claude-code", "--global").out
        assert (home / ".claude.json").read_text() == own


@pytest.mark.parametrize("broken", ["{,}", "[]", '{"projects": []}'])
def test_install_changes_nothing_beside_a_broken_file(cli, project, home, broken):
    (home / ".claude.json").write_text(broken)
    outcome = cli("hook", "install", "claude-code")
    assert (outcome.code, ".claude.json" in outcome.err) == (2, True)
    assert not (project / ".claude").exists()
