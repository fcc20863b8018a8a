"""Fetching the facts among a search's candidates."""

from collections.abc import Iterable, Sequence
from datetime import UTC
from typing import Any

from graphmem.core.identity import entity_key
from graphmem.errors import ServerError
from graphmem.inputs import OPEN
from graphmem.search import filtering
from graphmem.search.asking import NARROW, Asking, Breadth
from graphmem.search.candidates import FactCandidate, Pool
from graphmem.search.walk import HOPS
from graphmem.store.connection import Row
from graphmem.store.header import Header
from graphmem.store.views import View
from graphmem.text.periods import DAWN
from graphmem.text.words import stems

# An entity with more facts than this is a hub. The walk goes on from it only by facts that match the query.
_HUB = 32
_PER_HOP = 24
# From this many facts in the database, the vector index is searched more thoroughly.
LARGE_INDEX = 250_000


class FactGatherer:
    """The namespace's settings arrive with the facts, so there is a `view` once `fetch` has run."""

    view: View

    def __init__(self, asking: Asking, pool: Pool) -> None:
        self._asking, self._pool, self._filter = asking, pool, asking.filter
        self._space, self._query, self._now = asking.space, asking.query, asking.now
        self._selection = selection = asking.request.selection
        self._window: dict[str, Any] = {
            "begun_by": selection.begun_by(asking.now),
            "ends_after": selection.holds_at(asking.now) or DAWN,
        }
        if selection.known_at:
            # Intervals and evidence have changed since, so today's say nothing of what was known then.
            self._window = {"begun_by": OPEN, "ends_after": DAWN, "confidence": 0.0}

    def fetch(self, breadth: Breadth, ids: Sequence[str] = ()) -> bool:
        """Returns whether the namespace may hold more."""
        window = self._other_time() if breadth is not NARROW else None
        others, more = self._facts_in(window, breadth, ids) if window else ({}, False)
        asked = self._asked_for_among(others, window, breadth) if window else None
        if asked is None:
            asked, more = self._facts_in(self._window, breadth, ids)
        self._pool.facts |= asked
        self._pool.unasked |= others.keys() - self._pool.facts.keys()
        self._pool.facts = others | self._pool.facts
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
        only_adds_ended = {"begun_by": self._now, "ends_after": DAWN, "archived": self._selection.archived}
        if window != only_adds_ended or self._selection.history or self._filter:
            return None
        holding = {id: fact for id, fact in facts.items() if fact.end > self._now.timestamp()}
        # Then the nearer half of those that a second fetch would give are here, whichever came by which way.
        return holding if 2 * (len(facts) - len(holding)) <= breadth.facts else None

    def scan(self, limit: int) -> tuple[list[str], bool]:
        """The nearest that pass the filter, and whether the namespace may hold more."""
        known_at = self._selection.known_at
        parameters = (
            self._asking.parameters
            | self._window
            | {"known_at": known_at or OPEN, "needs": self._filter.needs}
        )
        ids: list[str] = self.view.run("search/scan_facts", limit=limit, **parameters)[0]["ids"]
        if self._filter.has_operators:
            passing = filtering.passing_facts(self.view, self._filter, dict.fromkeys(ids, ()), known_at)
            return [id for id in ids if id in passing], len(ids) == limit
        return ids, len(ids) == limit

    def _passing_facts(self, row: Row) -> dict[str, FactCandidate]:
        found = {values[0]: FactCandidate(*values) for *values, _ in row["facts"]}
        if not self._filter:
            return found
        tagged = {each[0]: each[-1] for each in row["facts"]}
        passing = filtering.passing_facts(self.view, self._filter, tagged, self._selection.known_at)
        return {id: fact for id, fact in found.items() if id in passing}

    def _other_time(self) -> dict[str, Any] | None:
        """The window of a query that speaks of another time than the caller's."""
        query, selection = self._query, self._selection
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
            return self._asking.begin(
                "search/facts",
                breadth,
                ids,
                {"keys": list(query.names)},
                **window,
                nearest=breadth.facts,
                hops=min(HOPS, query.relations + 1) if breadth.worded else 0,
                hub=_HUB,
                large=LARGE_INDEX,
                per_hop=_PER_HOP,
            )()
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
                        self._pool.aliases |= dict.fromkeys(
                            stems(key) & self._query.terms.keys(), stems(name)
                        )
        self._pool.named = {
            id: (start, end)
            for id, (start, end) in places.items()
            if not end or not any(a <= start and end <= b and b - a > end - start for a, b in places.values())
        }
