"""The templates, and how they write times, numbers and stored text. All that they print is escaped."""

from datetime import datetime
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from graphmem import NOTED, Episode, Fact, digest

# Of a long message, so many characters are shown on each side of the marked words.
_AROUND = 400
ASSETS = {"page.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}


@cache
def asset(name: str) -> str:
    return (files(__package__) / "static" / name).read_text("utf-8")


@cache
def _asset_address(name: str) -> str:
    return f"/ui/{name}?v={digest(asset(name))}"


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b} {moment.year}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clipped(text: str, length: int = 280) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def said(memory: Fact | Episode) -> str:
    """Its speaker's words, or the fact as a caller stated it."""
    return (isinstance(memory, Fact) and memory.words) or memory.text


def around(text: str, words: str | None) -> tuple[str, str, str]:
    """What stands before the words in a message, the words, and what stands after."""
    before, found, after = text.partition(words) if words and words in text else ("", "", text)
    lead = before if len(before) <= _AROUND else f"…{before[-_AROUND:]}"
    return lead, found, clipped(after, _AROUND)


def period(fact: Fact) -> str:
    start, end = fact.local_interval
    if start and end:
        return f"{day(start)} to {day(end)}"
    return f"since {day(start)}" if start else f"until {day(end)}" if end else ""


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals["asset"] = _asset_address
TEMPLATES.filters |= {
    "day": day,
    "clipped": clipped,
    "said": said,
    "around": around,
    "period": period,
    "percent": "{:.0%}".format,
    "counted": counted,
    "spaced": lambda predicate: predicate.removesuffix("_is").replace("_", " "),
}
TEMPLATES.tests |= {
    "fact": lambda memory: isinstance(memory, Fact),
    "note": lambda memory: isinstance(memory, Fact) and memory.predicate == NOTED,
}
