"""Holding stored memories against a filter."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import tags
from graphmem.core.properties import time
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.errors import InvalidInputError
from graphmem.inputs import OPEN
from graphmem.search.filters import Filter, Provenance, stored_key
from graphmem.search.selection import Selection
from graphmem.store.space import View


def require_understood(views: Sequence[View], filter: Filter) -> None:
    """A dict under a key may be nested metadata to match. Where none is stored, it is a slip."""
    for doubt in filter.doubts:
        (tag,) = tags({doubt.key: doubt.value})
        rows = [view.run("search/metadata_shapes", tag=tag, key=stored_key(doubt.key))[0] for view in views]
        if any(row["stored"] or row["nested"] for row in rows):
            continue
        if doubt.evident or filter.has_operators or any(row["used"] for row in rows):
            raise InvalidInputError(doubt.problem)


def passing_episodes(view: View, filter: Filter, tagged: Mapping[str, Sequence[str]]) -> set[str]:
    """Of episodes given by their ids and, where they are at hand, their tags."""
    proven = {id for id, sources in tagged.items() if filter.passes_by_tags(sources)}
    rows = _sources(view, "search/episode_sources", tagged.keys() - proven)
    return proven | {id for id, source in rows if filter.passes(source)}


def passing_facts(
    view: View, filter: Filter, tagged: Mapping[str, Sequence[str]], known_at: datetime | None = None
) -> set[str]:
    """The same for facts, by the sources that were recorded by `known_at`."""
    proven = {id for id, sources in tagged.items() if filter.passes_by_tags(sources)}
    rows = _sources(view, "search/fact_sources", tagged.keys() - proven, known_at=known_at or OPEN)
    return proven | {id for id, source in rows if filter.passes(source)}


def selected(view: View, selection: Selection, facts: Iterable[StoredFact]) -> list[StoredFact]:
    admitted = [fact for fact in facts if selection.admits(fact, view.now)]
    if not selection.filter:
        return admitted
    passing = passing_facts(
        view, selection.filter, {each.id: each.tags for each in admitted}, selection.known_at
    )
    return [fact for fact in admitted if fact.id in passing]


def _sources(view: View, name: str, ids: set[str], **parameters: object) -> Iterable[tuple[str, Provenance]]:
    rows = view.run(name, asked={"ids": list(ids)}, **parameters)[0]["sources"] if ids else []
    for id, at, source_tags, metadata, speaker, session in rows:
        own = {} if speaker is None else {"speaker": speaker, "session": session}
        yield id, Provenance(time(at), source_tags or (), json.loads(metadata), own)


def episode_passes(filter: Filter, episode: StoredEpisode) -> bool:
    return filter.passes(provenance(episode))


def provenance(source: StoredEpisode | LoggedClaim) -> Provenance:
    """Of an episode, or of a claim that comes from none."""
    metadata = json.loads(source.metadata)
    if isinstance(source, LoggedClaim):
        return Provenance(source.said_at, source.tags, metadata, {})
    return Provenance(
        source.at, source.tags, metadata, {"speaker": source.speaker, "session": source.session}
    )
