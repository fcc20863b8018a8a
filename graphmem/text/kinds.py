"""The kinds of thing that a query names, and the words for things of those kinds."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from graphmem.text.words import stem


def members_asked_for(said: Sequence[str]) -> dict[str, frozenset[str]]:
    """By each word for a member, the stems of the query that it answers: "vim" answers "editor"."""
    stems = [stem(word) for word in said]
    runs = [*((each,) for each in stems), *pairwise(stems)]
    found: dict[str, frozenset[str]] = {}
    for run in runs:
        for member in _members().get(run, ()):
            found[member] = found.get(member, frozenset()).union(run)
    return found


@cache
def _members() -> Mapping[tuple[str, ...], list[str]]:
    """By the stems of each name of a kind."""
    table = tomllib.loads(files(__package__).joinpath("kinds.toml").read_text("utf-8"))
    direct = {name: members.split() for names, members in table.items() for name in names.split(", ")}
    return {
        tuple(map(stem, name.split())): [
            *members,
            *(word for each in members for word in direct.get(each, ())),
        ]
        for name, members in direct.items()
    }
