"""Keeping all of a search's scores low when nothing answers it.

In a long chat something always gains from its neighbours and its priors, so a score would not show that.
"""

import math
from collections.abc import Sequence

from graphmem.search.matching import OWN_MATCH
from graphmem.search.order.times import only_time
from graphmem.search.scored import Table
from graphmem.search.scoring import ANSWER_SCORE, Scorer

# Matches spread about a tenth as widely as the reranker's log odds do.
_AS_ODDS = 10


def best_match(table: Table) -> float:
    """By a memory's own words and meaning. One word of several is easily shared, so it counts for little."""
    topic = table.candidates.query.topic

    def match(held: int, words: float) -> float:
        return OWN_MATCH["words"] * words * held / max(1, len(topic))

    return max(
        (
            row.memory.similarity + match(len(row.matched.keys() & topic), row.features["words"])
            for row in table.rows
        ),
        default=0.0,
    )


def lower_if_unanswered(tables: Sequence[Table], scorer: Scorer, best_odds: float | None) -> None:
    """All lose the same share, so their order stays. Where doubt begins, the best has ANSWER_SCORE."""
    top = max(table.top for table in tables)
    if not top or any(only_time(table.candidates) for table in tables):
        return
    margin = _AS_ODDS * (max(map(best_match, tables)) - scorer.least_match)
    if best_odds is not None:
        margin = (margin + best_odds - scorer.least_odds) / 2
    most = ANSWER_SCORE * (math.exp(margin) if margin > 0 else 1 / (1 - margin))
    for row in (row for table in tables for row in table.rows) if most < top else ():
        row.add("doubt", row.total * (most / top - 1))
