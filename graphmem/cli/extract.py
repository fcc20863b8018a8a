"""`graphmem extract`: what the extractor reads in a text. It needs no database."""

import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.options import AsJson
from graphmem.cli.output import cell, print_json, say, table, warn

if TYPE_CHECKING:
    from graphmem import Claim


def extract(
    text: Annotated[str, typer.Argument(help="The text, or - to read it from standard input.")],
    speaker: Annotated[str, typer.Option(help="Who said it.")] = "user",
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it was said. Default: now.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the claims that a text states. Nothing is stored, and no database is needed."""
    from graphmem import Context, LLMExtractor, Message, SpacyExtractor, Vocabulary, inputs

    content = sys.stdin.buffer.read().decode(errors="surrogateescape") if text == "-" else text
    message = Message(
        id="text",
        text=inputs.string(content, "The text"),
        speaker=inputs.text(speaker, "speaker"),
        at=inputs.optional_instant(at, "--at") or datetime.now(UTC),
    )
    extractor = LLMExtractor.from_environment() or SpacyExtractor()
    (found,) = extractor.extract([message], Context(Vocabulary()))
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(found)
        return
    rows = (
        (
            each.kind,
            each.subject,
            each.predicate,
            each.object,
            each.scope,
            each.replaces,
            _when(each),
            each.confidence,
        )
        for each in found.claims
    )
    columns = ("kind", "subject", "predicate", "object", "scope", "replaces", "when", "confidence")
    table(columns, rows, empty="No claims. The text would still be kept and searchable.")
    say(f"Importance: {found.importance:.2f}")


def _when(claim: "Claim") -> str:
    start = claim.valid_from and f"from {cell(claim.valid_from)}"
    end = claim.valid_to and f"to {cell(claim.valid_to)}"
    return " ".join(part for part in (claim.past and "past", start, end) if part)
