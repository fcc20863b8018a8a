"""What the reader should give for a labelled message."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphmem.embedding.pieces import Pieces
from graphmem_extraction import network
from graphmem_extraction.network import BEGINS, INSIDE, OUTSIDE, Part
from graphmem_training.labels import Fact, Span, Statement, Turn
from graphmem_training.notation import predicate_span

IGNORED = -100
_CATEGORIES = {"L": "lasting", "I": "instruction", "D": "decision", "T": "task", "E": "event", "P": "passing"}
# A sentence that was only labelled with facts is taken for its statement if it has no more words than this.
_SHORT = 11


@dataclass
class Example:
    pieces: Pieces
    foreign: bool
    # By head, a class for each piece.
    tags: dict[str, list[int]]
    # For each fact: its value's first piece, its predicate, its flags and its pointers.
    facts: list[list[int]]


def covering(pieces: Pieces, span: Span | None, parts: Sequence[Part] = tuple(Part)) -> list[int]:
    """The pieces at these characters, from the start of a word."""
    found = [
        index
        for index, offsets in enumerate(pieces.offsets)
        if span and offsets and offsets[0] < span[1] and offsets[1] > span[0] and pieces.parts[index] in parts
    ]
    while found and pieces.inner[found[0]]:
        found.insert(0, found[0] - 1)
    return found


def example(turn: Turn, *, foreign: bool = False) -> Example:
    pieces = network.message_pieces(turn.text, turn.before)
    said = set(covering(pieces, (0, len(turn.text))))
    tags = {name: [IGNORED] * len(pieces) for name in ("category", "importance", "changes")}
    for name in ("statement", "value"):
        tags[name] = [OUTSIDE if index in said else IGNORED for index in range(len(pieces))]
    found = Example(pieces, foreign, tags, [])
    for statement in turn.statements:
        _mark_statement(found, turn, statement)
        for fact in statement.facts:
            _mark_fact(found, turn, fact, statement)
    return found


def _mark_statement(found: Example, turn: Turn, statement: Statement) -> None:
    exact = statement.kind != "?" or len(turn.words(statement.span).split()) <= _SHORT
    for place, index in enumerate(covering(found.pieces, statement.span)):
        found.tags["statement"][index] = IGNORED if not exact else INSIDE if place else BEGINS
        found.tags["changes"][index] = any(link.verdict != "confirms" for link in statement.links)
        if statement.kind != "?":
            found.tags["category"][index] = network.CATEGORIES.index(_CATEGORIES[statement.kind])
            found.tags["importance"][index] = statement.importance - 1


def _mark_fact(found: Example, turn: Turn, fact: Fact, statement: Statement) -> None:
    value, tags = covering(found.pieces, fact.value), found.tags["value"]
    if not value or any(tags[index] != OUTSIDE for index in value):
        return
    for place, index in enumerate(value):
        tags[index] = IGNORED if "may" in fact.flags else INSIDE if place else BEGINS
    predicate, relation = fact.predicate, None
    if predicate not in network.PREDICATES:
        relation = predicate_span(predicate, turn.text, fact.value)
        if not relation and (asked := predicate_span(predicate, turn.before, (len(turn.before), 0))):
            relation = asked[0] - len(turn.before) - 1, asked[1] - len(turn.before) - 1
        worded = network.NOUN if predicate.endswith("_is") else network.VERB
        predicate = worded if relation else network.UNWORDED
    flags = [int(flag in fact.flags) for flag in network.FLAGS]
    if statement.kind != "?":
        # Only the brief chats say whether a value is new.
        flags[network.FLAGS.index("new")] = IGNORED
    pointers = []
    for span in (fact.subject, fact.scope, relation):
        pointed = covering(found.pieces, span) or [IGNORED if span else 0]
        pointers += [pointed[0], pointed[-1]]
    found.facts.append([value[0], network.PREDICATES.index(predicate), *flags, *pointers])
