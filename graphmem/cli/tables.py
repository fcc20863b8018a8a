"""How facts, episodes, hits and reports look in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from graphmem.cli.output import cell, counted, print_json, say, table, warn

if TYPE_CHECKING:
    from graphmem import AddResult, ChangeReport, Counts, Episode, Fact, Hit, RereadReport, TickReport


def show_facts(facts: Sequence[Fact], as_json: bool) -> None:
    if as_json:
        return print_json(facts)
    rows = ((f.text, *f.local_interval, f.strength, _state(f), f.id) for f in facts)
    return table(("fact", "from", "until", "strength", "state", "id"), rows, empty="No facts.")


def show_episodes(episodes: Sequence[Episode], as_json: bool) -> None:
    if as_json:
        return print_json(episodes)
    rows = ((e.local(e.at), e.speaker, e.text, e.strength, _state(e), e.id) for e in episodes)
    return table(("said", "by", "episode", "strength", "state", "id"), rows, empty="No episodes.")


def show_memory(memory: Fact | Episode, as_json: bool) -> None:
    if as_json:
        return print_json(memory)
    fields = {name: value for name, value in memory if name != "text" and value not in (None, {}, [])}
    return say("\n".join([memory.text, "", *(f"{name:<14} {cell(value)}" for name, value in fields.items())]))


def show_hits(
    hits: Sequence[Hit], as_json: bool, *, explain: bool = False, name_namespaces: bool = False
) -> None:
    if as_json:
        return print_json(hits)
    columns = ("score", "kind", "text", "when", "strength", "state", "id", "namespace")
    shown = len(columns) - (not name_namespaces)
    table(columns[:shown], (_hit_row(hit)[:shown] for hit in hits))
    for rank, hit in enumerate(hits if explain else (), 1):
        say(f"\n{rank}. {cell(hit.text)}")
        for signal, part in sorted(hit.explanation.parts.items(), key=lambda each: -abs(each[1])):
            say(f"   {signal:<12} {part:+.3f}")
        if hit.explanation.path:
            say(f"   {'path':<12} {' -> '.join(map(cell, hit.explanation.path))}")
    return None


def show_added(result: AddResult, as_json: bool) -> None:
    for warning in result.warnings:
        warn(warning)
    if as_json:
        return print_json(result)
    for episode in result.episodes:
        say(f"Kept episode {episode.id}")
    for value in result.not_found:
        say(f"No stored fact had the value {value!r}, so nothing was replaced.")
    return _changes({"added": result.added, "confirmed": result.confirmed, "ended": result.ended})


def show_changed(report: ChangeReport, as_json: bool) -> None:
    if as_json:
        return print_json(report)
    if report.joined:
        say(f"Joined {counted(len(report.joined), 'fact')} to others.")
    return _changes({name: getattr(report, name) for name in ("added", "ended", "reopened", "changed")})


def changed_facts(report: RereadReport) -> list[tuple[str, Fact]]:
    """Each with what the new reading did to it."""
    return [(kind, fact) for kind in report.counts for fact in getattr(report, kind)]


def fact_totals(report: RereadReport) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in report.counts.items())


def tick_line(report: TickReport) -> str:
    lead = (
        "Would refresh {}; archive {}; delete {}."
        if report.dry_run
        else "Refreshed {}; archived {}; deleted {}."
    )
    return lead.format(*map(both_kinds, (report.decayed, report.archived, report.forgotten)))


def both_kinds(counts: Counts) -> str:
    return f"{counted(counts.facts, 'fact')} and {counted(counts.episodes, 'episode')}"


def when(hit: Hit) -> str:
    if hit.fact is None:
        return cell(hit.episode and hit.episode.local(hit.episode.at).date())
    start, end = (cell(time and time.date()) for time in hit.fact.local_interval)
    return f"{start or '?'} to {end}" if end else f"since {start}"


def _hit_row(hit: Hit) -> tuple[object, ...]:
    ended = f" ({'; '.join(fact.text for fact in hit.ended)})" if hit.ended else ""
    state = _state(hit.memory, [f"outdated{ended}"] if hit.outdated else [])
    return hit.score, hit.kind, hit.excerpt, when(hit), hit.strength, state, hit.id, hit.namespace


def _state(memory: Fact | Episode, more: Iterable[str] = ()) -> str:
    flags = (name for name in ("retracted", "archived", "pinned", "held") if getattr(memory, name, False))
    return ", ".join((*more, *flags))


def _changes(groups: Mapping[str, Sequence[Fact]]) -> None:
    rows = ((change, f.text, *f.local_interval, f.id) for change in groups for f in groups[change])
    table(("change", "fact", "from", "until", "id"), rows, empty="No fact changed.")
