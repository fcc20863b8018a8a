"""The ids of what was erased, kept so that sending it again does not bring it back.

An id may have a name in it, so only its digest is stored.
"""

from collections.abc import Iterable

from graphmem.core.identity import digest
from graphmem.store.space import View, Write


def remember(write: Write, ids: Iterable[str]) -> None:
    write.each("store/create_erased", digests=list({digest(id) for id in ids}))


def among(view: View, ids: Iterable[str]) -> set[str]:
    by_digest = {digest(id): id for id in ids}
    return {by_digest[row["id"]] for row in view.each("store/find_erased", digests=list(by_digest))}
