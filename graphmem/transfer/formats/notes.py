"""Plain text and Markdown: an episode for each paragraph, list item or table row.

What stands above a note gives it its date, and says what it is about.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from io import StringIO
from itertools import chain, islice
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from graphmem.errors import InvalidInputError
from graphmem.text.dates import DAY, MONTH
from graphmem.transfer.dates import AmbiguousDateError
from graphmem.transfer.entries import Fields, Note, Read, SourceFile
from graphmem.transfer.formats import headings
from graphmem.transfer.formats.markdown import Block, blocks, plain
from graphmem.transfer.json_records import Rejection
from graphmem.writing.chat_content import listed

SESSION = "notes"
# Past this, a paragraph ends at the next end of a line.
_NOTE_CHARACTERS = 2000
_FRONT_MATTER_LINES = 200
_YAML = YAMLHandler()
_DATE = (
    rf"(?:\d{{4}}[./-]\d\d?[./-]\d\d?|\d\d?[./-] ?\d\d?[./-] ?\d{{4}}|\d\d?/\d\d?/\d\d\b"
    rf"|(?:{DAY}[ .-]+)?{MONTH}\.?[ -](?:{DAY},? )?\d{{4}})"
    r"(?:[T ]\d\d?:\d\d(?::\d\d)?(?: ?[ap]m|Z|[+-]\d\d:\d\d)?)?"
)
_ANY_DATE = re.compile(rf"\b{_DATE}", re.IGNORECASE)
_LEADING_DATE = re.compile(
    rf"(?:(?:date|created): *|[a-z]+day,? )?[\[*\"']*(?P<date>{_DATE})[\]*\"']*"
    r"(?:\s*$|(?::|\t|(?<=\])| [-\u2013\u2014|])\s*)",
    re.IGNORECASE,
)
_DAY_OF_A_YEAR = re.compile(rf"\b(?:{DAY} {MONTH}\b\.?|{MONTH}\.? {DAY}\b)", re.IGNORECASE)
_BOLD_LABEL = re.compile(r"^(\*\*|__)([^*_\n]{1,80})\1")
# What stands above a list as a heading would: "**Marit**", "Marit:", or a few words with no full stop.
_LABEL = re.compile(
    r"\*\*[^*\n]+\*\*[^.\n]{0,40}|[^\s:]+(?: [^\s:]+){0,3}:|[^\s:.]+(?: [A-Z0-9(][^\s:.]*){0,3}"
)
_PAGE_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+){0,3}\.(?:md|markdown)")
_VALUE_COLUMNS = ("value", "description", "details", "notes", "setting", "")
# Labels nest below the six levels of headings.
_LABEL_LEVEL = 7

# The error of an ambiguous date stands for every note below it.
When = datetime | AmbiguousDateError | None


@dataclass(frozen=True, slots=True)
class _Section:
    level: int
    at: When
    heading: str | None = None
    topic: str | None = None


def read(source: SourceFile) -> Iterator[Read]:
    matter, lines = _front_matter(enumerate(source.file.lines(), 1))
    outline = _Outline(source.with_dates(partial(_dates, source)), matter)
    for block in blocks(lines):
        yield from outline.read(block)


def _dates(source: SourceFile) -> Iterator[str]:
    """Those of headings and at the start of a line. One inside a note may be a quotation."""
    for line in source.file.lines():
        if line.startswith("#") or _LEADING_DATE.match(line.lstrip(" \t-*+|")):
            yield line


def _front_matter(lines: Iterator[tuple[int, str]]) -> tuple[dict[str, Any], Iterator[tuple[int, str]]]:
    """Its tags and its keys that have a text, and the lines after it."""
    head = list(islice(lines, _FRONT_MATTER_LINES))
    text = "".join(line for _, line in head).lstrip()
    try:
        written, rest = _YAML.split(text) if _YAML.detect(text) else ("", "")
        # This loader leaves a date as it is written, for the import's own rules.
        matter = _YAML.load(written, Loader=yaml.BaseLoader)
    except (ValueError, RecursionError, yaml.YAMLError):
        matter = None
    # A file may also begin with a rule, and with text such as "Marit: allergic to nuts" below it.
    if not (isinstance(matter, dict) and any(key.islower() for key in matter)):
        return {}, chain(head, lines)
    body = len(head) - len(StringIO(rest.lstrip("\n")).readlines())
    texts = {key: value for key, value in matter.items() if isinstance(value, str)}
    return texts | {"tags": _tags(Fields(matter).take("tags", "tag"))}, chain(head[body:], lines)


def _tags(given: object) -> list[str]:
    """A list, or one text with commas or spaces between them."""
    if isinstance(given, str):
        given = given.split("," if "," in given else None)
    tags = (each.strip().lstrip("#") for each in listed(given) if isinstance(each, str))
    return list(dict.fromkeys(filter(None, tags)))


class _Outline:
    """The sections that are open at the current place in a file."""

    def __init__(self, source: SourceFile, matter: dict[str, Any]) -> None:
        self._source = source
        self._tags: list[str] = matter.get("tags", [])
        path = source.file.path
        named = re.search(r"\d{4}-\d\d-\d\d", path.name)
        at = self._time(matter.get("date") or matter.get("created")) or self._time(named and named[0])
        self._sections = [_Section(-1, at)]
        # A page of a wiki is called after what it is about, as in Marit.md.
        if title := matter.get("title") or (_PAGE_NAME.fullmatch(path.name) and path.stem):
            self._open(0, title)

    def read(self, block: Block) -> Iterator[Read]:
        if block.kind == "heading":
            self._open(block.level, block.text)
            return
        # A label reaches to the end of the list below it.
        level = _LABEL_LEVEL + block.level
        self._close(level)
        if block.kind == "row":
            yield from self._row(block)
        elif block.kind == "code":
            yield from (self._note(block.line + at, text) for at, text in _pieces(block.text, dated=False))
        else:
            yield from self._paragraph(block)
            last = block.text.rpartition("\n")[2]
            if block.leads_a_list and _LABEL.fullmatch(last) and not _LEADING_DATE.fullmatch(last):
                self._open(level, last.removesuffix(":"))

    def _close(self, level: int) -> None:
        self._sections = [each for each in self._sections if each.level < level]

    def _open(self, level: int, written: str) -> None:
        self._close(level)
        parent, heading = self._sections[-1], plain(written).removesuffix(":")
        date = _ANY_DATE.search(heading)
        topic = headings.topic(_DAY_OF_A_YEAR.sub("", _ANY_DATE.sub("", heading)))
        at = self._time(date and date[0]) or parent.at
        self._sections.append(_Section(level, at, heading or parent.heading, topic or parent.topic))

    def _paragraph(self, block: Block) -> Iterator[Read]:
        for offset, text in _pieces(block.text, dated=True):
            leading = _LEADING_DATE.match(text)
            at = self._time(leading and leading["date"])
            text = text[leading.end() :] if leading and at else text
            if text.strip():
                yield self._note(block.line + offset, text, at)
            elif at:
                self._sections[-1] = replace(self._sections[-1], at=at)

    def _row(self, block: Block) -> Iterator[Read]:
        """A row of names and values is one note. Any other is about its first cell."""
        cells = [(plain(column), cell) for column, cell in block.cells]
        if len(cells) == 2 and cells[1][0].casefold() in _VALUE_COLUMNS:
            yield self._note(block.line, f"{plain(cells[0][1])}: {cells[1][1]}")
        elif cells:
            first = plain(cells[0][1])
            at = self._time(first) if _ANY_DATE.fullmatch(first) else None
            topic = first if len(cells) > 1 and first and not at else None
            rest = cells[1:] if len(cells) > 1 and (topic or at) else cells
            text = "\n".join(f"{column}: {cell}" if column else cell for column, cell in rest)
            yield self._note(block.line, text, at, topic)

    def _note(self, line: int, written: str, at: When = None, topic: str | None = None) -> Read:
        section = self._sections[-1]
        at, topic = at or section.at, topic or section.topic
        if isinstance(at, AmbiguousDateError):
            return Rejection(f"line {line}", str(at))
        # Search knows a note by its heading too.
        heading = " ".join(filter(None, (section.heading, *(f"#{tag}" for tag in self._tags))))
        note = Note(
            content=_BOLD_LABEL.sub(r"\2", written),
            at=at,
            session=SESSION,
            topic=None if topic == headings.USER else topic,
            metadata={key: each for key, each in (("heading", heading), ("tags", self._tags)) if each},
        )
        note.written = written
        return f"line {line}", [note]

    def _time(self, text: str | None) -> When:
        """What only looks like a date, such as a version number, stays text."""
        try:
            return self._source.time(text, "Its date")
        except AmbiguousDateError as error:
            return error
        except InvalidInputError:
            return None


def _pieces(text: str, *, dated: bool) -> Iterator[tuple[int, str]]:
    """Each note of a block, with its first line's offset. In a log, each dated line starts a note."""
    lines = text.split("\n")
    start = size = 0
    for index, line in enumerate(lines):
        is_entry = dated and (_LEADING_DATE.match(line) or _LEADING_DATE.fullmatch(lines[index - 1]))
        if index and (is_entry or size > _NOTE_CHARACTERS):
            yield start, "\n".join(lines[start:index])
            start, size = index, 0
        size += len(line)
    yield start, "\n".join(lines[start:])
