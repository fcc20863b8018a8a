"""Records as they are once words have been taken out of them. Nothing here touches the store."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import tags
from graphmem.core.records import StoredEpisode
from graphmem.erasure.text_search import EPISODE_TEXTS
from graphmem.text.blanks import BLANK, blanked
from graphmem.text.names import Names
from graphmem.writing.claim_places import is_link, span_of


def without_claims(text: str, erased: Sequence[LoggedClaim], kept: Sequence[LoggedClaim]) -> str:
    """Blank the erased claims' words, apart from those that a kept claim shares, and always their values."""
    # A link's value is an earlier message's, so it gives no reason to keep or to blank its own words.
    kept = [claim for claim in kept if not is_link(claim)]
    in_use = Names(name for claim in kept for name in (claim.subject, claim.object, claim.scope) if name)
    values = Names(claim.object for claim in erased if claim.object)
    own_words = (span_of(claim, text) for claim in erased if not is_link(claim))
    result = blanked(text, own_words, sparing=(span_of(claim, text) for claim in kept))
    shared = [(start, end) for start, end in in_use.spans(text) if result[start:end] == text[start:end]]
    return blanked(result, values.spans(text), sparing=shared)


def episode_without(episode: StoredEpisode, names: Names, text: str) -> StoredEpisode:
    """`text` is its text with erased claims blanked. Names are sought in the original, which is whole."""
    values = {name: value for name in EPISODE_TEXTS if (value := getattr(episode, name))}
    changed: dict[str, Any] = {
        name: _value_without(values[name], names) for name in values.keys() - {"metadata", "text"}
    }
    return replace(
        episode,
        **changed,
        text=blanked(text, names.spans(episode.text)),
        metadata=_metadata_without(episode.metadata, names),
    )


def claim_without(claim: LoggedClaim, names: Names) -> LoggedClaim:
    """For a claim that does not itself name them. Its keys for `where` follow its metadata."""
    metadata = _metadata_without(claim.metadata, names)
    new_tags = dict(zip(tags(json.loads(claim.metadata)), tags(json.loads(metadata)), strict=True))
    return replace(claim, metadata=metadata, tags=[new_tags.get(tag, tag) for tag in claim.tags])


def _metadata_without(metadata: str, names: Names) -> str:
    before = json.loads(metadata)
    after = _value_without(before, names)
    return metadata if after == before else json.dumps(after, ensure_ascii=False)


def _value_without(value: Any, names: Names) -> Any:
    if isinstance(value, list):
        return [_value_without(item, names) for item in value]
    if isinstance(value, dict):
        result: dict[str, Any] = {}
        for key, item in value.items():
            blank = names.blank(key)
            # Two keys that become the same must not lose a value.
            while blank != key and (blank in result or blank in value):
                blank += BLANK
            result[blank] = _value_without(item, names)
        return result
    # A customer's number may be stored as a number.
    if value is None or isinstance(value, bool) or not names.occur_in(str(value)):
        return value
    return names.blank(str(value))
