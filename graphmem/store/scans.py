"""A search's statement, rewritten to do without an index. So the two forms cannot drift apart."""

import re

_COMMENT = re.compile(r"^ *//.*\n", re.MULTILINE)
_VECTOR_SEARCH = re.compile(
    r"MATCH [^\n]+\s+SEARCH (?P<found>\w+) IN \(\s*VECTOR INDEX (?P<index>\w+) FOR (?P<vector>\S+)\s+"
    r"WHERE (?P<filter>(?P=found)\.space (?P<space>(?:=|IN) \S+).*?)\s+LIMIT (?P<limit>.+?)\s*"
    r"\) SCORE AS (?P<score>\w+)",
    re.DOTALL,
)
_TEXT_SEARCH = re.compile(
    r"CALL db\.index\.fulltext\.\w+\(.+?\)\s+YIELD (?P<columns>\w+(?: AS \w+)?(?:, \w+(?: AS \w+)?)*)",
    re.DOTALL,
)
# All that each index holds of one namespace, read through the range indexes.
_CONTENTS = {
    "graphmem_fact_vector": (
        "MATCH ()-[{found}:FACT]->() USING INDEX SEEK {found}:FACT(space, id) "
        "WHERE {found}.space {space} AND {found}.id IS NOT NULL"
    ),
    "graphmem_passage_vector": (
        "MATCH (scanned:Episode) USING INDEX SEEK scanned:Episode(space, id) "
        "WHERE scanned.space {space} AND scanned.id IS NOT NULL "
        "UNWIND [scanned] + [(later)-[:PART_OF]->(scanned) | later] AS {found}"
    ),
}
_NEAREST = (
    "FILTER {found}.embedding IS NOT NULL AND {filter} "
    "RETURN {found}, vector.similarity.cosine({found}.embedding, {vector}) AS {score} "
    "ORDER BY {score} DESC LIMIT {limit}"
)


def without_vector_indexes(text: str) -> str:
    """Each vector search compares the query with every vector of the namespace."""

    def scan(search: re.Match[str]) -> str:
        steps = f"{_CONTENTS[search['index']]} {_NEAREST}".format_map(search.groupdict())
        return f"CALL (*) {{ {steps} }}"

    return _VECTOR_SEARCH.sub(scan, _COMMENT.sub("", text))


def without_any_index(text: str) -> str:
    """Each full-text search also finds nothing, which leaves the candidates to the vectors."""

    def nothing(search: re.Match[str]) -> str:
        return " ".join(f"UNWIND [] AS {column.split()[-1]}" for column in search["columns"].split(","))

    return _TEXT_SEARCH.sub(nothing, without_vector_indexes(text))
