"""The query library as a file that Neo4j Browser imports into its favourites."""

import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from graphmem.analysis.library import CypherQuery, cypher_string, library, procedure_text
from graphmem.assets.files import written_whole

_PARAMETERS_TITLE = "1. Set the parameters (run this first)"
_UPKEEP = {
    "decay": "Upkeep 1: refresh stored strength (writes)",
    "archive": "Upkeep 2: archive what has faded (writes)",
}
_NOT_IN_A_FOLDER_NAME = re.compile(r"[%/\\\x00-\x1f]")
_FOLDER_CHARACTERS = 200


def write_favourites(path: Path, namespace: str, examples: Mapping[str, Any]) -> None:
    """Browser makes a folder of the zip's folder, and names each favourite after its first comment."""
    name = _NOT_IN_A_FOLDER_NAME.sub(lambda found: quote(found[0], safe=""), namespace[:_FOLDER_CHARACTERS])
    with written_whole(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, text in _favourites(namespace, examples):
            archive.writestr(f"graphmem ({name})/{file}.cypher", text)


def _favourites(namespace: str, examples: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Browser has one set of parameters, so each statement names its namespace and cannot reach another."""
    values = {"namespace": namespace, **examples}
    lines = ",\n".join(f"  {name}: {json.dumps(value)}" for name, value in values.items())
    yield "_parameters", f"// {_PARAMETERS_TITLE}\n:param {{\n{lines}\n}}\n"

    own = {"namespace": cypher_string(namespace)}
    for name, query in library().items():
        yield name, _query(query, own | dict.fromkeys(_set_for_others(query, examples), "null"))
    for name, title in _UPKEEP.items():
        statement = _filled(_parts(procedure_text(name))[1], own | {"now": "null"})
        yield name, f"// {title}\n// It takes no parameters.\n:auto {statement}"


def _set_for_others(query: CypherQuery, examples: Mapping[str, Any]) -> list[str]:
    """Its optional parameters whose shared value is there for a query that requires one."""
    unset = (each.name for each in query.parameters if not each.required and each.default is None)
    return [name for name in unset if examples[name] is not None]


def _query(query: CypherQuery, literals: Mapping[str, str]) -> str:
    comments, statement = _parts(query.text)
    used = ", ".join(each.name for each in query.parameters if each.name not in literals)
    title = f"// {query.title} ({used or 'no parameters'})"
    declared = tuple(f"//   ${name}" for name in literals)
    kept = [line for line in comments.splitlines()[1:] if line.partition(" =")[0] not in declared]
    return "\n".join([title, *kept, _filled(statement, literals)])


def _parts(text: str) -> tuple[str, str]:
    """The opening comments, and the statement."""
    start = text.index("\nCYPHER 25\n") + 1
    return text[:start], text[start:]


def _filled(statement: str, literals: Mapping[str, str]) -> str:
    return re.sub(r"\$(\w+)", lambda found: literals.get(found[1], found[0]), statement)
