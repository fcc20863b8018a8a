"""Everything that commands print. Stored text reaches the terminal as text, never as markup or escapes."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters, the marks that reorder text, and lone surrogates. Tabs and line feeds are harmless.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CELL_CHARACTERS = 300
# What goes to a pipe is not wrapped, so that each row is one line.
_PIPE_WIDTH = 100_000


def safe(text: str) -> str:
    """The text, with whatever a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    print(safe(text), flush=True)


def warn(text: str) -> None:
    print(safe(f"graphmem: {text}"), file=sys.stderr, flush=True)


def print_json(value: object, *, indent: int | None = 2) -> None:
    """Results, or lists and dicts of them."""
    from pydantic_core import to_jsonable_python

    # JSON has no infinite number, so such a half-life becomes the string "Infinity".
    strict = json.loads(json.dumps(to_jsonable_python(value)), parse_constant=str)
    print(json.dumps(strict, indent=indent), flush=True)


def print_csv(text: str) -> None:
    """In UTF-8. What is piped may end on a terminal too, so it keeps only its tabs and line ends."""
    if sys.stdout.isatty():
        say(text.replace("\r\n", "\n").removesuffix("\n"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    print("\r".join(map(safe, text.split("\r"))), end="", flush=True)


def show(value: object, text: str, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        say(text)


def heading(text: str) -> None:
    from rich.text import Text

    _console().print(Text(f"\n{safe(text)}", style="bold"))


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "Nothing found.") -> None:
    """An `id` column is never cut or wrapped."""
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False)
    for name in columns:
        grid.add_column(Text(safe(name)), overflow="fold", no_wrap=name == "id")
    for row in rows:
        cells = (safe(str(v)) if name == "id" else cell(v) for name, v in zip(columns, row, strict=True))
        grid.add_row(*map(Text, cells))
    if not grid.row_count:
        say(empty)
        return
    console = _console()
    with console.capture() as captured:
        console.print(grid)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def cell(value: object) -> str:
    """A value on one line. `get` and `--json` give a long text whole."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, datetime):
        return value.date().isoformat() + ("" if value.time() == time() else f" {value:%H:%M}")
    text = " ".join(safe(str(value)).split())
    return text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int | None], None]]:
    """A bar on stderr, if that is a terminal. Call what this yields with the amount done, and the total."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _console() -> "Console":
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
