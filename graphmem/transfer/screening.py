"""Keeping an export's secrets out of a namespace that blanks them."""

import json
from collections.abc import Iterator

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.settings import Rules
from graphmem.errors import InvalidInputError
from graphmem.ledger.entities import Entity
from graphmem.store.views import View
from graphmem.transfer.export_format import Export, Record
from graphmem.writing.blanking import blank_json


def screened(view: View, export: Export, rules: Rules) -> Rules:
    """The export's rules, still blanking if the namespace did. An export that holds a secret is refused.

    Its records cannot be blanked one by one, since their ids and slots follow from their words.
    """
    policy = view.rules.policy
    if not policy.blank_secrets or view.header.importing == export.checksum:
        return rules
    for name, words in _words(export):
        if blank_json(policy, words) != words:
            raise InvalidInputError(
                f"Nothing was imported, since {export.path} has a secret in {name}, and this namespace has "
                "blank_secrets. An export is restored word for word: forget that memory, and export again."
            )
    return Rules(rules.schema, rules.policy.model_copy(update={"blank_secrets": True}))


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
