"""The examples run as scripts."""

import io
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(server, namespace, monkeypatch, capsys):
    def run(name, typed=""):
        monkeypatch.setattr(sys, "argv", [name, namespace])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_chat_agent_remembers_across_runs(run):
    first = run("chat_agent.py", "Where do I live?\nI live in Porto.\nI moved to Graz.\n")
    assert "I know nothing about you yet." in first
    assert "(no longer: user lives in Porto)" in first

    answer, prompt = run("chat_agent.py", "Where do I live?\n/prompt Where do I live?\n").split("You are a")
    assert "As far as I know: user lives in Graz." in answer
    assert "Graz" in prompt


def test_the_support_desk_follows_its_schema_and_can_run_twice(run):
    briefing = run("support_desk.py")
    assert briefing.splitlines() == [
        "Now:",
        "  Borel has disabled webhooks",
        "  Borel has enabled SSO",
        "  Borel on plan Enterprise",
        "  ticket 4411 assigned to Tomas",
        "  ticket 4411's status is escalated",
        "Plan on the February invoice: Starter",
        "Handled by: Mira, then Tomas",
        "In their words: Our webhook deliveries time out after thirty seconds.",
    ]
    assert run("support_desk.py") == briefing
