"""Keeping a search's scores low when its best match is no better than chance.

Most signals multiply what a memory has earned. In a long chat something always gains from all of them, so
without this a question with no answer would score as a fair match does.
"""

from collections.abc import Collection

from graphmem.search.query import Query
from graphmem.search.scores import AnyScored

# Unrelated messages of one person reach the first. From the second on, there is no doubt.
_BY_CHANCE, _BEYOND_DOUBT = 0.42, 0.55
# The most that the other signals make of evidence that may be chance.
_MOST_GAIN = 1.2


def discount(query: Query, memories: Collection[AnyScored], weight: float) -> None:
    """All lose the same share, so their order stays."""
    top = max((each.total for each in memories), default=0.0)
    # A query that names only a time is answered by the time.
    if not top or (query.period and not query.topic):
        return
    evidence = max(_evidence(query, each) for each in memories)
    doubt = min(1.0, (_BEYOND_DOUBT - evidence) / (_BEYOND_DOUBT - _BY_CHANCE))
    lost = weight * max(0.0, doubt) * max(0.0, 1 - _MOST_GAIN * evidence / top)
    for scored in memories if lost else ():
        scored.add("chance", -lost * scored.total)


def _evidence(query: Query, scored: AnyScored) -> float:
    """One word of several is easily shared by chance, and all of them are not."""
    share = len(scored.matched & query.topic) / len(query.topic) if query.topic else 0.0
    own = scored.parts["vector"] + scored.parts["text"] * share
    return max(own, _BEYOND_DOUBT) if share == 1 else own
