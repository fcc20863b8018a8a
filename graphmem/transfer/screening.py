"""Telling the caller of the secrets in an export."""

import json
from collections.abc import Iterator

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.settings import Policy
from graphmem.ledger.entities import Entity
from graphmem.transfer.export_format import Export, Record
from graphmem.writing.blanking import blank_json

_NAMED = 5


def secret_warnings(export: Export, policy: Policy) -> list[str]:
    """An export's records cannot be blanked one by one, since their ids and slots follow from their words."""
    if not policy.blank_secrets:
        return []
    names = [name for name, words in _words(export) if blank_json(policy, words) != words]
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    warning = (
        f"An export is restored word for word, and this one has a secret in "
        f"{', '.join(names[:_NAMED])}{more}. To remove one, forget that memory."
    )
    return [warning] if names else []


def _words(export: Export) -> Iterator[tuple[str, list[object]]]:
    yield "a goal", list(export.settings.goals)
    yield from filter(None, map(_of_record, export.records()))


def _of_record(record: Record) -> tuple[str, list[object]] | None:
    if isinstance(record, StoredEpisode):
        texts = [record.text, record.topic, record.state.hold]
        return f"the episode {record.id!r}", [*texts, json.loads(record.metadata)]
    if isinstance(record, LoggedClaim):
        said = [record.subject, record.scope, {record.said_predicate or "": record.object}]
        return f"a claim of the fact {record.fact!r}", [*said, json.loads(record.metadata)]
    if isinstance(record, StoredFact):
        return f"the fact {record.id!r}", [record.state.hold]
    if isinstance(record, Entity):
        return f"the entity {record.id!r}", [record.name, *(record.aliases or ())]
    return None
