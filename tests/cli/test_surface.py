"""What holds for the command line as a whole, and for importing the package."""

import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
import typer.main

import graphmem
from graphmem.cli import EXIT_CODES, app
from graphmem.cli.transfer import Format
from graphmem.transfer.importing import FORMATS

MANUAL = (Path(__file__).parents[2] / "docs" / "cli.md").read_text("utf-8")


def commands(group, lead=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield (
                lead + name,
                {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)},
            )


COMMANDS = dict(commands(typer.main.get_command(app)))


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def bare(text):
    """The long options in a text. One that can be turned off counts in either form."""
    return set(re.findall(r"--(?:no-)?([\w-]+)", text))


def listed():
    """Each command of the manual's list, with its options. `a|b` stands for two commands."""
    filters = re.search(r"`FILTERS` are (.+)", MANUAL)[1]
    entries = re.search(r"```text\n(.+?)```", MANUAL, re.DOTALL)[1].replace("\n ", " ")
    for names, rest in re.findall(r"^((?:(?:hook|keys|server) )?[a-z|-]+)(.*)", entries, re.MULTILINE):
        group, _, choices = names.rpartition(" ")
        for name in choices.split("|"):
            yield f"{group} {name}".strip(), bare(rest.replace("FILTERS", filters))


def test_every_command_and_option_is_in_the_manual():
    assert {name: options - {"namespace", "json"} for name, options in listed()} == {
        name: bare(" ".join(options)) - {"namespace", "json"} for name, options in COMMANDS.items()
    }
    assert all(f"| {code} |" in MANUAL for code in EXIT_CODES.values())


def test_every_command_has_json():
    assert [name for name, options in COMMANDS.items() if "--json" not in options] == []


def test_import_offers_every_format():
    assert get_args(Format) == FORMATS


def test_help_loads_nothing_heavy():
    done = python(
        "import sys, graphmem.cli\n"
        "try: graphmem.cli.main(['--help'])\n"
        "finally: print(sorted({'neo4j', 'numpy', 'pydantic', 'onnxruntime', 'mcp'} & set(sys.modules)))"
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "[]")


def test_every_public_name_imports():
    assert graphmem.NOTED == "noted"
    for name in {*graphmem.__all__, "LangGraphStore"} - {"NOTED"}:
        assert getattr(graphmem, name).__name__ == name
    with pytest.raises(AttributeError):
        _ = graphmem.Nothing


def test_a_missing_extra_is_named():
    done = python(
        "import sys; sys.modules.update(mcp=None, langgraph=None, matplotlib=None)\n"
        "from graphmem import AsyncMemory, MemoryTools\n"
        "try: from graphmem import LangGraphStore\n"
        "except ImportError as error: print(error)\n"
        "from graphmem.cli import main; main(['mcp'])"
    )
    assert "graphmem[langgraph]" in done.stdout
    assert done.returncode == 1
    assert done.stderr == "graphmem: The MCP server needs the MCP SDK: pip install 'graphmem[mcp]'\n"
