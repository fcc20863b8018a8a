"""The rules in the order in which they apply. Nothing here does I/O."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphmem.search.matching import WHOLE_NAMES
from graphmem.search.order import doubt, recency, replacements, sets, times
from graphmem.search.scored import AnyScored, Table, best
from graphmem.search.scoring import Scorer
from graphmem.text.echoes import is_echo

# What `context`'s own output keeps of its score, when it has been stored as a message.
_ECHO = 0.4
# A fact answers in the place of a note of the same message if it has this share of the note's score.
_AS_GOOD = 0.6


class Opinion(NamedTuple):
    """A reranker's."""

    # What it multiplies each score by, by the memory's address. One that it did not read gets the least.
    factors: Mapping[tuple[str, str], float]
    # The log odds of its favourite, if its scale is known.
    best_odds: float | None = None


def order(scored: Sequence[Table], scorer: Scorer, opinion: Opinion | None = None) -> list[AnyScored]:
    """Best first. The tables stay as they are."""
    tables = [table.copy() for table in scored]
    for table in tables:
        if opinion:
            _apply_reranker(table, opinion)
        _prefer_whole_names(table)
        times.prefer_the_time_asked(table)
        recency.prefer_the_latest(table, opinion.factors if opinion else {})
    doubt.lower_if_unanswered(tables, scorer, opinion.best_odds if opinion else None)
    for table in tables:
        _weigh_strength(table)
        sets.lift_members(table)
        _put_facts_before_notes(table)
        replacements.put_replacements_first(table)
        _put_originals_first(table)
    return best(row for table in tables for row in table.rows)


def _apply_reranker(table: Table, opinion: Opinion) -> None:
    least = min(opinion.factors.values())
    for row in table.rows:
        row.add("reranker", row.total * (opinion.factors.get(row.address, least) - 1))


def _prefer_whole_names(table: Table) -> None:
    for row in table.rows:
        row.add("names", row.total * WHOLE_NAMES * row.whole_names)


def _weigh_strength(table: Table) -> None:
    """The policy bounds its say, so that an old exact match is not buried."""
    say = table.candidates.rules.policy.strength_weight
    for row in table.rows:
        row.add("strength", -row.total * say * (1 - row.memory.strength))


def _put_facts_before_notes(table: Table) -> None:
    """A note gives way to a fact of its own message that matches as well, or a later full match."""
    topic = table.candidates.query.topic
    standing = [row for row in table.facts.values() if not row.outdated]
    facts = [row for row in standing if not row.memory.is_note]
    asked = [row for row in facts if topic and topic <= row.matched.keys()]
    for note in (row for row in standing if row.memory.is_note):
        sources = set(note.memory.episode_ids)
        siblings = (row for row in facts if not sources.isdisjoint(row.memory.episode_ids))
        rivals = [row for row in siblings if row.matched.keys() >= note.matched.keys()]
        rivals += [row for row in asked if row.memory.said_at >= note.memory.said_at]
        leader = max(rivals, key=lambda row: row.total, default=None)
        if leader and _AS_GOOD * note.total <= leader.total <= note.total:
            leader.add("slot", 1.01 * note.total - leader.total)


def _put_originals_first(table: Table) -> None:
    """An insight ranks below the best of its sources, and `context`'s own output far below what it quotes."""
    everything: dict[str, AnyScored] = {**table.facts, **table.episodes}
    for row in table.episodes.values():
        episode = row.memory
        if sources := [everything[id].total for id in episode.sources or () if id in everything]:
            replacements.keep_behind(row, max(sources), "repeat")
        elif episode.role != "user" and is_echo(episode.text):
            row.add("repeat", (_ECHO - 1) * row.total)
