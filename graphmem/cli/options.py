"""The options that several commands share, and the `Memory` that they open."""

import json
import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphmem.errors import InvalidInputError

if TYPE_CHECKING:
    from graphmem import Memory

Namespace = Annotated[
    str, typer.Option("--namespace", "-n", envvar="GRAPHMEM_NAMESPACE", help="Whose memory.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Report what would change, and change nothing.")]
Everywhere = Annotated[bool, typer.Option("--all", help="In every namespace of the database.")]
Id = Annotated[str, typer.Argument(help="A fact's or an episode's id.")]
FactId = Annotated[str, typer.Argument(help="A fact's id.")]
AsOf = Annotated[str | None, typer.Option(metavar="TIME", help="What was true then.")]
KnownAt = Annotated[str | None, typer.Option(metavar="TIME", help="Only what had been recorded by then.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILTER",
        help="KEY=VALUE on the speaker, session or metadata; also with !=, >, >=, <, <= or ~ (contains). "
        "Or a filter as JSON. May be repeated.",
    ),
]
Since = Annotated[str | None, typer.Option(metavar="TIME", help="Only what was said from then on.")]
Until = Annotated[
    str | None, typer.Option(metavar="TIME", help="Only what was said up to then. A date is included.")
]
Also = Annotated[
    list[str] | None, typer.Option(metavar="NAMESPACE", help="Read this one too. May be repeated.")
]
MinScore = Annotated[float | None, typer.Option(min=0, help="Leave out hits that score less.")]
Rerank = Annotated[bool, typer.Option(help="Have a cross-encoder read the best hits, which is slower.")]
Metadata = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Keep this with it. May be repeated.")
]
Importance = Annotated[float | None, typer.Option(help="From 0 (fades in days) to 1 (lasts years).")]
IncludeHistory = Annotated[bool, typer.Option("--include-history", help="Ended facts too.")]
IncludeArchived = Annotated[bool, typer.Option("--include-archived", help="Archived memories too.")]
MinConfidence = Annotated[float | None, typer.Option(help="Leave out what is less sure, from 0 to 1.")]
Reinforce = Annotated[bool, typer.Option(help="Count what is found as used.")]
Limit = Annotated[int | None, typer.Option(min=1, help="At most this many.")]
After = Annotated[str | None, typer.Option(help="The last one of the previous page.")]

_SIGNS = {"!=": "ne", ">=": "gte", "<=": "lte", ">": "gt", "<": "lt", "~": "contains"}
# The first sign decides, so a value after = may hold any.
_COMPARISON = re.compile(rf"([^=]+?) *({'|'.join(_SIGNS)}) *([^=]*)")


def open_memory(namespace: str) -> "Memory":
    import graphmem

    # Importing LLMExtractor would take a tenth of a short command's time.
    has_llm = any(name.startswith("GRAPHMEM_LLM_") for name in os.environ)
    return graphmem.Memory(namespace, extractor=graphmem.LLMExtractor.from_environment() if has_llm else None)


def pairs(given: list[str] | None, option: str) -> dict[str, Any] | None:
    """KEY=VALUE arguments. A value is JSON if it reads as JSON, and else text, as a speaker or session is."""
    if not given:
        return None
    found: dict[str, Any] = {}
    for pair in given:
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise InvalidInputError(f"{option} takes KEY=VALUE, such as session=monday; got {pair!r}.")
        if key in found:
            raise InvalidInputError(f"{option} has {key!r} twice. Give each key once.")
        found[key] = _value(key, value)
    return found


def where_filter(given: list[str] | None) -> dict[str, Any] | None:
    """The `where` that all of the --where arguments make together."""
    equal, others = [], []
    for each in given or ():
        if each.lstrip().startswith("{"):
            others.append(_json_filter(each))
        elif match := _COMPARISON.fullmatch(each):
            key, sign, value = match.groups()
            others.append(
                {
                    key: {
                        _SIGNS[sign]: value
                        if sign == "~" or key in ("at", "created_at")
                        else _value(key, value)
                    }
                }
            )
        else:
            equal.append(each)
    parts = [*filter(None, [pairs(equal, "--where")]), *others]
    merged = {key: value for part in parts for key, value in part.items()}
    # AND is an operator, and would make an erasure read lists as a search does.
    return (merged if len(merged) == sum(map(len, parts)) else {"AND": parts}) if parts else None


def _json_filter(text: str) -> dict[str, Any]:
    try:
        found: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"--where starts with {{ but is not JSON: {error}") from None
    return found


def _value(key: str, text: str) -> Any:
    if key not in ("speaker", "session"):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text
