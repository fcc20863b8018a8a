"""`graphmem demo`: tells the story in graphmem/cli/story.py, and prints what the memory made of it."""

from __future__ import annotations

import shlex
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.options import AsJson
from graphmem.cli.output import cell, heading, print_json, say, table
from graphmem.cli.tables import both_kinds, when

if TYPE_CHECKING:
    from graphmem import Hit
    from graphmem.cli.story import Comparison, Told


def demo(
    namespace: Annotated[
        str, typer.Option("--namespace", "-n", help="Where to play it. It must hold nothing else.")
    ] = "graphmem-demo",
    as_json: AsJson = False,
) -> None:
    """Watch six months of one user's memory.

    It erases its previous run and leaves the new one to explore. GRAPHMEM_NAMESPACE is not used.
    """
    from graphmem.cli.story import Story

    with Story(namespace) as story:
        if as_json:
            return print_json(story.play())
        heading("1. What the user said, and the facts read from it")
        _show_told(story.tell_months())
        heading("2. Asked in June")
        for comparison in story.ask_in_june():
            _show_comparison(comparison)
        heading("3. One more note ends a fact, and keeps its history")
        _show_told([story.tell_last_note()])
        _show_comparison(story.ask_again())
        heading("4. What nobody used has faded into the archive")
        fading = story.fade()
    rows = ((e.at.date(), e.text, e.importance, e.strength, "archived" * e.archived) for e in fading.episodes)
    table(("said", "note", "importance", "strength", "tier"), rows)
    say(f"\nThe tick archived {both_kinds(fading.tick.archived)}. Nothing is erased.")
    name = shlex.quote(namespace)
    say(f'\nTry: graphmem search "Where did I live before?" --explain -n {name}')
    return say(f"See it all on a page, with its timelines and forgetting curves: graphmem ui -n {name}")


def _show_told(months: list[Told]) -> None:
    rows: list[tuple[object, ...]] = []
    for told in months:
        changes = [
            *(f"+ {fact.text}" for fact in told.result.added),
            *(f"= {fact.text} (confirmed)" for fact in told.result.confirmed),
            *(f"- {fact.text} (ended)" for fact in told.result.ended),
        ]
        rows += zip_longest([told.at.date()], [told.text], changes)
    table(("said", "note", "facts"), rows)


def _show_comparison(comparison: Comparison) -> None:
    as_of = f" (as of {cell(comparison.as_of)})" if comparison.as_of else ""
    say(f"\n{comparison.question}{as_of}")
    plain = (f"{each.text} [{each.at.date()}]" for each in comparison.vector_search)
    table(("plain vector search", "graphmem"), zip_longest(plain, map(_answer, comparison.graphmem)))


def _answer(hit: Hit) -> str:
    return f"{hit.text} [{when(hit)}{', outdated' * hit.outdated}]"
