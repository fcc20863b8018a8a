"""Where a model is served, and asking it again when that may help."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Literal, TypeVar

import httpx
from pydantic import BaseModel, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from graphmem.errors import InvalidInputError
from graphmem_extraction.llm.errors import FormError, LLMError
from graphmem_extraction.llm.usage import LLMUsage

Chat = Sequence[Mapping[str, str]]
Form = TypeVar("Form", bound=BaseModel)
Provider = Literal["openai", "anthropic", "google", "bedrock", "deepseek"]

_QUOTED_CHARACTERS = 400
_BACK_OFF = wait_random_exponential(multiplier=0.5, max=30)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.S)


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

    def ask(
        self, chat: Chat, form: type[Form], schema: dict[str, Any], spent: Callable[[LLMUsage], None]
    ) -> Form:
        """`spent` is told of every attempt."""
        # A program that never refines should not pay for these imports.
        from graphmem_extraction.llm.exchange import exchange

        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, LLMError) and error.retry_after is not None
            ),
            stop=stop_after_attempt(self.attempts),
            wait=_wait,
            reraise=True,
        )
        return retrying(lambda: self._parsed(exchange(self, chat, schema, spent), form))

    def _parsed(self, text: str, form: type[Form]) -> Form:
        reply = text.strip()
        fenced = None if reply.startswith("{") else _FENCED.search(reply)
        with suppress(ValidationError):
            return form.model_validate_json(fenced[1] if fenced else reply)
        raise FormError(
            f"The model's reply is not the JSON that was asked for: {self.quoted(text)}. "
            "Choose a model with structured output."
        )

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


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return getattr(error, "retry_after", None) or _BACK_OFF(state)
