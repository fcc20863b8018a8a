"""Fetching a search's candidates."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from graphmem.core.identity import entity_key
from graphmem.errors import ServerError
from graphmem.inputs import OPEN
from graphmem.retrieval.candidates import AssertedFact, EpisodeCandidate, FactCandidate, Pool
from graphmem.retrieval.episode_signals import TOLD_AFTER, TOLD_BEFORE
from graphmem.retrieval.query import DAWN, Query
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

    def __init__(self, space: Space, request: Request, query: Query, now: datetime) -> None:
        self._space, self._request, self._query, self._now = space, request, query, now
        encoder = space.runtime.encoder
        self.vector = encoder.query(request.query)
        self.pool = Pool(chance=float(self.vector @ encoder.background))
        selection = request.selection
        self._filters: dict[str, Any] = {
            "vector": wire_vector(self.vector),
            "archived": selection.archived,
            "confidence": request.min_confidence,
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
        row = self._fact_row(breadth, ids, self._window)
        self.view = View(self._space, self._space.runtime.connection.read, Header.of(row))
        self.view.require_model()
        self._note_named(row["named"])
        self.pool.facts |= {each[0]: FactCandidate(*each) for each in row["facts"]}
        if breadth is not NARROW and (window := self._other_time()):
            for each in self._fact_row(breadth, (), window)["facts"]:
                if each[0] not in self.pool.facts:
                    self.pool.facts[each[0]] = FactCandidate(*each)
                    self.pool.unasked.add(each[0])
        return bool(row["reached"] >= breadth.facts)

    def episodes(self, breadth: Breadth, ids: Sequence[str] = ()) -> bool:
        """Returns whether the namespace may hold more."""
        if not self.view.header.has_episodes:
            return False
        selection, period = self._request.selection, self._query.period
        since = until = DAWN
        if period and breadth is not NARROW:
            since = max(period.start, DAWN + timedelta(seconds=TOLD_BEFORE)) - timedelta(seconds=TOLD_BEFORE)
            until = min(period.end, OPEN - timedelta(seconds=TOLD_AFTER)) + timedelta(seconds=TOLD_AFTER)
        row = read_with_fallback(
            self._space.runtime.connection,
            "search/episodes",
            space=self._space.key,
            **self._filters,
            **self._episode_window(),
            nearest=breadth.episodes,
            dated=max(1, breadth.worded),
            since=since,
            until=until,
            asked=self._asked(breadth, ids)
            | {
                "entities": [id for id, (_, end) in self.pool.named.items() if end],
                "stems": [[shared_start(word), word] for word, _ in self._query.terms.values()],
            },
            worded=breadth.worded,
            leading=breadth.leading,
            characters=_CHARACTERS,
            moment=selection.as_of or self._now,
        )[0]
        for *values, statements in row["episodes"]:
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
            wanted = {
                each.replacement for episode in leading for each in episode.statements if each.replacement
            }
            if missing := wanted - episodes.keys():
                self.episodes(NARROW, list(missing))
            leading = [episodes[id] for id in wanted if id in episodes]

    def scan_facts(self, limit: int) -> list[str]:
        known_at = self._request.selection.known_at or OPEN
        parameters = (
            self._filters
            | self._window
            | {"known_at": known_at, "limit": limit, "tags": self._request.selection.tags}
        )
        ids: list[str] = self.view.run("search/scan_facts", **parameters)[0]["ids"]
        return ids

    def scan_episodes(self, limit: int) -> list[str]:
        parameters = (
            self._filters | self._episode_window() | {"limit": limit, "tags": self._request.selection.tags}
        )
        ids: list[str] = self.view.run("search/scan_episodes", **parameters)[0]["ids"]
        return ids

    def _asked(self, breadth: Breadth, ids: Sequence[str]) -> dict[str, Any]:
        words = self._words if breadth.worded else ""
        return {"words": words, "ids": list(ids), "tags": self._request.selection.tags}

    def _episode_window(self) -> dict[str, datetime]:
        selection = self._request.selection
        return {"said_by": selection.as_of or OPEN, "known_at": selection.known_at or OPEN}

    def _other_time(self) -> dict[str, Any] | None:
        """The window of a query that speaks of another time than the caller's."""
        query, selection = self._query, self._request.selection
        if selection.as_of:
            return None
        # History fades into the archive, and a question about it sees there as `as_of` does.
        archived = selection.archived or query.asks_history
        if query.period:
            return {"begun_by": query.period.end, "ends_after": query.period.start, "archived": archived}
        if query.asks_history or ((query.past_tense or query.pivot) and not selection.history):
            return {"begun_by": self._now, "ends_after": DAWN, "archived": archived}
        return None

    def _fact_row(self, breadth: Breadth, ids: Sequence[str], window: dict[str, Any]) -> Row:
        query = self._query
        try:
            return read_with_fallback(
                self._space.runtime.connection,
                "search/facts",
                **(self._filters | window),
                space=self._space.key,
                asked=self._asked(breadth, ids)
                | {"keys": list(query.names), "text": query.text[:1000].lower()},
                nearest=breadth.facts,
                worded=breadth.worded,
                hops=min(HOPS, query.relations + 1) if breadth.worded else 0,
                hub=_HUB,
                per_hop=_PER_HOP,
            )[0]
        except ServerError:
            # Vectors of another size fail in the statement that would have told us of the other model.
            self._space.view().require_model()
            raise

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
