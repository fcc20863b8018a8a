"""Listing the namespaces of a database."""

from collections.abc import Sequence

from graphmem.store.connection import Connection


def names(
    connection: Connection,
    patterns: Sequence[str],
    *,
    prefix: str = "",
    limit: int | None = None,
    after: str | None = None,
) -> list[str]:
    """Those that the patterns reach, sorted."""
    rows = connection.read(
        "store/list_namespaces",
        exact=[pattern for pattern in patterns if not pattern.endswith("*")],
        starts=[pattern[:-1] for pattern in patterns if pattern.endswith("*")],
        prefix=prefix,
        limit=limit or 2**31 - 1,
        after=after,
    )
    return [row["name"] for row in rows]
