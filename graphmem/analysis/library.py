"""The analysts' queries, and the parameters that their opening comments declare."""

import difflib
import json
import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from reprlib import repr as brief
from typing import Any

from graphmem import inputs
from graphmem.errors import InvalidInputError

# //   $days = 7: how far back to look
_DECLARATION = re.compile(r"^//   \$(\w+)(?: = ([^:\n]+))?: (.+)$", re.MULTILINE)
_TIME = "a date or a time"


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    required: bool
    default: int | float | None

    def __str__(self) -> str:
        return self.name if self.required else f"[{self.name}={json.dumps(self.default)}]"

    @property
    def is_time(self) -> bool:
        return self.meaning.startswith(_TIME)

    def read(self, text: str) -> object:
        """Its default tells a number from text, so that a person called 1984 stays a name."""
        if self.is_time:
            return _date_or_time(text, self.name)
        if self.default is None:
            return inputs.text(text, self.name)
        number, whole = _json_or_text(text), isinstance(self.default, int)
        if type(number) not in (int, type(self.default)) or not 0 <= number < 2**31:
            kind = "a whole number" if whole else "a number"
            raise InvalidInputError(f"{self.name} must be {kind} from 0 to {2**31 - 1:,}; got {brief(text)}.")
        return number


@dataclass(frozen=True)
class CypherQuery:
    """A statement. Only the library's have a name, a title and declared parameters."""

    text: str
    name: str | None = None
    title: str | None = None
    parameters: tuple[Parameter, ...] = ()

    def arguments(self, given: Mapping[str, str]) -> dict[str, Any]:
        """The values to send, from their text on the command line."""
        if self.name is None:
            return {name: _json_or_text(inputs.string(text, name)) for name, text in given.items()}
        declared = {each.name: each for each in self.parameters}
        if unknown := sorted(given.keys() - declared.keys()):
            takes = ", ".join(["namespace", *declared])
            raise InvalidInputError(f"{self.name} has no parameter {brief(unknown[0])}. It takes: {takes}.")
        if missing := [each for each in self.parameters if each.required and each.name not in given]:
            needs = " and ".join(f"--param {each.name}=... ({each.meaning})" for each in missing)
            raise InvalidInputError(f"{self.name} needs {needs}.")
        return {
            name: each.read(given[name]) if name in given else each.default for name, each in declared.items()
        }


@cache
def library() -> Mapping[str, CypherQuery]:
    """By name, in order."""
    own = files("graphmem_cypher").joinpath("analyst").iterdir()
    texts = {
        file.name.removesuffix(".cypher"): file.read_text("utf-8")
        for file in own
        if file.name.endswith(".cypher")
    }
    texts["facts_known_at"] = procedure_text("facts_known_at")
    return {name: _declared(name, text) for name, text in sorted(texts.items())}


def procedure_text(name: str) -> str:
    """The statement that the procedure of that name runs."""
    return files("graphmem_cypher").joinpath("procedures", f"{name}.cypher").read_text("utf-8")


def cypher_string(text: str) -> str:
    """A literal, for where there can be no parameter. A JSON string is a Cypher string too."""
    return json.dumps(text)


def find_query(given: str) -> CypherQuery:
    """A name in the library, else a file, else Cypher. No statement is a single word."""
    name = inputs.string(given, "The query").strip().replace("-", "_")
    if name in library():
        return library()[name]
    # Unlike Path's, this one does not raise on a statement that is too long to be a file's name.
    if os.path.isfile(given):  # noqa: PTH113
        return CypherQuery(_read(Path(given)))
    if len(given.split()) > 1 and not given.endswith(".cypher"):
        return CypherQuery(given)
    near = difflib.get_close_matches(name, library(), n=1)
    raise InvalidInputError(
        f"{given!r} is neither a query of the library, nor a file, nor a Cypher statement. "
        + (f"Did you mean {near[0]}?" if near else "`graphmem query` lists the library.")
    )


def _declared(name: str, text: str) -> CypherQuery:
    parameters = tuple(
        Parameter(parameter, meaning, required=not default, default=json.loads(default or "null"))
        for parameter, default, meaning in _DECLARATION.findall(text)
    )
    return CypherQuery(text, name, text.splitlines()[0].removeprefix("// "), parameters)


def _read(file: Path) -> str:
    try:
        text = file.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InvalidInputError(f"Cannot read {file} as UTF-8 text: {error}") from None
    if not text.strip():
        raise InvalidInputError(f"{file} is empty. Put one Cypher statement in it.")
    return text


def _date_or_time(text: str, name: str) -> str:
    """A date stays a date, since a query may take it for the whole day."""
    moment = inputs.instant(text, name)
    with suppress(ValueError):
        return date.fromisoformat(text.strip()).isoformat()
    return moment.isoformat()


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text, parse_int=_integer, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError):
        return text


def _integer(text: str) -> int:
    if not -(2**63) <= int(text) < 2**63:
        raise ValueError("Neo4j's integers have 64 bits")
    return int(text)


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError("not a JSON number")
    return float(text)
