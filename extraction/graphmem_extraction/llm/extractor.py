"""An extractor that asks a language model behind an OpenAI-compatible endpoint."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from graphmem.core.protocol import Context, Extraction, Message
from graphmem.errors import InvalidInputError
from graphmem.forks import PerProcess
from graphmem_extraction import pipeline
from graphmem_extraction.llm import environment
from graphmem_extraction.llm.consultation import Consultation, LLMUsage
from graphmem_extraction.llm.endpoint import Endpoint
from graphmem_extraction.llm.errors import LLMError
from graphmem_extraction.llm.linker import LLMLinker
from graphmem_extraction.llm.reader import LLMReader, is_readable
from graphmem_extraction.llm.review import Review
from graphmem_extraction.stages import Linker, Reader

Stages = Literal["both", "reader", "linker"]

# Raise it when a release reads text otherwise, so that `reread` goes over the episodes again.
_VERSION = 3
_COUNTING = PerProcess(threading.Lock)


class _Options(BaseModel):
    model_config = ConfigDict(strict=True)

    model: str
    stages: Stages
    frugal: bool
    concurrency: int = Field(ge=1)
    max_endings: int = Field(ge=0)
    temperature: float | None = Field(ge=0, allow_inf_nan=False)
    max_tokens: int | None = Field(ge=1)
    extra_body: dict[str, JsonValue] | None


class LLMExtractor:
    """Has the model at `base_url` read messages, link them to the stored facts, or both.

    The default extractor's small models do the other stage and, if `frugal`, all that they are sure of.
    `timeout` is in seconds. Time-outs, rate limits, server errors and malformed replies are tried `attempts`
    times in all. No key is read from the environment, so none is sent to a server that it was not meant for.
    `usage` adds up what it has sent. Threads may share an instance.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str,
        api_key: str | None = None,
        timeout: float = 60.0,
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
        fields = {"model": model, "temperature": temperature, "max_tokens": max_tokens, **(extra_body or {})}
        self._endpoint = Endpoint(base_url, api_key, timeout, attempts, fields)
        mode = [*[stages] * (stages != "both"), *["frugal"] * frugal]
        self.name = " ".join([f"LLMExtractor/{_VERSION}", model, *mode])
        self.usage = LLMUsage()

    @classmethod
    def from_environment(cls) -> Self | None:
        """The one that the GRAPHMEM_LLM_ variables describe, or None if they are not set."""
        arguments = environment.arguments()
        try:
            return None if arguments is None else cls(**arguments)
        except (TypeError, InvalidInputError) as error:
            raise InvalidInputError(f"In the GRAPHMEM_LLM_ variables: {error}") from None

    def __repr__(self) -> str:
        return f"LLMExtractor({self._options.model!r}, base_url={self._endpoint.where!r})"

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        """If a message fails, the error's `results` has what was read from the others."""
        with self._endpoint.connect() as client:
            consultation = Consultation(self._endpoint, client, messages, context.recent)
            review = Review(consultation, context.vocabulary, self._options.max_endings)
            try:
                found = pipeline.extract(messages, context, *self._stages(consultation), review.vet)
            finally:
                with _COUNTING.get():
                    self.usage += consultation.usage + LLMUsage(messages=sum(map(is_readable, messages)))
        results = [review.result(*each) for each in zip(messages, found, strict=True)]
        if failure := next((each for each in results if isinstance(each, LLMError)), None):
            failure.results = results
            raise failure
        return [each for each in results if isinstance(each, Extraction)]

    def _stages(self, consultation: Consultation) -> tuple[Reader, Linker]:
        stages, frugal, concurrency = self._options.stages, self._options.frugal, self._options.concurrency
        linker: Linker = LLMLinker(consultation)
        if stages == "both" and not frugal:
            return LLMReader(consultation, concurrency), linker
        # Only the other modes pay for importing the small models.
        from graphmem_extraction.llm.frugality import EnglishLinker, FrugalLinker, is_doubtful
        from graphmem_extraction.reader import TrainedReader

        reader: Reader = TrainedReader()
        if stages != "linker":
            reader = LLMReader(consultation, concurrency, reader, is_doubtful if frugal else lambda _: True)
        return reader, EnglishLinker() if stages == "reader" else FrugalLinker(linker) if frugal else linker
