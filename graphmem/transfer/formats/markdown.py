"""A Markdown file as a flat series of blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from graphmem import limits
from graphmem.errors import InvalidInputError

# Indented text, HTML and link definitions stay ordinary text, so that none of it is lost.
_BLOCKS = (
    MarkdownIt("commonmark", {"maxNesting": limits.RECORD_DEPTH})
    .enable("table")
    .disable(["code", "html_block", "reference", "inline", "text_join"])
)
_INLINE = MarkdownIt("commonmark")
# The parser holds all that it is given, so a long file is given in parts of about this size.
_PART_CHARACTERS = 500_000
_BULLET = re.compile(r"^(\s*)\u2022\s")
# Word processors put a no-break space after a marker, where Markdown takes only a plain one.
_MARKER_SPACE = re.compile(r"^(\s*(?:[-*+]|#+|\d+[.)]))\u00a0")
# "14. 3. 2025" is not the fourteenth item of a list.
_SPACED_DATE = re.compile(r"^(\W*\d\d?\.) (\d\d?\.) ?(?=\d{4})")
# A sentence above a line of dashes is a note above a rule, whatever Markdown makes of it.
_TITLE = re.compile(r"[^\n]{0,80}[^.!?\n]")


@dataclass(frozen=True, slots=True)
class Block:
    """`level` is a heading's, and for the others how many list items enclose them."""

    line: int
    kind: Literal["heading", "text", "code", "row"]
    text: str
    level: int = 0
    leads_a_list: bool = False
    # A table's row, as its columns' names and its cells.
    cells: Sequence[tuple[str, str]] = field(default_factory=tuple)


def plain(text: str) -> str:
    """Without emphasis, backticks and the targets of links."""
    tokens = _INLINE.parseInline(text[: limits.ID_CHARACTERS])[0].children or ()
    words = "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
    return re.sub(r"\[\[|\]\]", "", words).strip()


def blocks(lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    part: list[str] = []
    first = size = 0
    for number, line in lines:
        first = first if part else number
        marked = _MARKER_SPACE.sub(r"\1 ", _BULLET.sub(r"\1- ", line))
        part.append(_SPACED_DATE.sub(r"\1\2", marked))
        size += len(line)
        if size > _PART_CHARACTERS:
            tokens = _BLOCKS.parse("".join(part))
            end, kept = _last_start(tokens, len(part))
            yield from _blocks(tokens[:end], first)
            part, first, size = part[kept:], first + kept, 0
    yield from _blocks(_BLOCKS.parse("".join(part)), first)


def _last_start(tokens: Sequence[Token], lines: int) -> tuple[int, int]:
    """The token and the line that start the last outer block or item, which the next lines may continue."""
    for index in reversed(range(len(tokens))):
        token = tokens[index]
        if token.map and token.map[0] and token.level == (token.type == "list_item_open"):
            return index, token.map[0]
    return len(tokens), lines


def _blocks(tokens: Sequence[Token], first: int) -> Iterator[Block]:
    items = quotes = 0
    columns: list[str] = []
    for index, token in enumerate(tokens):
        line = first + (token.map[0] if token.map else 0)
        if token.level >= limits.RECORD_DEPTH - 2:
            raise InvalidInputError(f"In line {line}: Its lists or quotations are nested too deeply.")
        items += token.nesting * token.type.startswith("list_item")
        quotes += token.nesting * token.type.startswith("blockquote")
        if token.type == "fence":
            yield Block(line, "code", f"{token.markup}{token.info}\n{token.content}{token.markup}", items)
        elif token.type == "thead_open":
            columns = _cells(tokens, index)
        elif token.type == "tr_open" and tokens[index - 1].type != "thead_open":
            cells = [each for each in zip(columns, _cells(tokens, index), strict=False) if each[1]]
            yield Block(line, "row", "", items, cells=cells)
        elif token.type in ("heading_open", "paragraph_open"):
            text = tokens[index + 1].content
            if (
                token.type == "heading_open"
                and not quotes
                and ("#" in token.markup or _TITLE.fullmatch(text))
            ):
                yield Block(line, "heading", text, int(token.tag[1]))
            else:
                text = "\n".join("> " * quotes + each.strip() for each in text.split("\n"))
                leads = any(each.type.endswith("list_open") for each in tokens[index + 3 : index + 4])
                yield Block(line, "text", text, items, leads)


def _cells(tokens: Sequence[Token], index: int) -> list[str]:
    cells = []
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            cells.append(tokens[index].content)
        index += 1
    return cells
