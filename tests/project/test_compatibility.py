"""The public interface only grows. Run as a script, this prints what public_interface.txt lacks."""

import dataclasses
import inspect
import re
from importlib.resources import files
from pathlib import Path

import pydantic
import typer

import graphmem
from graphmem.cli import app
from graphmem.integrations.tool_schemas import TOOLS
from graphmem.local import LocalServer

PINNED = Path(__file__).with_name("public_interface.txt")
# Only `subscribe` makes a subscription, and only the tests choose another Neo4j for a local server.
INTERNAL = re.compile(r"Subscription\.__init__|LocalServer\.__init__\((lock|plugin)\)")
SPECIAL = ("__init__", "__enter__", "__aenter__", "__iter__", "__aiter__")


def function_lines(name, function):
    yield f"{name}: {'async ' * inspect.iscoroutinefunction(function)}function"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for index, each in enumerate(parameters):
        place = "keyword" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"position {index}"
        default = "required" if each.default is each.empty else f"default {each.default!r}"
        yield f"{name}({each.name}): {place}, {default}"


def class_lines(name, cls):
    yield f"{name}: class"
    if issubclass(cls, Exception):
        yield from (f"{name}: is a {base.__name__}" for base in cls.__bases__)
    fields = ()
    if issubclass(cls, pydantic.BaseModel):
        fields = [*cls.model_fields, *cls.model_computed_fields]
    elif dataclasses.is_dataclass(cls):
        fields = [each.name for each in dataclasses.fields(cls)]
    yield from (f"{name}.{field}: field" for field in fields)
    for member, value in inspect.getmembers(cls):
        own = getattr(getattr(value, "fget", value), "__module__", None) or ""
        if own.startswith("graphmem") and (member[0] != "_" or (member in SPECIAL and not fields)):
            qualified = f"{name}.{member}"
            yield from (
                function_lines(qualified, value) if inspect.isroutine(value) else [f"{qualified}: field"]
            )


def command_lines(name, command):
    yield f"{name}: command"
    for parameter in command.params:
        yield from (
            f"{name} {flag}: {parameter.param_type_name}"
            for flag in parameter.opts + parameter.secondary_opts
        )
    for child, each in getattr(command, "commands", {}).items():
        yield from command_lines(f"{name} {child}", each)


def interface():
    return {line for line in offered() if not INTERNAL.search(line)}


def offered():
    for name in (*graphmem.__all__, "LangGraphStore"):
        value = getattr(graphmem, name)
        yield from (class_lines if inspect.isclass(value) else function_lines)(name, value)
    yield from class_lines("local.LocalServer", LocalServer)
    yield from command_lines("graphmem", typer.main.get_command(app))
    for name, tool in TOOLS.items():
        yield from (f"tool {name}({argument})" for argument in tool.parameters()["properties"])
    cypher = files("graphmem_cypher")
    for procedure in (cypher / "plugin" / "Procedures.java").read_text("utf-8").split("@Procedure(")[1:]:
        name, *arguments = re.findall(r'(?:^name = |@Name\((?:value = )?)"([\w.]+)"', procedure)
        yield from (f"CALL {name}({argument}): position {index}" for index, argument in enumerate(arguments))
    yield from (
        f"query {each.name}" for each in (cypher / "analyst").iterdir() if each.name.endswith(".cypher")
    )


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


def test_nothing_that_was_released_is_gone_or_changed():
    assert sorted(pinned() - interface()) == []


def test_everything_public_is_pinned():
    assert sorted(interface() - pinned()) == []


if __name__ == "__main__":
    print(*sorted(interface() - pinned()), sep="\n")
