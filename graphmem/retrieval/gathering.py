"""Fetching a search's candidates."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from graphmem.core.identity import entity_key
from graphmem.embedding.checked import Array
from graphmem.errors import ServerError
from graphmem.inputs import OPEN
from graphmem.retrieval import sifting
from graphmem.retrieval.candidates import AssertedFact, EpisodeCandidate, FactCandidate, Pool
from graphmem.retrieval.episode_signals import TOLD_AFTER, TOLD_BEFORE
from graphmem.retrieval.periods import DAWN
from graphmem.retrieval.query import Query
from graphmem.retrieval.request import Request
from graphmem.retrieval.walk import HOPS
from graphmem.retrieval.words import shared_start, stems
from graphmem.store.connection import Row, wire_vector
from graphmem.store.fallback import read_with_fallback
from graphmem.store.header import Header
from graphmem.store.space import Space
from graphmem.store.views import View

# An entity with more facts than this is a hub. The walk goes on from it only by facts that match the query.
_HUB = 32
_PER_HOP = 24
# From this many facts in the database, the vector index is searched more thoroughly.
LARGE_INDEX = 250_000
# How far a chain of replacements is followed.
_REPLACEMENTS = 4
# Of a longer text only the query's words cross the wire.
_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Breadth:
    """How many candidates each source gives."""

    facts: int
    episodes: int
    worded: int
    leading: int

    @classmethod
    def of(cls, top_k: int) -> "Breadth":
        return cls(facts=20 + 2 * top_k, episodes=30 + 2 * top_k, worded=10 + top_k, leading=8)

    def widened(self, times: int) -> "Breadth":
        return replace(
            self, facts=self.facts * times, episodes=self.episodes * times, worded=self.worded * times
        )


# For memories that are fetched by id.
NARROW = Breadth(facts=1, episodes=1, worded=0, leading=0)


class Gatherer:
    """Fills one search's pool. `facts` comes first, since the namespace's settings arrive with them."""

    view: View

    def __init__(self, space: Space, request: Request, query: Query, now: datetime, vector: Array) -> None:
        self._space, self._request, self._query, self._now = space, request, query, now
        self.vector, self._filter = vector, request.selection.filter
        self.pool = Pool(chance=float(vector @ space.runtime.encoder.background))
        selection = request.selection
        self._filters: dict[str, Any] = {
            "vector": wire_vector(self.vector),
            "archived": selection.archived,
            "confidence": request.min_confidence,
            "filtered": bool(self._filter),
            "said_from": self._filter.since or DAWN,
            "begun_from": DAWN,
        }
        self._window: dict[str, Any] = {
            "begun_by": selection.begun_by(now),
            "ends_after": selection.holds_at(now) or DAWN,
        }
        if selection.known_at:
            # Intervals and evidence have changed since, so today's say nothing of what was known then.
            self._window = {"begun_by": OPEN, "ends_after": DAWN, "confidence": 0.0}
        self._words = query.lucene(space.key)

    def facts(self, breadth: Breadth, ids: Sequence[str] = ()) -> bool:
        """Returns whether the namespace may hold more."""
        window = self._other_time() if breadth is not NARROW else None
        others, more = self._facts_in(window, breadth, ids) if window else ({}, False)
        asked = self._asked_for_among(others, window, breadth) if window else None
        if asked is None:
            asked, more = self._facts_in(self._window, breadth, ids)
        self.pool.facts |= asked
        self.pool.unasked |= others.keys() - self.pool.facts.keys()
        self.pool.facts = others | self.pool.facts
        return more

    def _facts_in(
        self, window: dict[str, Any], breadth: Breadth, ids: Sequence[str]
    ) -> tuple[dict[str, FactCandidate], bool]:
        row = self._fact_row(breadth, ids, window)
        self.view = View(self._space, self._space.runtime.connection.read, Header.of(row))
        self.view.require_model()
        self._note_named(row["named"])
        return self._passing_facts(row), row["reached"] >= breadth.facts

    def _asked_for_among(
        self, facts: dict[str, FactCandidate], window: dict[str, Any], breadth: Breadth
    ) -> dict[str, FactCandidate] | None:
        """If the window only adds ended facts to the caller's, and few came, one fetch serves both."""
        only_adds_ended = {"begun_by": self._now, "ends_after": DAWN, "archived": self._filters["archived"]}
        if window != only_adds_ended or self._request.selection.history or self._filter:
            return None
        holding = {id: fact for id, fact in facts.items() if fact.end > self._now.timestamp()}
        # Then the nearer half of those that a second fetch would give are here, whichever came by which way.
        return holding if 2 * (len(facts) - len(holding)) <= breadth.facts else None

    def episodes(self, breadth: Breadth, ids: Sequence[str] = (), *, even_if_none: bool = False) -> bool:
        """Returns whether the namespace may hold more."""
        if not (self.view.header.has_episodes or even_if_none):
            return False
        first, *others = self._times_to_search() if breadth is not NARROW else [(DAWN, DAWN)]
        for window in others:
            self._add_episodes(replace(breadth, episodes=1, worded=0), (), window, dated=breadth.episodes)
        return self._add_episodes(breadth, ids, first, dated=max(1, breadth.worded))

    def _times_to_search(self) -> list[tuple[datetime, datetime]]:
        """When episodes are looked for besides. A query that is little but a time gets a closer look."""
        query, filter = self._query, self._filter
        windows = []
        if period := query.period:
            before, after = timedelta(seconds=TOLD_BEFORE), timedelta(seconds=TOLD_AFTER)
            start, end = period.start.astimezone(UTC), period.end.astimezone(UTC)
            windows.append((max(start, DAWN + before) - before, min(end, OPEN - after) + after))
            windows += [(start, end)] * (len(query.topic) <= 1)
        if filter.since or filter.until:
            windows.append((filter.since or DAWN, filter.until or OPEN))
        return windows or [(DAWN, DAWN)]

    def _add_episodes(
        self, breadth: Breadth, ids: Sequence[str], window: tuple[datetime, datetime], dated: int
    ) -> bool:
        since, until = window
        entities = [id for id, (_, end) in self.pool.named.items() if end]
        starts = [[shared_start(word), word] for word, _ in self._query.terms.values()]
        row = self._row(
            "search/episodes",
            self._asked(breadth, ids) | {"entities": entities, "stems": starts},
            **self._filters,
            **self._episode_window(),
            nearest=breadth.episodes,
            dated=dated,
            since=since,
            until=until,
            worded=breadth.worded,
            leading=breadth.leading,
            characters=_CHARACTERS,
            moment=self._request.selection.as_of or self._now,
        )
        rows = row["episodes"]
        if self._filter:
            passing = sifting.passing_episodes(
                self.view, self._filter, {each[0]: [" ".join(each[-2])] for each in rows}
            )
            rows = [each for each in rows if each[0] in passing]
        for *values, _, statements in rows:
            episode = EpisodeCandidate(*values, statements=[AssertedFact(*each) for each in statements])  # type: ignore[misc]
            known = self.pool.episodes.get(episode.id)
            # Fetched by its id, a long text is compared by its first passage only.
            if not known or known.closeness < episode.closeness:
                self.pool.episodes[episode.id] = episode
        return bool(row["reached"] >= breadth.episodes)

    def replacements(self) -> None:
        """An outdated episode ranks below its replacement, which may share no word with the query."""
        episodes = self.pool.episodes
        leading = heapq.nlargest(2 * self._request.top_k, episodes.values(), key=lambda each: each.closeness)
        for _ in range(_REPLACEMENTS):
            wanted = {id for episode in leading for id in episode.successors}
            if missing := wanted - episodes.keys():
                self.episodes(NARROW, list(missing))
            leading = [episodes[id] for id in wanted if id in episodes]

    def scan_facts(self, limit: int) -> tuple[list[str], bool]:
        """The nearest that pass the filter, and whether the namespace may hold more."""
        known_at = self._request.selection.known_at
        parameters = (
            self._filters | self._window | {"known_at": known_at or OPEN, "needs": self._filter.needs}
        )
        ids: list[str] = self.view.run("search/scan_facts", limit=limit, **parameters)[0]["ids"]
        if self._filter.has_operators:
            passing = sifting.passing_facts(self.view, self._filter, dict.fromkeys(ids, ()), known_at)
            return [id for id in ids if id in passing], len(ids) == limit
        return ids, len(ids) == limit

    def scan_episodes(self, limit: int) -> tuple[list[str], bool]:
        parameters = self._filters | self._episode_window() | {"needs": self._filter.needs}
        ids: list[str] = self.view.run("search/scan_episodes", limit=limit, **parameters)[0]["ids"]
        if self._filter.has_operators:
            passing = sifting.passing_episodes(self.view, self._filter, dict.fromkeys(ids, ()))
            return [id for id in ids if id in passing], len(ids) == limit
        return ids, len(ids) == limit

    def _passing_facts(self, row: Row) -> dict[str, FactCandidate]:
        found = {values[0]: FactCandidate(*values) for *values, _ in row["facts"]}
        if not self._filter:
            return found
        tagged = {each[0]: each[-1] for each in row["facts"]}
        passing = sifting.passing_facts(self.view, self._filter, tagged, self._request.selection.known_at)
        return {id: fact for id, fact in found.items() if id in passing}

    def _asked(self, breadth: Breadth, ids: Sequence[str]) -> dict[str, Any]:
        words = self._words if breadth.worded else ""
        return {"words": words, "ids": list(ids), "needs": self._filter.needs}

    def _episode_window(self) -> dict[str, datetime]:
        selection = self._request.selection
        said_by = min(selection.as_of or OPEN, self._filter.until or OPEN)
        return {"said_by": said_by, "known_at": selection.known_at or OPEN}

    def _other_time(self) -> dict[str, Any] | None:
        """The window of a query that speaks of another time than the caller's."""
        query, selection = self._query, self._request.selection
        if selection.as_of:
            return None
        # History fades into the archive, and a question about it sees there as `as_of` does.
        archived = selection.archived or query.asks_history
        if query.period:
            start, end = query.period.start.astimezone(UTC), query.period.end.astimezone(UTC)
            # With nothing else to go by, what began then is wanted, and not all that held then.
            begun_from = DAWN if query.topic else start
            return {"begun_from": begun_from, "begun_by": end, "ends_after": start, "archived": archived}
        if query.asks_history or ((query.past_tense or query.pivot) and not selection.history):
            return {"begun_by": self._now, "ends_after": DAWN, "archived": archived}
        return None

    def _fact_row(self, breadth: Breadth, ids: Sequence[str], window: dict[str, Any]) -> Row:
        query = self._query
        try:
            return self._row(
                "search/facts",
                self._asked(breadth, ids) | {"keys": list(query.names)},
                **(self._filters | window),
                nearest=breadth.facts,
                worded=breadth.worded,
                hops=min(HOPS, query.relations + 1) if breadth.worded else 0,
                hub=_HUB,
                large=LARGE_INDEX,
                per_hop=_PER_HOP,
            )
        except ServerError:
            # Vectors of another size fail in the statement that would have told us of the other model.
            self._space.view().require_model()
            raise

    def _row(self, name: str, asked: dict[str, Any], **parameters: Any) -> Row:
        """The times among the parameters go with what is `asked`, as text."""
        times = {key: value.isoformat() for key, value in parameters.items() if isinstance(value, datetime)}
        others = {key: value for key, value in parameters.items() if key not in times}
        connection, space = self._space.runtime.connection, self._space.key
        return read_with_fallback(connection, name, space=space, asked=asked | times, **others)[0]

    def _note_named(self, entities: Iterable[Sequence[Any]]) -> None:
        """A name inside a longer one is not meant: York in "New York"."""
        names, places = self._query.names, {}
        for id, name, aliases in entities:
            for key in (entity_key(each) for each in (name, *(aliases or ()))):
                if key in names:
                    places[id] = names[key]
                    if key != entity_key(name):
                        self.pool.aliases |= dict.fromkeys(stems(key) & self._query.terms.keys(), stems(name))
        self.pool.named = {
            id: (start, end)
            for id, (start, end) in places.items()
            if not end or not any(a <= start and end <= b and b - a > end - start for a, b in places.values())
        }
