"""Fetching the episodes among a search's candidates."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from graphmem.inputs import OPEN
from graphmem.search import filtering
from graphmem.search.asking import NARROW, Asking, Breadth
from graphmem.search.candidates import AssertedFact, EpisodeCandidate, Pool
from graphmem.search.episode_signals import TOLD_AFTER, TOLD_BEFORE
from graphmem.store.connection import Row
from graphmem.store.views import View
from graphmem.text.periods import DAWN
from graphmem.text.words import shared_start

Window = tuple[datetime, datetime]
_NO_TIME = DAWN, DAWN
# How far a chain of replacements is followed.
_REPLACEMENTS = 4
# Of a longer text only the query's words cross the wire.
_CHARACTERS = 2000


class EpisodeGatherer:
    """The view, and the entities that the query names, come with the facts. So those reach the pool first."""

    def __init__(self, asking: Asking, pool: Pool) -> None:
        self._asking, self._pool, self._filter = asking, pool, asking.filter
        selection = asking.request.selection
        said_by = min(selection.as_of or OPEN, self._filter.until or OPEN)
        self._window = {"said_by": said_by, "known_at": selection.known_at or OPEN}

    def begin(self, breadth: Breadth) -> Callable[[View], bool]:
        """Has the server look for them while it looks for facts, unless the namespace had none last time.

        What it returns adds them to the pool, and says whether the namespace may hold more.
        """
        space = self._asking.space
        early = [] if space.key in space.runtime.episodeless else self._begin_each(breadth)

        def finish(view: View) -> bool:
            space.runtime.note_episodes(space.key, view.header.has_episodes)
            begun = early or (self._begin_each(breadth) if view.header.has_episodes else [])
            rows = [row() for row in begun]
            for row in reversed(rows):
                self._add(view, row)
            return bool(rows and rows[0]["reached"] >= breadth.episodes)

        return finish

    def by_id(self, view: View, ids: Sequence[str]) -> None:
        if ids and view.header.has_episodes:
            self._add(view, self._begin(NARROW, ids, _NO_TIME, dated=1)())

    def complete(self, view: View, sources: Iterable[str]) -> None:
        """Adds these sources of facts, and what replaced the best episodes, whatever its words."""
        episodes, request, wanted = self._pool.episodes, self._asking.request, set(sources)
        count = 0 if request.kind == "fact" else 2 * request.top_k
        leading = heapq.nlargest(count, episodes.values(), key=lambda each: each.closeness)
        for _ in range(_REPLACEMENTS):
            wanted.update(id for episode in leading for id in episode.successors)
            self.by_id(view, list(wanted - episodes.keys()))
            leading, wanted = [episodes[id] for id in wanted if count and id in episodes], set()

    def scan(self, view: View, limit: int) -> tuple[list[str], bool]:
        """The nearest that pass the filter, and whether the namespace may hold more."""
        parameters = self._asking.parameters | self._window | {"needs": self._filter.needs}
        ids: list[str] = view.run("search/scan_episodes", limit=limit, **parameters)[0]["ids"]
        if self._filter.has_operators:
            passing = filtering.passing_episodes(view, self._filter, dict.fromkeys(ids, ()))
            return [id for id in ids if id in passing], len(ids) == limit
        return ids, len(ids) == limit

    def _begin_each(self, breadth: Breadth) -> list[Callable[[], Row]]:
        first, *others = self._times_to_search()
        only_dated = replace(breadth, worded=0)
        return [
            self._begin(breadth, (), first, dated=max(1, breadth.worded)),
            *(self._begin(only_dated, (), window, dated=breadth.episodes) for window in others),
        ]

    def _times_to_search(self) -> list[Window]:
        """When episodes are looked for besides. A query that is little but a time gets a closer look."""
        query, filter = self._asking.query, self._filter
        windows = []
        if period := query.period:
            before, after = timedelta(seconds=TOLD_BEFORE), timedelta(seconds=TOLD_AFTER)
            start, end = period.start.astimezone(UTC), period.end.astimezone(UTC)
            windows.append((max(start, DAWN + before) - before, min(end, OPEN - after) + after))
            windows += [(start, end)] * (len(query.topic) <= 1)
        if filter.since or filter.until:
            windows.append((filter.since or DAWN, filter.until or OPEN))
        return windows or [_NO_TIME]

    def _begin(self, breadth: Breadth, ids: Sequence[str], window: Window, dated: int) -> Callable[[], Row]:
        asking, query = self._asking, self._asking.query
        asked = {
            # "I" and "we" have no place in the query, and nearly every message mentions them.
            "keys": [key for key, (_, end) in query.names.items() if end and breadth.worded],
            "stems": [[shared_start(word), word] for word, _ in query.terms.values()],
        }
        return asking.begin(
            "search/episodes",
            breadth,
            ids,
            asked,
            **self._window,
            nearest=breadth.episodes,
            dated=dated,
            since=window[0],
            until=window[1],
            leading=breadth.leading,
            characters=_CHARACTERS,
            moment=asking.request.selection.as_of or asking.now,
        )

    def _add(self, view: View, row: Row) -> None:
        rows, pool = row["episodes"], self._pool
        if self._filter:
            passing = filtering.passing_episodes(
                view, self._filter, {each[0]: [" ".join(each[-2])] for each in rows}
            )
            rows = [each for each in rows if each[0] in passing]
        mentioning = {episode for entity, episode in row["mentions"] if entity in pool.named}
        for *values, _, statements in rows:
            stated = [AssertedFact(*each) for each in statements]
            episode = EpisodeCandidate(*values, statements=stated, mentions_named=values[0] in mentioning)  # type: ignore[misc]
            known = pool.episodes.get(episode.id)
            # Fetched by its id, a long text is compared by its first passage only.
            if not known or known.closeness < episode.closeness:
                pool.episodes[episode.id] = episode
