"""Checking and mending the search indexes, which all namespaces share."""

from dataclasses import dataclass

from graphmem.errors import ServerError, UnavailableError
from graphmem.store.connection import Row
from graphmem.store.format import ADDED_INDEXES, run_script
from graphmem.store.search_indexes import SEARCH_INDEXES, described, is_binary, leave_binary_quantisation
from graphmem.store.space import Space


@dataclass(frozen=True, slots=True)
class IndexFault:
    what: str
    names: list[str]

    def __str__(self) -> str:
        return f"search index that {self.what}: {' or '.join(self.names)}"


def index_problems(space: Space) -> list[str]:
    return list(map(str, _faults(space)))


def mend_indexes(space: Space) -> list[str]:
    """Build the faulty ones anew from the graph, and return what was wrong. Searches scan meanwhile."""
    connection = space.runtime.connection
    if faults := _faults(space):
        for name in (name for fault in faults for name in fault.names):
            connection.run("schema/drop_index", name=name)
        for script in ("schema/search_indexes", ADDED_INDEXES):
            run_script(connection, script)
        leave_binary_quantisation(connection)
    return list(map(str, faults))


def _faults(space: Space) -> list[IndexFault]:
    indexes = described(space.runtime.connection.run)
    faults = [IndexFault(what, [name]) for name in SEARCH_INDEXES if (what := _wrong_with(indexes.get(name)))]
    if faults or any(index["state"] != "ONLINE" for index in indexes.values()):
        return faults
    return _probed(space)


def _wrong_with(index: Row | None) -> str | None:
    if index is None:
        return "is missing"
    if index["state"] == "FAILED":
        return "has failed"
    return "has binary quantisation, which fails after a deletion" if is_binary(index) else None


def _probed(space: Space) -> list[IndexFault]:
    """Neo4j calls an index online even if every query of it fails."""
    view = space.view()
    try:
        view.run("schema/probe_search_indexes", vector=[1.0] * (view.header.dimensions or 1))
    except UnavailableError:
        raise
    except ServerError as error:
        return [IndexFault(f"cannot be read ({error})", SEARCH_INDEXES)]
    return []
