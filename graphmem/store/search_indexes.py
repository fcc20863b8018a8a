"""The vector and full-text indexes, and keeping the former off binary quantisation.

Neo4j 2026.08 quantises a vector index to one bit unless told otherwise, and then scores its candidates
again. For that it adds a made-up document, numbered 2**31 - 2, for each Lucene segment with no match. When
fewer match than were asked for, that number is looked up among the newest segment's deletions, if it has
any, and the search fails. So one deleted or re-indexed vector can break search in every small namespace.
Scalar quantisation, which is all that the oldest Neo4j has, is never scored again.
"""

from functools import partial

from graphmem.store.connection import Connection, Row, Run

_VECTOR_INDEXES = {
    "graphmem_fact_vector": "schema/fact_vector_index",
    "graphmem_passage_vector": "schema/passage_vector_index",
}
_TEXT_INDEXES = ["graphmem_fact_text", "graphmem_episode_text", "graphmem_any_text", "graphmem_hold_text"]
SEARCH_INDEXES = [*_VECTOR_INDEXES, *_TEXT_INDEXES]
_QUANTISATION = "vector.quantization.type"


def leave_binary_quantisation(connection: Connection) -> None:
    """Build each such index anew, and wait for it. Several clients may do so at once, or be killed at it."""
    for name in _VECTOR_INDEXES:
        connection.transact(partial(_replace_if_binary, name))
    connection.run("schema/await_indexes")


def described(run: Run) -> dict[str, Row]:
    """By name, those that exist."""
    return {row["name"]: row for row in run("schema/read_search_indexes", names=SEARCH_INDEXES)}


def is_binary(index: Row) -> bool:
    return bool(index["config"].get(_QUANTISATION) == "BINARY")


def _replace_if_binary(name: str, run: Run) -> None:
    # In one transaction, so that the index is never missing.
    if (index := described(run).get(name)) and is_binary(index):
        run("schema/drop_index", name=name)
        run(_VECTOR_INDEXES[name], config=index["config"] | {_QUANTISATION: "SCALAR"})
