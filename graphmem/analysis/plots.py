"""A slot's timeline, a memory's forgetting curve, and the distribution of strength."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from graphmem import inputs
from graphmem.analysis import canvas
from graphmem.analysis.canvas import AMBER, BLUE, GREEN, GREY, PALE, RED, number, save
from graphmem.analysis.course import CurvePiece, course, stored_strength
from graphmem.core.results import Fact
from graphmem.core.settings import Policy
from graphmem.core.vocabulary import Vocabulary
from graphmem.errors import NotFoundError
from graphmem.memory import Memory

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["curve", "save", "strengths", "timeline"]

_ROWS = 40
_PAGE = 2000
_MARKS = {
    "said": ("o", BLUE),
    "used": ("^", GREEN),
    "weakened": ("v", RED),
    "pinned": ("s", GREY),
    "unpinned": ("D", GREY),
}


def timeline(memory: Memory, subject: str, predicate: str) -> "Figure":
    """A row for each value, and a bar for each time that it held."""
    names = inputs.text(subject, "subject"), inputs.text(predicate, "predicate")
    facts = memory.facts(*names, include_history=True, include_archived=True)
    if not facts:
        raise NotFoundError(
            f"The namespace {memory.namespace!r} has no fact of {subject!r} with the predicate {predicate!r}."
        )
    schema = memory.settings().schema
    rule = Vocabulary(schema.predicates, schema.default_cardinality).rule(predicate)
    rows: dict[str, list[Fact]] = {}
    for fact in sorted(facts, key=lambda each: (each.valid_from is not None, _times(each))):
        value = fact.subject if rule.inverted else fact.object
        rows.setdefault(f"{value} for {fact.scope}" if fact.scope else value, []).append(fact)
    shown = sorted(rows, key=lambda value: _times(rows[value][-1]))[-_ROWS:]
    title = f"{facts[0].object if rule.inverted else facts[0].subject}: {predicate}"
    if len(rows) > _ROWS:
        title = f"{canvas.label(title, 45)} (the latest {_ROWS} of {len(rows)} values)"
        rows = {value: held for value, held in rows.items() if value in shown}

    figure, axes = canvas.new_plot(title, height=1.6 + 0.42 * len(rows))
    now = number(memory.now())
    times = [now, *(time for held in rows.values() for fact in held for time in _times(fact))]
    margin = max(max(times) - min(times), 1 / 24) * 0.08
    start, end = min(times) - margin, max(times) + margin
    for row, held in enumerate(rows.values()):
        for fact in held:
            _interval(axes, row, fact, now, start, end)
    axes.axvline(now, color="black", linewidth=1, linestyle=":", label="now")
    axes.set_yticks(range(len(rows)), [canvas.label(value, 36) for value in rows], **canvas.literal())
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", alpha=0.3)
    canvas.time_axis(axes, start, end)
    canvas.legend(figure, axes)
    return figure


def _times(fact: Fact) -> list[float]:
    return [number(time) for time in (fact.valid_from, fact.valid_to) if time]


def _interval(axes: "Axes", row: int, fact: Fact, now: float, start: float, end: float) -> None:
    left = number(fact.valid_from) if fact.valid_from else start
    right = number(fact.valid_to) if fact.valid_to else end
    if fact.retracted or left == right:
        marker, colour, name = ("X", RED, "retracted") if fact.retracted else ("o", GREY, "never held")
        axes.plot([right], [row], marker, color=colour, markersize=8, label=name, zorder=3)
    elif fact.valid_from is None:
        axes.barh(row, right - left, 0.55, left, color="white", ec=GREY, hatch="///", label="start unknown")
    else:
        colour, name = (
            (PALE, "ended") if right <= now else (AMBER, "to come") if left > now else (BLUE, "current")
        )
        axes.barh(row, right - left, 0.55, left, color=colour, ec=colour, label=name)


def curve(memory: Memory, id: str) -> "Figure":
    """A fact's or an episode's strength so far, what changed it, and where it goes if it is left alone."""
    found, policy, now = memory.get(id), memory.settings().policy, memory.now()
    state = stored_strength(memory, found.id)
    stretches = course(state, policy, now)
    figure, axes = canvas.new_plot(found.text)
    _past(axes, stretches, policy)

    last = stretches[-1]
    days = max(min(state.half_life(policy), 365), (last.end - stretches[0].start).days / 2, 1 / 24)
    ahead = min(timedelta(days=days), inputs.OPEN - last.end)
    future = replace(last, start=last.end, end=last.end + ahead)
    _line(axes, future, policy, "--", "if left alone")
    # A search counts as an access even when it comes too soon to strengthen anything.
    if state.last_accessed and state.last_accessed > last.start + timedelta(milliseconds=1):
        _mark(axes, state.last_accessed, last.at(policy, state.last_accessed), "used")
    if state.archived_at:
        axes.axvline(number(state.archived_at), color=RED, linewidth=1, label="archived")
    axes.axvline(number(now), color="black", linewidth=1, linestyle=":", label="now")
    _threshold(axes, policy)

    axes.set_title(
        f"strength {state.at(policy, now):.2f}   half-life {state.half_life(policy):,.1f} days   "
        f"accesses {state.access_count:,}",
        loc="left",
        fontsize=10,
        color=GREY,
    )
    axes.set(ylim=(0, 1.05), ylabel="strength")
    axes.grid(alpha=0.3)
    start, end = number(stretches[0].start), number(future.end)
    canvas.time_axis(axes, start - (end - start) * 0.02, end)
    canvas.legend(figure, axes)
    return figure


def _past(axes: "Axes", stretches: Sequence[CurvePiece], policy: Policy) -> None:
    for before, stretch in zip([None, *stretches], stretches, strict=False):
        _line(axes, stretch, policy, "-", None)
        height = stretch.at(policy, stretch.start)
        if before:
            jump = [number(before.end), number(stretch.start)], [before.at(policy, before.end), height]
            axes.plot(*jump, "-" if before.end == stretch.start else ":", color=PALE, linewidth=1.5)
        if stretch.cause:
            _mark(axes, stretch.start, height, stretch.cause)


def _line(axes: "Axes", stretch: CurvePiece, policy: Policy, style: str, name: str | None) -> None:
    times, heights = stretch.points(policy)
    axes.plot([number(time) for time in times], heights, style, color=BLUE, linewidth=2, label=name)


def _mark(axes: "Axes", time: datetime, height: float, cause: str) -> None:
    marker, colour = _MARKS[cause]
    axes.plot([number(time)], [height], marker, color=colour, markersize=8, label=cause, zorder=3)


def _threshold(axes: "Axes", policy: Policy, *, upright: bool = False) -> None:
    span = axes.axvspan if upright else axes.axhspan
    span(0, policy.archive_below, color=RED, alpha=0.1, linewidth=0, zorder=0, label="archived below this")


def strengths(memory: Memory) -> "Figure":
    """How many facts and episodes have each strength now."""
    policy = memory.settings().policy
    groups: dict[str, list[float]] = {"facts": [], "episodes": [], "archived": []}
    facts = partial(memory.facts, include_history=True, include_archived=True)
    for kind, read in (("facts", facts), ("episodes", partial(memory.episodes, include_archived=True))):
        after = None
        while page := read(limit=_PAGE, after=after):
            after = page[-1].id
            for each in page:
                groups["archived" if each.archived else kind].append(each.strength)
    if not any(groups.values()):
        raise NotFoundError(f"The namespace {memory.namespace!r} holds nothing, so there is nothing to plot.")

    figure, axes = canvas.new_plot(f"Strength in {memory.namespace}")
    axes.hist(
        list(groups.values()),
        bins=20,
        range=(0, 1),
        stacked=True,
        color=[BLUE, AMBER, GREY],
        edgecolor="white",
        label=[f"{len(values):,} {name}" for name, values in groups.items()],
    )
    _threshold(axes, policy, upright=True)
    axes.set(xlim=(0, 1), xlabel="strength", ylabel="memories")
    axes.locator_params(axis="y", integer=True)
    axes.grid(axis="y", alpha=0.3)
    canvas.legend(figure, axes)
    return figure
