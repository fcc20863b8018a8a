"""An extractor that has a language model read a stretch of conversation in one request."""

import copy
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

from pydantic import Field, JsonValue, ValidationError

from graphmem.core.protocol import Context, Extraction, Message
from graphmem.core.reflecting import Reflection
from graphmem.errors import InvalidInputError
from graphmem.forks import PerProcess
from graphmem_extraction.llm import environment, prompts, reflection
from graphmem_extraction.llm.attempts import ask
from graphmem_extraction.llm.consultation import Consultation, Options, Stages
from graphmem_extraction.llm.endpoint import Chat, Endpoint, Form, Provider, address
from graphmem_extraction.llm.errors import LLMError
from graphmem_extraction.llm.reply import Reply
from graphmem_extraction.llm.usage import LLMUsage, Meter, estimate

# Raise it when a release reads text otherwise, so that `reread` goes over the episodes again.
_VERSION = 4


class _Options(Options):
    model: str
    provider: Provider
    concurrency: int = Field(ge=1)
    temperature: float | None = Field(ge=0, allow_inf_nan=False)
    max_tokens: int | None = Field(ge=1)
    extra_body: dict[str, JsonValue] | None


class LLMExtractor:
    """Has a language model read messages and link them to the stored facts, `stretch` to a request.

    Give it to a `Memory` as its `refiner`, or as its `extractor` to have each write wait for it.
    `timeout` is in seconds. Time-outs, rate limits, server errors and malformed replies are tried `attempts`
    times in all. No key is read from the environment, so none is sent to a server that it was not meant for.
    `usage` adds up what it has sent. Threads may share an instance.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        provider: Provider = "openai",
        api_key: str | None = None,
        instructions: str | None = None,
        stretch: int = 48,
        timeout: float = 180.0,
        attempts: int = 3,
        stages: Stages = "both",
        frugal: bool = False,
        concurrency: int = 4,
        max_endings: int = 3,
        temperature: float | None = None,
        max_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        try:
            self._options = _Options(
                model=model,
                provider=provider,
                instructions=instructions,
                stretch=stretch,
                stages=stages,
                frugal=frugal,
                concurrency=concurrency,
                max_endings=max_endings,
                temperature=temperature,
                max_tokens=max_tokens,
                extra_body=dict(extra_body) if isinstance(extra_body, Mapping) else extra_body,
            )
        except ValidationError as error:
            problem = error.errors()[0]
            raise InvalidInputError(f"{problem['loc'][0]} is wrong. {problem['msg']}.") from None
        if {"messages", "stream"} & set(extra_body or ()):
            raise InvalidInputError("extra_body cannot set messages or stream.")
        url, key, extra = address(base_url), (api_key or "").strip(), self._options.extra_body or {}
        self._endpoint = Endpoint(
            provider, model, url, key, timeout, attempts, temperature, max_tokens, extra
        )
        self._in_flight = PerProcess(partial(threading.Semaphore, concurrency))
        self._meter = Meter()
        mode = [*[stages] * (stages != "both"), *["frugal"] * frugal]
        self.name = " ".join([f"LLMExtractor/{_VERSION}", model, *mode])
        self.stretch = stretch

    @classmethod
    def from_environment(cls, prefix: str = "GRAPHMEM_LLM") -> Self | None:
        """The one that the variables with this prefix describe, or None if they are not set."""
        arguments = environment.arguments(prefix)
        try:
            return None if arguments is None else cls(**arguments)
        except (TypeError, InvalidInputError) as error:
            raise InvalidInputError(f"In the {prefix}_ variables: {error}") from None

    def __repr__(self) -> str:
        return f"LLMExtractor({self._options.model!r}, base_url={self._endpoint.where!r})"

    @property
    def usage(self) -> LLMUsage:
        return self._meter.usage

    def metered(self, cap: int | None) -> Self:
        """The same with a `usage` of its own, which sends no request that would take that past `cap`."""
        other = copy.copy(self)
        other._meter = Meter(self._meter, cap)
        return other

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        """If a message fails, the error's `results` has what was read from the others."""
        ask = partial(self._ask, Reply, prompts.REPLY)
        results = Consultation(ask, self._meter, self._options, context).read(messages)
        failures = [each for each in results if isinstance(each, LLMError)]
        if failures:
            failures[0].results = results
            raise failures[0]
        return [each for each in results if isinstance(each, Extraction)]

    def reflect(self, memories: Sequence[str]) -> Reflection | None:
        """What some of the memories show together. None if nothing, or if the model will not have them."""
        chat = reflection.chat(memories, self._options.instructions)
        try:
            return self._ask(reflection.Insight, reflection.REPLY, chat).reflection(len(memories))
        except LLMError as error:
            if error.isolated:
                return None
            raise

    def _ask(self, form: type[Form], schema: dict[str, Any], chat: Chat) -> Form:
        size = sum(estimate(turn["content"]) for turn in chat)
        self._meter.require_room(size)
        before = self.usage.tokens
        with self._in_flight.get():
            reply = ask(self._endpoint, chat, form, schema, self._meter.count)
        if self.usage.tokens == before:
            # The cap must hold for a server that reports no usage too.
            self._meter.count(
                LLMUsage(prompt_tokens=size, completion_tokens=estimate(reply.model_dump_json()))
            )
        return reply
