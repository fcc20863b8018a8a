"""STORED FORMAT: when two names are one, and the keys and ids that are made from users' text.

Databases and exports hold what these functions return, so a change to any result needs a migration.
The keys are short and opaque, since users' text is too long for a range index and is syntax to Lucene.
"""

import json
import re
import secrets
import unicodedata
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)")
# Latin, Greek and Cyrillic accents only: in other scripts a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
# Between two words, as in Harbour_View_Clinic. One at the edge of a name, as in __init__, is part of it.
_JOINING = re.compile(r"(?<=[^\W_])_(?=[^\W_])")
_KEY_CHARACTERS = 500


def name_key(name: str) -> str:
    """Fold case, accents, spacing and a leading article. Numbers and symbols stay: C is not C++."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold())).replace("\u2019", "'")
    return _ARTICLE.sub("", " ".join(_JOINING.sub(" ", folded).split()))


def entity_key(name: str) -> str:
    """The folded name, short enough for an index."""
    key = name_key(name)
    return key if len(key) <= _KEY_CHARACTERS else key[:_KEY_CHARACTERS] + digest(key)


def alias_keys(subject: str, object: str | None) -> dict[str, str]:
    """The properties by which an alias claim is found."""
    return {"subject_key": entity_key(subject), "object_key": entity_key(object or "")}


def digest(*parts: object) -> str:
    """A short key for JSON values of any size, which is the same in every release."""
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=12).hexdigest()


def space_key(namespace: str) -> str:
    # One token that no analyzer splits or stems.
    return f"s{digest(namespace)}0"


def tags(*mappings: Mapping[str, Any]) -> list[str]:
    """One key for each pair that `where` can ask for."""
    return [
        digest(key, int(value) if isinstance(value, float) and value.is_integer() else value)
        for mapping in mappings
        for key, value in mapping.items()
    ]


def thread_key(session: str | None) -> str:
    return digest(session)


def pair_key(one: str, other: str) -> str:
    """Shared by all claims between two entities, in either direction."""
    return min(one, other)[:12] + max(one, other)[:12]


def slot_key(subject_id: str, predicate: str | None, scope_key: str) -> str:
    return digest(subject_id, predicate, scope_key)


def scope_key(scope: str | None) -> str:
    return digest(name_key(scope)) if scope else ""


def entity_id(key: str, number: int) -> str:
    """`number` tells apart the entities of one name, such as a person and a place."""
    return digest(key, number)


def new_fact_id(counter: int) -> str:
    return f"f-{counter:014x}{secrets.token_hex(4)}"


def new_episode_id(microseconds: int) -> str:
    return f"e-{microseconds:014x}{secrets.token_hex(4)}"


def stated_claim_id(statement_id: str) -> str:
    """The claim of a fact that its caller gave an id."""
    return f"c-{digest(statement_id)}"


def is_stated_claim_id(id: str) -> bool:
    """Whether it follows from a caller's id. One that graphmem made up is shorter."""
    return re.fullmatch(r"c-[0-9a-f]{24}", id) is not None


def new_claim_id() -> str:
    return f"c-{secrets.token_hex(10)}"
