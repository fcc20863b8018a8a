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
            yield lead + name, {option for each in command.params for option in each.opts}


COMMANDS = dict(commands(typer.main.get_command(app)))


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_every_command_and_option_is_in_the_manual():
    assert [name for name in COMMANDS if not re.search(rf"^\| `{name}[ `]", MANUAL, re.MULTILINE)] == []
    options = {option for each in COMMANDS.values() for option in each if option.startswith("--")}
    assert sorted(option for option in options if not re.search(rf"{option}(?![\w-])", MANUAL)) == []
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
