"""Sets of namespaces, each written as one name, or as the start of many and a star: `acme/*`."""

from collections.abc import Sequence

from graphmem import inputs
from graphmem.errors import InvalidInputError

EVERYWHERE = ("*",)


def checked(patterns: Sequence[str], what: str) -> list[str]:
    if isinstance(patterns, str) or not isinstance(patterns, Sequence) or not patterns:
        raise InvalidInputError(f"{what} must be a list of one or more namespaces, such as ['acme/*'].")
    for pattern in patterns:
        if "*" in inputs.text(pattern, f"A namespace in {what}")[:-1]:
            raise InvalidInputError(f"A star may stand only at the end, as in 'acme/*'; got {pattern!r}.")
    return list(dict.fromkeys(patterns))


def reach(patterns: Sequence[str], namespace: str) -> bool:
    """Given a pattern in place of a name, it tells whether they reach all that this one does."""
    return any(namespace.startswith(p[:-1]) if p.endswith("*") else namespace == p for p in patterns)
