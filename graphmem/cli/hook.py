"""`graphmem hook`: memory for a coding agent, with no help from its model."""

import io
import json
import sys
from enum import StrEnum
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from graphmem.cli import mcp as serving
from graphmem.cli.options import AsJson, DryRun
from graphmem.cli.output import say, show, warn

if TYPE_CHECKING:
    from graphmem.integrations.coding.claude_settings import Wanted

app = typer.Typer(no_args_is_help=True, help="Give Claude Code a memory of each project.")


class Agent(StrEnum):
    CLAUDE_CODE = "claude-code"


Namespace = Annotated[
    str | None, typer.Option("--namespace", "-n", help="Default: named after the repository.")
]
Recall = Annotated[bool, typer.Option("--recall", help="Add what matches well to each prompt.")]
Everywhere = Annotated[bool, typer.Option("--global", help="For all of your projects, not only this one.")]


class _Lenient(TyperCommand):
    """A usage error would exit with 2, on which Claude Code blocks the turn."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except typer.Exit:
            raise
        except Exception as error:  # Its class is not public in every release of typer.
            warn(f"The hook failed: Its command line is wrong. {error}")
            raise typer.Exit from None


@app.command(
    "claude-code", cls=_Lenient, context_settings={"ignore_unknown_options": True, "allow_extra_args": True}
)
def claude_code(
    namespace: Namespace = None,
    recall: Recall = False,
    wait: Annotated[float, typer.Option(metavar="SECONDS", help="The longest wait for memories.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Answer one of Claude Code's hooks, whose JSON is on standard input. --json gives its own form."""
    from graphmem.cli.hook_events import Answer, answer

    try:
        given = answer(sys.stdin.buffer.read(), namespace, recall=recall, seconds=wait)
    except Exception as error:  # No fault of ours may fail the agent's turn.
        given = Answer(problem=f"The hook failed: {error}")
    if as_json:
        if reply := given.for_claude_code():
            print(json.dumps(reply))
        return
    if given.problem:
        warn(given.problem)
    if given.context:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        say(given.context)


@app.command()
def install(
    agent: Agent,
    namespace: Namespace = None,
    recall: Recall = False,
    everywhere: Everywhere = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Add the hooks and the MCP server to the agent's settings."""
    from graphmem.integrations.coding.claude_settings import Wanted

    _configure(Wanted(namespace, recall), everywhere, dry_run, as_json)
    if not (dry_run or as_json):
        undo = f"graphmem hook uninstall {agent}{' --global' if everywhere else ''}"
        say(f"It takes effect in the next session. To undo it, run `{undo}`.")
    if not find_spec("mcp"):
        warn("The hooks work as they are, but the MCP server needs: pip install 'graphmem[mcp]'")


@app.command()
def uninstall(
    agent: Agent, everywhere: Everywhere = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Take them out again. The memories stay."""
    _configure(None, everywhere, dry_run, as_json)


def _configure(wanted: "Wanted | None", everywhere: bool, dry_run: bool, as_json: bool) -> None:
    from graphmem.integrations.coding.claude_settings import configure
    from graphmem.integrations.coding.projects import root_of

    changes = configure(None if everywhere else root_of(Path.cwd()), wanted, dry_run=dry_run)
    lines = ["Nothing was written. This would change:"] if dry_run and changes else []
    for file, own in groupby(changes, lambda change: change.file):
        lines.append(str(file))
        lines += (f"  {each.action} {each.setting}: {each.command or 'you set it up'}" for each in own)
    show(changes, "\n".join(lines) or "Nothing to change.", as_json)


@app.command("namespace")
def namespace_(as_json: AsJson = False) -> None:
    """Print the namespace of the project that you are in."""
    name = _of_project()
    show(name, name, as_json)


@app.command()
def mcp(namespace: Namespace = None, as_json: AsJson = False) -> None:
    """Serve the project's memory over MCP."""
    serving.mcp(_of_project() if namespace is None else namespace)


def _of_project() -> str:
    from graphmem.integrations.coding.projects import namespace_of, project_folder

    return namespace_of(project_folder())
