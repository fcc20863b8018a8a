"""The settings of an `LLMExtractor`, from environment variables."""

import json
import os
from contextlib import suppress
from typing import Any

from graphmem.errors import InvalidInputError

_MODEL, _URL, _KEY_VARIABLE, _OPTIONS = (
    f"GRAPHMEM_LLM_{name}" for name in ("MODEL", "URL", "KEY_VARIABLE", "OPTIONS")
)


def arguments() -> dict[str, Any] | None:
    """None if no variable is set. Half a setting is an error, or the default extractor would read instead."""
    given = {name: os.environ.get(name, "").strip() for name in (_MODEL, _URL, _KEY_VARIABLE, _OPTIONS)}
    present = [name for name, value in given.items() if value]
    if not present:
        return None
    if missing := [name for name in (_MODEL, _URL) if not given[name]]:
        raise InvalidInputError(f"{present[0]} is set, so set {' and '.join(missing)} too.")
    own = {"model": given[_MODEL], "base_url": given[_URL], "api_key": _key(given[_KEY_VARIABLE])}
    options = _options(given[_OPTIONS] or "{}")
    if own.keys() & options.keys():
        raise InvalidInputError(
            f"{_OPTIONS} cannot set model, base_url or api_key. Use {_MODEL}, {_URL} and {_KEY_VARIABLE}."
        )
    return own | options


def _key(variable: str) -> str | None:
    if variable and not os.environ.get(variable, "").strip():
        # Its value is not shown, since people put the key itself there.
        raise InvalidInputError(
            f"{_KEY_VARIABLE} must be the name of a variable that holds the key, such as OPENAI_API_KEY. "
            "The one that it names is not set."
        )
    return os.environ[variable] if variable else None


def _options(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(options := json.loads(text), dict):
            return options
    raise InvalidInputError(f'{_OPTIONS} must be a JSON object, such as {{"frugal": true}}.')
