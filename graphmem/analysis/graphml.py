"""GraphML, for Gephi, Cytoscape and yEd."""

import io
import json
import re
from collections.abc import Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

import networkx

from graphmem.assets.files import written_whole
from graphmem.listing.network import Graph

# XML 1.0 has no way to write these, not even as references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(graph: Graph, path: str | PathLike[str]) -> None:
    """Write what `Memory.to_networkx` returned. Times become ISO strings, and lists and dicts JSON."""
    flat: Graph = networkx.MultiDiGraph(**_attributes(graph.graph))
    # Numbered, because two names may differ only in characters that XML cannot hold.
    ids = {node: f"n{number}" for number, node in enumerate(graph)}
    for node, fields in graph.nodes(data=True):
        flat.add_node(ids[node], **_attributes({"label": node, **fields}))
    for subject, object, key, fields in graph.edges(keys=True, data=True):
        flat.add_edge(ids[subject], ids[object], key, **_attributes({"label": fields["predicate"], **fields}))

    xml = io.BytesIO()
    networkx.write_graphml(flat, xml)
    with written_whole(Path(path)) as partial:
        # A reader would turn a bare carriage return into a line feed.
        partial.write_bytes(xml.getvalue().replace(b"\r", b"&#13;"))


def _attributes(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _scalar(value) for name, value in fields.items() if value not in (None, [], {})}


def _scalar(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], value) if isinstance(value, str) else value
