"""Which memories a read asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from graphmem import inputs
from graphmem.core.records import StoredFact
from graphmem.search.filters import Filter


@dataclass(frozen=True, slots=True)
class Selection:
    as_of: datetime | None
    known_at: datetime | None
    filter: Filter
    history: bool
    archived: bool

    @classmethod
    def of(
        cls,
        as_of: inputs.Time | None = None,
        known_at: inputs.Time | None = None,
        where: Mapping[str, Any] | None = None,
        include_history: bool = False,
        include_archived: bool = False,
        since: inputs.Time | None = None,
        until: inputs.Time | None = None,
    ) -> Self:
        known = inputs.optional_instant(known_at, "known_at")
        then = inputs.optional_instant(as_of, "as_of") or known
        return cls(
            then, known, Filter.of(where, since, until), bool(include_history), bool(include_archived or then)
        )

    def begun_by(self, now: datetime) -> datetime:
        """History with no date asked for includes what has yet to start."""
        return self.as_of or (inputs.OPEN if self.history else now)

    def holds_at(self, now: datetime) -> datetime | None:
        return None if self.history else self.as_of or now

    def admits(self, fact: StoredFact, now: datetime) -> bool:
        """By all but its filter. cypher/store/list_facts.cypher asks the same of the store."""
        moment = self.holds_at(now)
        return (
            fact.position <= self.begun_by(now)
            and (moment is None or fact.valid_to > moment)
            and (self.archived or fact.state.archived_at is None)
        )
