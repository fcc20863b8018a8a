"""The `graphmem` command. Each command imports what it needs when it runs, so `--help` stays quick."""

import copy
import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from graphmem import errors
from graphmem.cli import (
    analyst,
    claims,
    demo,
    extract,
    forgetting,
    hook,
    keys,
    mcp,
    output,
    reading,
    serve,
    server,
    transfer,
    ui,
    upkeep,
    writing,
)
from graphmem.cli.process import collect_garbage_seldom

# The first that fits. docs/cli.md lists them.
EXIT_CODES: dict[type[errors.GraphMemError], int] = {
    errors.InvalidInputError: 2,
    errors.NotFoundError: 3,
    errors.ConflictError: 4,
    errors.HeldError: 4,
    errors.ServerError: 5,
    errors.GraphMemError: 1,
}

COMMANDS: tuple[Callable[..., None], ...] = (
    demo.demo,
    ui.ui,
    writing.add,
    writing.update,
    writing.add_fact,
    writing.end_fact,
    writing.correct,
    writing.alias,
    writing.unalias,
    writing.configure,
    reading.search,
    reading.context,
    reading.facts,
    reading.episodes,
    reading.get,
    reading.history,
    claims.why,
    reading.stats,
    reading.namespaces,
    forgetting.access,
    forgetting.weaken,
    forgetting.pin,
    forgetting.unpin,
    forgetting.hold,
    forgetting.release,
    forgetting.restore,
    forgetting.decay,
    forgetting.consolidate,
    forgetting.forget,
    transfer.import_,
    transfer.export,
    upkeep.maintain,
    upkeep.refine,
    upkeep.check,
    upkeep.reembed,
    claims.reread,
    extract.extract,
    analyst.query,
    analyst.browser,
    analyst.plot,
    analyst.graphml,
    mcp.mcp,
    serve.serve,
    server.setup,
)

# Without rich, help is quicker, and a usage error repeats the user's words as they are.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in COMMANDS:
    app.command(command.__name__.strip("_").replace("_", "-"))(command)
app.add_typer(hook.app, name="hook")
app.add_typer(keys.app, name="keys")
app.add_typer(server.app, name="server")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        output.say(f"graphmem {version('graphmem')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Long-term memory for AI agents. Start with `graphmem demo`."""


def _only(name: str) -> typer.Typer:
    """The app without its other commands, if it has this one: typer would build them all before it ran it."""
    chosen = copy.copy(app)
    chosen.registered_commands = [each for each in app.registered_commands if each.name == name]
    chosen.registered_groups = [each for each in app.registered_groups if each.name == name]
    return chosen if chosen.registered_commands or chosen.registered_groups else app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit. A mistake of the user's is a message on stderr, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe or a C locale cannot encode all that people say.
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:
        collect_garbage_seldom()
        arguments = sys.argv[1:]
    try:
        _only(arguments[0] if arguments else "")(arguments, prog_name="graphmem")
    except errors.GraphMemError as error:
        output.warn(str(error))
        sys.exit(next(code for kind, code in EXIT_CODES.items() if isinstance(error, kind)))
