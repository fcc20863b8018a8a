"""Fetching the episodes among a search's candidates. The facts come first, with the settings."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from graphmem.inputs import OPEN
from graphmem.search import filtering
from graphmem.search.candidates import Candidates, EpisodeCandidate, StatedFact
from graphmem.search.fetch import indexes
from graphmem.search.fetch.indexes import BY_ID, Breadth
from graphmem.search.parse import Search
from graphmem.search.timeliness import TOLD_AFTER, TOLD_BEFORE
from graphmem.store.connection import Row
from graphmem.store.space import View
from graphmem.text.periods import DAWN
from graphmem.text.words import shared_start

Window = tuple[datetime, datetime]
_NO_TIME = DAWN, DAWN
# How far a chain of replacements is followed.
_REPLACEMENTS = 4
# Of a longer text only the query's words cross the wire.
_CHARACTERS = 2000
# How long before its day a plan may be told without its date: "next Friday".
_PLANNED = timedelta(days=15)


def begin(search: Search, breadth: Breadth) -> Callable[[View, Candidates], tuple[Candidates, bool]]:
    """Has the server look for them while it looks for facts, unless the namespace had none last time.

    What it returns adds them to the candidates, and says whether the namespace may hold more.
    """
    space = search.space
    early = [] if space.key in space.runtime.episodeless else _begin_each(search, breadth)

    def finish(view: View, candidates: Candidates) -> tuple[Candidates, bool]:
        space.runtime.note_episodes(space.key, view.header.has_episodes)
        begun = early or (_begin_each(search, breadth) if view.header.has_episodes else [])
        rows = [row() for row in begun]
        for row in reversed(rows):
            candidates = _added(search, view, candidates, row)
        return candidates, bool(rows and rows[0]["reached"] >= breadth.episodes)

    return finish


def with_ids(search: Search, view: View, candidates: Candidates, ids: Sequence[str]) -> Candidates:
    if not (ids and view.header.has_episodes):
        return candidates
    return _added(search, view, candidates, _begin(search, BY_ID, ids, _NO_TIME, dated=1)())


def with_related(search: Search, view: View, candidates: Candidates, sources: Iterable[str]) -> Candidates:
    """Adds these sources of facts, and what replaced the nearest episodes, whatever its words."""
    count = 0 if search.request.kind == "fact" else 2 * search.request.top_k
    leading = heapq.nlargest(count, candidates.episodes.values(), key=lambda each: each.similarity)
    wanted = set(sources)
    for _ in range(_REPLACEMENTS):
        wanted.update(id for episode in leading for id in episode.successors)
        candidates = with_ids(search, view, candidates, list(wanted - candidates.episodes.keys()))
        leading = [candidates.episodes[id] for id in wanted if count and id in candidates.episodes]
        wanted = set()
    return candidates


def scan(search: Search, view: View, limit: int) -> tuple[list[str], bool]:
    """The nearest that pass the filter, and whether the namespace may hold more."""
    filter = search.request.selection.filter
    parameters = indexes.shared_parameters(search) | _selected_times(search)
    ids: list[str] = view.run("search/scan_episodes", limit=limit, needs=filter.needs, **parameters)[0]["ids"]
    if filter.has_operators:
        passing = filtering.passing_episodes(view, filter, dict.fromkeys(ids, ()))
        return [id for id in ids if id in passing], len(ids) == limit
    return ids, len(ids) == limit


def _selected_times(search: Search) -> dict[str, datetime]:
    selection = search.request.selection
    said_by = min(selection.as_of or OPEN, selection.filter.until or OPEN)
    return {"said_by": said_by, "known_at": selection.known_at or OPEN}


def _begin_each(search: Search, breadth: Breadth) -> list[Callable[[], Row]]:
    first, *others = _times_to_search(search)
    only_dated = replace(breadth, worded=0)
    return [
        _begin(search, breadth, (), first, dated=max(1, breadth.worded)),
        *(_begin(search, only_dated, (), window, dated=breadth.episodes) for window in others),
    ]


def _times_to_search(search: Search) -> list[Window]:
    """When episodes are looked for besides. A query that is little but a time gets a closer look."""
    query, filter = search.query, search.request.selection.filter
    windows = []
    if period := query.period:
        before, after = timedelta(seconds=TOLD_BEFORE), timedelta(seconds=TOLD_AFTER)
        start, end = period.start.astimezone(UTC), period.end.astimezone(UTC)
        windows.append((max(start, DAWN + before) - before, min(end, OPEN - after) + after))
        if len(query.topic) <= 1:
            windows += [(start, end)] * (start <= search.moment)
            windows += [(max(start, DAWN + _PLANNED) - _PLANNED, start)] * query.looks_ahead
    if filter.since or filter.until:
        windows.append((filter.since or DAWN, filter.until or OPEN))
    return windows or [_NO_TIME]


def _begin(
    search: Search, breadth: Breadth, ids: Sequence[str], window: Window, dated: int
) -> Callable[[], Row]:
    query = search.query
    asked = {
        # "I" and "we" have no place in the query, and nearly every message mentions them.
        "keys": [key for key, (_, end) in query.names.items() if end and breadth.worded],
        "stems": [[shared_start(word), word] for word, _ in query.terms.values()],
    }
    return indexes.begin(
        search,
        "search/episodes",
        breadth,
        ids,
        asked,
        **_selected_times(search),
        nearest=breadth.episodes,
        dated=dated,
        since=window[0],
        until=window[1],
        leading=breadth.leading,
        characters=_CHARACTERS,
        moment=search.moment,
    )


def _added(search: Search, view: View, candidates: Candidates, row: Row) -> Candidates:
    rows, filter, policy = row["episodes"], search.request.selection.filter, view.rules.policy
    if filter:
        tags = {each["id"]: [" ".join(each["tags"])] for each in rows}
        passing = filtering.passing_episodes(view, filter, tags)
        rows = [each for each in rows if each["id"] in passing]
    episodes = dict(candidates.episodes)
    for each in rows:
        fields = indexes.candidate_fields(search, policy, each)
        fields["stated"] = [
            StatedFact(similarity=search.similarity(fact.pop("closeness")), **fact) for fact in each["stated"]
        ]
        episode = EpisodeCandidate(**fields)
        known = episodes.get(episode.id)
        # Fetched by its id, a long text is compared by its first passage only.
        if not known or known.similarity < episode.similarity:
            episodes[episode.id] = episode
    return replace(candidates, episodes=episodes)
