"""The calls and commands that the docs of 1.1.0 showed are still there."""

import inspect
import re
from functools import reduce
from pathlib import Path

import pytest
import typer

import graphmem
from graphmem.cli import app

RELEASED = Path(__file__).with_name("released")


def lines(name):
    return (RELEASED / name).read_text("utf-8").splitlines()


@pytest.mark.parametrize("call", lines("calls.txt"))
def test_a_call_takes_the_arguments_that_were_shown(call):
    name, _, written = call.partition("(")
    positional, _, keywords = (re.findall(r"(?:^|, )([a-z_]+)", each) for each in written.partition("*"))
    signature = inspect.signature(getattr(graphmem.Memory, name, None) or getattr(graphmem, name))
    assert [each for each in signature.parameters if each != "self"][: len(positional)] == positional
    assert set(keywords) <= set(signature.parameters)


@pytest.mark.parametrize("line", lines("commands.txt"))
def test_a_command_takes_the_options_that_were_shown(line):
    names, *options = line.split(" --")
    command = reduce(lambda group, name: group.commands[name], names.split(), typer.main.get_command(app))
    taken = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    assert {f"--{each}" for each in options} <= taken
