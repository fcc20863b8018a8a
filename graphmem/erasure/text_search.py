"""Finding the records that have a name in any of their text."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cache

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.core.vocabulary import Vocabulary
from graphmem.erasure.text_index import lucene_query
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.fallback import run_with_fallback, scan_of
from graphmem.store.space import View
from graphmem.text.names import Clue, Names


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
# A name is also looked for where it can only be reported, or refers to an episode.
SEARCHED = [*EPISODE_TEXTS, "hold", "id", "replaced_by"], [*CLAIM_TEXTS, "resolved_through"]

# A scan is quicker for so few records, for so small a share of the database, or for so many clues. The index
# goes through the words of every namespace, and does so again for each word of a clue that has two.
FEW_RECORDS, _SMALL_SHARE, _MANY_CLUES = 2000, 0.02, 16


@dataclass(frozen=True, slots=True)
class TextMatches:
    """The records that matched, in the order of recording."""

    episodes: list[StoredEpisode]
    claims: list[LoggedClaim]
    held_facts: list[StoredFact]


def find_text(view: View, clues: Collection[Clue], test: Callable[[str], bool]) -> TextMatches:
    """`test` is put only to the texts that may have one of the clues."""
    found = _ids(view, clues, test, *SEARCHED)
    return TextMatches(
        sorted(memories.read_episodes(view, found.get("episode", ())), key=lambda each: (each.seq, each.id)),
        find_claims(view, ids=found.get("claim", ())),
        memories.read_facts(view, sorted(found.get("fact", ()))),
    )


def episodes_with(view: View, names: Names, changed: Iterable[str]) -> list[str]:
    """Their ids, in the order of recording. `changed` are those whose text this transaction has changed."""
    if not names.clues:
        return []
    found = _ids(view, names.clues, names.occur_in, EPISODE_TEXTS, [])
    episodes = memories.read_episodes(view, [*found.get("episode", ()), *changed])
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
    clues: Collection[Clue],
    test: Callable[[str], bool],
    episode_fields: list[str],
    claim_fields: list[str],
) -> dict[str, list[str]]:
    name, space = "store/find_texts", view.space
    given = {"clues": list(clues), "episode_fields": episode_fields, "claim_fields": claim_fields}
    if len(clues) > _MANY_CLUES or _is_small(view, with_claims=bool(claim_fields)):
        rows = view.run(scan_of(name), **given)
    else:
        # Beside the transaction, which a failing index would end. Its lock keeps the namespace as it is.
        query = lucene_query(space.key, {*episode_fields, *claim_fields}, clues)
        rows = run_with_fallback(space.runtime.connection, name, space=space.key, query=query, **given)
    return {row["kind"]: [id for id, text in row["found"] if test(text)] for row in rows}


def _is_small(view: View, *, with_claims: bool) -> bool:
    enough = max(FEW_RECORDS, int(_SMALL_SHARE * view.run("store/count_texts", limit=0)[0]["everywhere"]))
    (own,) = view.run("store/count_texts", limit=enough)
    return bool(own["episodes"] + with_claims * own["claims"] < enough)
