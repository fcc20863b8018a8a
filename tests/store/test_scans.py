"""Each statement that uses a search index has a scan, which says the same of every memory."""

import re
from copy import deepcopy
from functools import partial, partialmethod
from importlib.resources import files

import pytest

from graphmem.erasure import text_search
from graphmem.store.connection import Connection
from graphmem.store.fallback import scan_of

USES_AN_INDEX = re.compile(r"VECTOR INDEX|db\.index\.fulltext")
NEVER_IN_A_SEARCH = ("analyst", "schema")
# A scan finds nothing by words.
LEFT_OUT = ("by_words",)


def indexed_statements():
    folders = (each for each in files("graphmem_cypher").iterdir() if each.name not in NEVER_IN_A_SEARCH)
    paths = (path for folder in folders for path in folder.glob("*.cypher"))
    return {
        f"{path.parent.name}/{path.stem}" for path in paths if USES_AN_INDEX.search(path.read_text("utf-8"))
    }


def comparable(value, number=float):
    if isinstance(value, dict):
        return {name: comparable(each, number) for name, each in value.items() if name not in LEFT_OUT}
    if isinstance(value, list):
        return [comparable(each, number) for each in sorted(value, key=lambda each: sorted(texts_in(each)))]
    return number(value) if isinstance(value, float) else value


def texts_in(value):
    return re.findall(r"'[^']*'", repr(value))


def test_in_a_small_namespace_a_scan_gives_what_the_indexes_give(memory, clock, monkeypatch):
    for city in ("Porto", "Graz"):
        memory.add(f"I live in {city}.", facts=[{"subject": "user", "predicate": "lives_in", "object": city}])
        clock.advance(days=30)
    asked = []

    def recorded(connection, run, name, /, **parameters):
        rows = run(connection, name, **parameters)
        if name in indexed_statements():
            asked.append((name, deepcopy(rows), run(connection, scan_of(name), **parameters)))
        return rows

    for method in ("read", "run"):
        monkeypatch.setattr(Connection, method, partialmethod(recorded, getattr(Connection, method)))
    monkeypatch.setattr(text_search, "_is_small", lambda view, with_claims: False)
    memory.search("Where did I live in January 2026?", include_history=True, reinforce=False)
    memory.context("Where do I live?", reinforce=False)
    memory.add("I no longer live in Graz.")
    memory.forget_entity("Porto", dry_run=True)

    assert {name for name, _, _ in asked} == indexed_statements()
    for name, by_index, by_scan in asked:
        # An index's similarities come from rounded vectors.
        assert comparable(by_scan) == comparable(by_index, partial(pytest.approx, abs=0.03)), name
