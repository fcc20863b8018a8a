"""The first step of a search: a request, read on one namespace's clock."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from graphmem.embedding.checked import Array
from graphmem.search.query import Query
from graphmem.search.request import Request
from graphmem.store.space import Space


@dataclass(frozen=True, slots=True)
class Search:
    space: Space
    request: Request
    query: Query
    now: datetime
    vector: Array
    # The cosine that the query has with unrelated text.
    unrelated: float

    @property
    def moment(self) -> datetime:
        """The time at which facts must hold."""
        return self.request.selection.as_of or self.now

    def similarity(self, closeness: float) -> float:
        """From Neo4j's (1 + cosine) / 2 to 0 for unrelated text and 1 for the same, whatever the model."""
        return max(0.0, (2 * closeness - 1 - self.unrelated) / max(1 - self.unrelated, 0.01))


def parse(space: Space, request: Request, vector: Array | None = None) -> Search:
    now, encoder = space.now(), space.runtime.encoder
    moment = request.selection.as_of or now
    query = Query.read(request.query, moment)
    # "Yesterday" is the speaker's.
    if query.period and moment.year > 1 and (offset := speakers_offset(space)):
        query = Query.read(request.query, moment.astimezone(timezone(timedelta(seconds=offset))))
    vector = encoder.query(request.query) if vector is None else vector
    return Search(space, request, query, now, vector, float(vector @ encoder.background))


def speakers_offset(space: Space) -> int:
    """Seconds east of UTC, where the namespace's latest message was said."""
    return space.runtime.connection.read("search/latest_offset", space=space.key)[0]["utc_offset"] or 0
