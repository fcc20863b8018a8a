"""Plain text and Markdown: one episode for each paragraph or list item, dated by what stands above it.

It goes line by line, since Markdown parsers need the whole file in memory.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from graphmem.errors import InvalidInputError
from graphmem.transfer.dates import AmbiguousDateError
from graphmem.transfer.entries import Read, Said, SourceFile
from graphmem.transfer.files import Rejection, opened

# Past this, a paragraph ends at the next end of a line.
_NOTE_CHARACTERS = 2000
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_ITEM = re.compile(r"(?:[-*+\u2022]|\d{1,3}[.)])\s+(?!\d{1,2}\. ?\d{4})(.*)")
_RULE = re.compile(r"([-=*_])\1{2,}")
_FENCES = ("```", "~~~")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:\d{{4}}[./-]\d\d?[./-]\d\d?|\d\d?[./-] ?\d\d?[./-] ?\d{{4}}|\d\d?/\d\d?/\d\d\b"
    rf"|(?:{_DAY}[ .-]+)?{_MONTH}[ -](?:{_DAY},? )?\d{{4}})"
    r"(?:[T ]\d\d?:\d\d(?::\d\d)?(?: ?[ap]m|Z|[+-]\d\d:\d\d)?)?"
)
_ANY_DATE = re.compile(rf"\b{_DATE}", re.IGNORECASE)
_LEADING_DATE = re.compile(
    rf"(?:(?:date|created): *|[a-z]+day,? )?[\[*\"']*(?P<date>{_DATE})[\]*\"']*"
    r"(?:\s*$|(?::|\t|(?<=\])| [-\u2013\u2014|])\s*)",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Block:
    line: int
    kind: Literal["heading", "note", "code"]
    lines: list[str] = field(default_factory=list)
    level: int = 0


@dataclass(frozen=True, slots=True)
class _Section:
    level: int
    title: str | None
    # The error of an ambiguous date stands for every note below it.
    at: datetime | AmbiguousDateError | None


def read(source: SourceFile) -> Iterator[Read]:
    named = re.search(r"\d{4}-\d\d-\d\d", source.path.name)
    sections = [_Section(0, None, _time(source, named and named[0]))]
    with opened(source.path) as file:
        for block in _blocks(file):
            text = "\n".join(block.lines)
            if block.kind == "heading":
                sections = [each for each in sections if each.level < block.level]
                date = _ANY_DATE.search(text)
                sections.append(
                    _Section(block.level, text, _time(source, date and date[0]) or sections[-1].at)
                )
                continue
            section, leading = sections[-1], _LEADING_DATE.match(text)
            at = _time(source, leading and leading["date"])
            text = text[leading.end() :] if leading and at else text
            if text.strip():
                yield _note(f"line {block.line}", text, at or section.at, section.title)
            elif at:
                sections[-1] = _Section(section.level, section.title, at)


def _note(label: str, text: str, at: datetime | AmbiguousDateError | None, heading: str | None) -> Read:
    if isinstance(at, AmbiguousDateError):
        return Rejection(label, str(at))
    metadata = {"heading": heading} if heading else None
    return label, [Said(content=text, at=at, session="notes", metadata=metadata)]


def _time(source: SourceFile, text: str | None) -> datetime | AmbiguousDateError | None:
    """What only looks like a date, such as a version number, stays text."""
    try:
        return source.time(text, "Its date")
    except AmbiguousDateError as error:
        return error
    except InvalidInputError:
        return None


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    block, in_code, size = None, False, 0
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        is_fence = line.startswith(_FENCES) and line.count(line[:3]) == 1
        opening = None if in_code else _opening(number, line, is_fence)
        is_gap = not in_code and (not line or bool(_RULE.fullmatch(line)))
        if block and (opening or is_gap or size > _NOTE_CHARACTERS):
            yield block
            block, size = None, 0
        if not is_gap:
            block = opening or block or _Block(number, "code" if in_code else "note")
            if not block.lines or not opening:
                block.lines.append(raw.rstrip() if in_code else line)
            size += len(line)
        in_code ^= is_fence
        stands_alone = block and (block.kind == "heading" or _LEADING_DATE.fullmatch(line))
        if block and not in_code and (is_fence or stands_alone):
            yield block
            block, size = None, 0
    if block:
        yield block


def _opening(number: int, line: str, is_fence: bool) -> _Block | None:
    """The block that this line starts, whatever came before it."""
    if is_fence:
        return _Block(number, "code")
    if heading := _HEADING.fullmatch(line):
        return _Block(number, "heading", [heading[2].rstrip("# ") or heading[2]], len(heading[1]))
    if item := _ITEM.fullmatch(line):
        return _Block(number, "note", [item[1]])
    return _Block(number, "note") if _LEADING_DATE.match(line) else None
