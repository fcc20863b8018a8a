"""What all plots share: the look, users' text, the time axis, and saving."""

import warnings
from datetime import UTC, datetime
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from graphmem.assets.files import written_whole
from graphmem.errors import InvalidInputError

try:
    from matplotlib import dates, font_manager
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ModuleNotFoundError:
    raise InvalidInputError("Plots need matplotlib: pip install 'graphmem[plot]'") from None

BLUE, PALE, GREY, AMBER, RED, GREEN = "#2870C2", "#A9C6E8", "#7A818C", "#E0A020", "#C93C3C", "#3B9150"
FORMATS = ("png", "svg", "pdf")
# DejaVu Sans comes with matplotlib. These add Chinese, Japanese and Korean where they are installed.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_TITLE_CHARACTERS = 80


def number(moment: datetime) -> float:
    """A time's place on the axis, in days."""
    return (moment - datetime(1970, 1, 1, tzinfo=UTC)).total_seconds() / 86400 + _epoch()


@cache
def _epoch() -> float:
    return float(dates.date2num(datetime(1970, 1, 1, tzinfo=UTC)))  # type: ignore[no-untyped-call]


def label(text: str, characters: int) -> str:
    """One short line of printable characters."""
    line = "".join(each if each.isprintable() else "\ufffd" for each in " ".join(text.split()))
    return line if len(line) <= characters else line[: characters - 1] + "…"


@cache
def literal() -> dict[str, Any]:
    """The text properties for users' words, in which a dollar sign starts no formula."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts}


def new_plot(title: str, height: float = 4.0) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(9, height), dpi=120, layout="constrained")
    axes = figure.add_subplot()
    heading = figure.suptitle(label(title, _TITLE_CHARACTERS), x=0.01, ha="left", fontsize=12, weight="bold")
    heading.update(literal())
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def time_axis(axes: Axes, start: float, end: float) -> None:
    """Margins must not leave the years that a date can have."""
    axes.set_xlim(
        max(start, number(datetime(1, 1, 2, tzinfo=UTC))), min(end, number(datetime(9999, 1, 1, tzinfo=UTC)))
    )
    locator = dates.AutoDateLocator(tz=UTC)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, tz=UTC))  # type: ignore[no-untyped-call]


def legend(figure: Figure, axes: Axes) -> None:
    """Under the plot, with each label once."""
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    figure.legend(
        entries.values(),
        entries,
        loc="outside lower center",
        ncols=len(entries),
        frameon=False,
        fontsize=9,
        columnspacing=1.4,
        handletextpad=0.5,
    )


def image_format(path: Path) -> str:
    if (format := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise InvalidInputError(f"Cannot tell the format of {path}. End its name in .png, .svg or .pdf.")
    return format


def save(figure: Figure, path: str | PathLike[str]) -> None:
    """Write PNG, SVG or PDF, by the file's ending."""
    format = image_format(Path(path))
    with written_whole(Path(path)) as partial, warnings.catch_warnings():
        # Such a character shows as a box, and a warning for each would add nothing.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(partial, format=format)
