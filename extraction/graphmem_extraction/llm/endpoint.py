"""Where a model is served, and with which settings."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Literal, TypeVar

import httpx
from pydantic import BaseModel

from graphmem.errors import InvalidInputError

Chat = Sequence[Mapping[str, str]]
Form = TypeVar("Form", bound=BaseModel)
Provider = Literal["openai", "anthropic", "google", "bedrock", "deepseek"]

_QUOTED_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Endpoint:
    """`url` is None for the provider's own. A value of None in `extra_body` leaves that field out."""

    provider: Provider
    model: str
    url: httpx.URL | None = field(repr=False)
    key: str = field(repr=False)
    timeout: float
    attempts: int
    temperature: float | None
    max_tokens: int | None
    extra_body: Mapping[str, Any]

    def __post_init__(self) -> None:
        if self.url is None and self.provider == "openai":
            raise InvalidInputError("Give a base_url, such as https://api.openai.com/v1, or a provider.")
        if not self.timeout > 0 or self.attempts < 1:
            raise InvalidInputError("timeout must be above 0, and attempts at least 1.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InvalidInputError(
                "api_key has a character that an HTTP header cannot carry. Copy it again."
            )
        if not self.key and self.provider not in ("openai", "bedrock"):
            raise InvalidInputError(f"The provider {self.provider!r} needs an api_key.")
        if self.extra_body and self.provider in ("google", "bedrock"):
            raise InvalidInputError(f"The provider {self.provider!r} takes no extra_body.")
        if not find_spec("pydantic_ai"):
            raise InvalidInputError("LLMExtractor needs an extra: pip install 'graphmem[llm]'")

    @property
    def where(self) -> str:
        """A password or a key may stand in the address too."""
        url = self.url
        return f"{url.scheme}://{url.netloc.decode()}{url.path}" if url else self.provider

    def quoted(self, words: str) -> str:
        """Servers echo keys, and what they say ends up in terminals."""
        url = self.url or httpx.URL()
        secrets = [self.key, url.password]
        secrets += [value for name, value in url.params.multi_items() if "version" not in name]
        for secret in filter(None, secrets):
            words = re.sub(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", "***", words)
        return repr(" ".join(words.split())[:_QUOTED_CHARACTERS])


def address(base_url: str | None) -> httpx.URL | None:
    if base_url is None:
        return None
    with suppress(httpx.InvalidURL, TypeError):
        if (url := httpx.URL(base_url)).scheme in ("http", "https") and url.host:
            return url
    raise InvalidInputError("base_url must be an http or https address, such as http://localhost:11434/v1.")
