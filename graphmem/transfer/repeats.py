"""Telling a record that was imported before from the same words said again.

A record with no id and no date is known by its content. In another file that content is a new record, since
"I live in Porto" may be true again. It is the old one if that file is a copy, a later version or a new place
of the first.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.identity import digest, tags
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View
from graphmem.transfer.files import has_vanished
from graphmem.transfer.reading import Item, file_tag
from graphmem.transfer.record_ids import PREFIX
from graphmem.writing.messages import Draft

# Two files that begin with this many of the same records are versions of one.
_OPENING = 3


class Repeats:
    def __init__(self, *, on_disk: bool) -> None:
        self._on_disk = on_disk
        self._openings: dict[str, list[str]] = defaultdict(list)

    def survey(self, item: Item) -> None:
        """Each item is shown here before any is imported."""
        if len(opening := self._openings[item.source]) < _OPENING:
            opening.append(item.id)

    def told_apart(self, view: View, batch: Sequence[Item]) -> list[Item]:
        """The batch, in which each record that is said again has an id that includes its file."""
        undated = [item for item in batch if item.by_content and not item.dated]
        if not undated:
            return list(batch)
        openings = (id for source in {item.source for item in undated} for id in self._openings[source])
        origins = self._origins(view, [*(item.id for item in undated), *openings])
        items = []
        for item in batch:
            origin = origins.setdefault(item.id, file_tag(item.source))
            again = item.by_content and not item.dated and origin not in (None, file_tag(item.source))
            opening = [origins.get(id) for id in self._openings[item.source]]
            items.append(_in_its_file(item) if again and opening != [origin] * _OPENING else item)
        return items

    def _origins(self, view: View, ids: Sequence[str]) -> dict[str, str | None]:
        """By id, the tag of the file that a stored record is from. None if that is unknown, or has moved."""
        origins: dict[str, str | None] = {}
        for episode in memories.read_episodes(view, ids):
            source = episode.source
            is_there = source and not (self._on_disk and has_vanished(source))
            origins[episode.id] = file_tag(source) if source and is_there else None
        for claim in find_claims(view, ids=ids):
            origins[claim.id] = next(iter(set(claim.tags) - set(tags(json.loads(claim.metadata)))), None)
        return origins


def _in_its_file(item: Item) -> Item:
    record, id = item.record, f"{PREFIX}{digest(item.id, item.source)}"
    if isinstance(record, Draft):
        return replace(item, record=replace(record, message=record.message.model_copy(update={"id": id})))
    return replace(item, record=record.restated(id=id))
