"""The query library as a file that Neo4j Browser imports into its favourites."""

import json
import zipfile
from datetime import date
from pathlib import Path

from graphmem.analysis.library import Parameter, library
from graphmem.assets.files import written_whole

_FOLDER = "graphmem"
_EXAMPLES = {"name": "user", "subject": "user", "predicate": "lives_in", "id": "a fact's id"}


def write_favourites(path: Path, namespace: str, today: date) -> None:
    """Browser makes a folder of the zip's folder, and names each favourite after its first comment."""
    with written_whole(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{_FOLDER}/_parameters.cypher", _parameters(namespace, today))
        for name, query in library().items():
            archive.writestr(f"{_FOLDER}/{name}.cypher", query.text)


def _parameters(namespace: str, today: date) -> str:
    """One command that gives every query of the library the values that it needs."""
    values: dict[str, object] = {"namespace": namespace}
    for query in library().values():
        for parameter in query.parameters:
            values.setdefault(parameter.name, _example(parameter, today))
    lines = ",\n".join(f"  {name}: {json.dumps(value)}" for name, value in values.items())
    return f"// 1. Set the parameters (run this first)\n:param {{\n{lines}\n}}\n"


def _example(parameter: Parameter, today: date) -> object:
    if not parameter.required:
        return parameter.default
    return today.replace(day=1).isoformat() if parameter.is_time else _EXAMPLES[parameter.name]
