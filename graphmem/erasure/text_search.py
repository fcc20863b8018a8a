"""Finding the records that have a name in any of their text."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, fields
from functools import cache

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.vocabulary import Vocabulary
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View
from graphmem.text.names import Names


def _text_fields(record: type, *, apart_from: Collection[str]) -> list[str]:
    """They are found by type, so that a new text field is searched without a change here."""
    typed = (each.name for each in fields(record) if each.type in (str, str | None, list[str] | None))
    return [name for name in typed if name not in apart_from]


# What is left out is made by graphmem, or is a caller's id, which cannot be blanked.
EPISODE_TEXTS = _text_fields(
    StoredEpisode, apart_from={"id", "role", "position", "sources", "replaced_by", "read_by"}
)
_CLAIM_KEYS = {"id", "part_of", "retraction", "fact", "subject_id", "object_id", "scope_key", "lane"}
CLAIM_TEXTS = _text_fields(LoggedClaim, apart_from={*_CLAIM_KEYS, "episode", "resolved_through", "extractor"})


@dataclass(frozen=True, slots=True)
class TextMatches:
    """The records that matched, in the order of recording."""

    episodes: list[StoredEpisode]
    claims: list[LoggedClaim]
    held_facts: list[StoredFact]


def find_text(view: View, clues: Collection[str], test: Callable[[str], bool]) -> TextMatches:
    """`test` is put only to the texts that may have one of the clues."""
    found = _ids(
        view, clues, test, [*EPISODE_TEXTS, "hold", "id", "replaced_by"], [*CLAIM_TEXTS, "resolved_through"]
    )
    return TextMatches(
        sorted(memories.read_episodes(view, found.get("episode", ())), key=lambda each: (each.seq, each.id)),
        find_claims(view, ids=found.get("claim", ())),
        memories.read_facts(view, sorted(found.get("fact", ()))),
    )


def episodes_with(view: View, names: Names) -> list[str]:
    """Their ids, in the order of recording."""
    found = _ids(view, names.clues, names.occur_in, EPISODE_TEXTS, []) if names.clues else {}
    episodes = memories.read_episodes(view, found.get("episode", ()))
    return [
        each.id
        for each in sorted(episodes, key=lambda each: (each.seq, each.id))
        if names.occur_in(*texts_of(each))
    ]


def texts_of(record: StoredEpisode | LoggedClaim) -> Iterator[str]:
    """Each on its own, and of the metadata each key and value."""
    for name in EPISODE_TEXTS if isinstance(record, StoredEpisode) else CLAIM_TEXTS:
        value = getattr(record, name)
        if value := own_words(value) if name.endswith("predicate") else value:
            yield from _leaves(json.loads(value) if name == "metadata" else value)


def own_words(predicate: str | None) -> str | None:
    """A built-in predicate is graphmem's word, and never somebody's name."""
    return None if predicate is None or predicate in _built_in() else predicate


@cache
def _built_in() -> Vocabulary:
    return Vocabulary()


def _leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield str(value)


def _ids(
    view: View,
    clues: Collection[str],
    test: Callable[[str], bool],
    episode_fields: list[str],
    claim_fields: list[str],
) -> dict[str, list[str]]:
    rows = view.run(
        "store/find_texts", clues=list(clues), episode_fields=episode_fields, claim_fields=claim_fields
    )
    return {row["kind"]: [id for id, text in row["found"] if test(text)] for row in rows}
