"""The settings of an `LLMExtractor`, from environment variables."""

import json
import os
from contextlib import suppress
from typing import Any

from graphmem.errors import InvalidInputError


def arguments(prefix: str) -> dict[str, Any] | None:
    """None if no variable is set. Half a setting is an error, or it would go unused without a word."""
    names = model, url, key_name, options_name = [
        f"{prefix}_{name}" for name in ("MODEL", "URL", "KEY_VARIABLE", "OPTIONS")
    ]
    given = {name: os.environ.get(name, "").strip() for name in names}
    present = [name for name, value in given.items() if value]
    if not present:
        return None
    options = _options(options_name, given[options_name] or "{}")
    needed = [model] if "provider" in options else [model, url]
    if missing := [name for name in needed if not given[name]]:
        raise InvalidInputError(f"{present[0]} is set, so set {' and '.join(missing)} too.")
    own = {"model": given[model], "base_url": given[url] or None, "api_key": _key(key_name, given[key_name])}
    if own.keys() & options.keys():
        raise InvalidInputError(
            f"{options_name} cannot set model, base_url or api_key. Use {model}, {url} and {key_name}."
        )
    return own | options


def _key(key_name: str, variable: str) -> str | None:
    if variable and not os.environ.get(variable, "").strip():
        # Its value is not shown, since people put the key itself there.
        raise InvalidInputError(
            f"{key_name} must be the name of a variable that holds the key, such as OPENAI_API_KEY. "
            "The one that it names is not set."
        )
    return os.environ[variable] if variable else None


def _options(options_name: str, text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(options := json.loads(text), dict):
            return options
    raise InvalidInputError(f'{options_name} must be a JSON object, such as {{"frugal": true}}.')
