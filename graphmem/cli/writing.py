"""Commands that say what is true, or change how it is computed."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from graphmem.cli.options import (
    AsJson,
    FactId,
    Importance,
    Metadata,
    Namespace,
    open_memory,
    pairs,
)
from graphmem.cli.output import print_json, progress, say
from graphmem.cli.tables import show_added, show_changed
from graphmem.errors import InvalidInputError

OwnId = Annotated[str | None, typer.Option(help="Your own id. Sending it again changes nothing.")]
ValidFrom = Annotated[str | None, typer.Option(metavar="TIME", help="When it became true.")]
ValidTo = Annotated[str | None, typer.Option(metavar="TIME", help="When it stopped being true.")]


def add(
    text: Annotated[str, typer.Argument(help="What was said, or - to read it from standard input.")],
    speaker: Annotated[str, typer.Option(help="Who said it.")] = "user",
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it was said. Default: now.")] = None,
    session: Annotated[str | None, typer.Option(help="The conversation that it belongs to.")] = None,
    id: OwnId = None,
    importance: Importance = None,
    metadata: Metadata = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Keep a text, and the facts that it states."""
    content, tags = _standard_input() if text == "-" else text, pairs(metadata, "--metadata")
    with open_memory(namespace) as memory:
        result = memory.add(
            content, speaker=speaker, at=at, session=session, id=id, importance=importance, metadata=tags
        )
    show_added(result, as_json)


def update(
    id: Annotated[str, typer.Argument(help="An episode's id.")],
    text: Annotated[str, typer.Argument(help="Its new text, or - to read it from standard input.")],
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it changed. Default: now.")] = None,
    metadata: Metadata = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Replace an episode's text, and end what only the old text stated."""
    content, tags = _standard_input() if text == "-" else text, pairs(metadata, "--metadata")
    with open_memory(namespace) as memory:
        result = memory.update(id, content, at=at, metadata=tags)
    show_added(result, as_json)


def add_fact(
    subject: str,
    predicate: str,
    object: str,
    scope: Annotated[str | None, typer.Option(help="What it holds for, such as 'the gateway'.")] = None,
    valid_from: ValidFrom = None,
    valid_to: ValidTo = None,
    replaces: Annotated[str | None, typer.Option(help="The value that this one takes over from.")] = None,
    id: OwnId = None,
    importance: Importance = None,
    metadata: Metadata = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """State a fact exactly, with no extraction."""
    with open_memory(namespace) as memory:
        result = memory.add_fact(
            subject,
            predicate,
            object,
            scope=scope,
            valid_from=valid_from,
            valid_to=valid_to,
            replaces=replaces,
            importance=importance,
            metadata=pairs(metadata, "--metadata"),
            id=id,
        )
    show_added(result, as_json)


def end_fact(
    id: FactId,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When. Default: now.")] = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Say that a fact has stopped being true."""
    with open_memory(namespace) as memory:
        show_added(memory.end_fact(id, at=at), as_json)


def correct(
    id: FactId,
    subject: Annotated[str | None, typer.Option(help="Whom or what it is really about.")] = None,
    predicate: Annotated[str | None, typer.Option(help="The right predicate.")] = None,
    object: Annotated[str | None, typer.Option(help="The right value.")] = None,
    scope: Annotated[str | None, typer.Option(help="The right scope. An empty one takes it away.")] = None,
    valid_from: ValidFrom = None,
    valid_to: ValidTo = None,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Retract a fact that was recorded wrongly, and state it right."""
    with open_memory(namespace) as memory:
        result = memory.correct(
            id,
            subject=subject,
            predicate=predicate,
            object=object,
            scope=scope,
            valid_from=valid_from,
            valid_to=valid_to,
        )
    show_added(result, as_json)


def alias(name: str, alias: str, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Say that ALIAS is another name of NAME, merging the two."""
    with open_memory(namespace) as memory:
        show_changed(memory.alias(name, alias), as_json)


def unalias(alias: str, namespace: Namespace = "default", as_json: AsJson = False) -> None:
    """Say that ALIAS is no longer another name of anything."""
    with open_memory(namespace) as memory:
        show_changed(memory.unalias(alias), as_json)


def configure(
    schema: Annotated[Path | None, typer.Option(help="A TOML file to replace the schema with.")] = None,
    policy: Annotated[Path | None, typer.Option(help="A TOML file to replace the policy with.")] = None,
    goal: Annotated[list[str] | None, typer.Option(help="Replace the goals. May be repeated.")] = None,
    no_goals: Annotated[bool, typer.Option("--no-goals", help="Remove the goals.")] = False,
    namespace: Namespace = "default",
    as_json: AsJson = False,
) -> None:
    """Set the schema, policy or goals. With no option, show them."""
    from graphmem import ChangeReport, Policy, Schema

    if goal and no_goals:
        raise InvalidInputError("Give --goal or --no-goals, not both.")
    new_schema = Schema.from_toml(schema) if schema else None
    new_policy = Policy.from_toml(policy) if policy else None
    with open_memory(namespace) as memory:
        if goal or no_goals:
            with progress("Weighing") as advance:
                memory.set_goals(goal or [], progress=advance)
        if schema or policy:
            show_changed(memory.configure(schema=new_schema, policy=new_policy), as_json)
        elif goal or no_goals:
            show_changed(ChangeReport(), as_json)
        else:
            stored = memory.settings()
            _show_settings(
                stored.schema.model_dump(exclude_unset=True), dict(stored.policy), stored.goals, as_json
            )


def _show_settings(
    schema: dict[str, object], policy: dict[str, object], goals: tuple[str, ...], as_json: bool
) -> None:
    if as_json:
        return print_json({"schema": schema, "policy": policy, "goals": goals})
    for title, values in (("schema", schema), ("policy", policy)):
        lines = [f"  {name} = {value}" for name, value in values.items()]
        say("\n".join([title, *(lines or ["  the built-in one"])]))
    return say("\n".join(["goals", *(f"  {goal}" for goal in goals or ["none"])]))


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"Standard input is not UTF-8 at byte {error.start}. Convert it.") from None
