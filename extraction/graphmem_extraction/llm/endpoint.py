"""Requests to an OpenAI-compatible endpoint, and what each kind of answer means."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, SecretStr, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from graphmem.errors import InvalidInputError
from graphmem_extraction.llm.errors import (
    AccessError,
    FormError,
    LLMError,
    RefusalError,
    RejectionError,
    TooLongError,
)

Chat = Sequence[Mapping[str, str]]
Form = TypeVar("Form", bound=BaseModel)

_LONGEST_WAIT, _QUOTED_CHARACTERS = 60.0, 400
_BACK_OFF = wait_random_exponential(multiplier=0.5, max=30)
_ADVICE = {
    401: "Check api_key.",
    403: "Check api_key.",
    404: "Check the model's name, and that base_url ends where /chat/completions begins.",
}
# Providers agree on no status for these three, but name them alike in an error's code, type or text.
_FILTERED = re.compile(r"content[_ ](?:filter|policy|management)|invalid_prompt|moderation", re.I)
_NO_QUOTA = re.compile(r"insufficient[_ ](?:quota|credit|balance)|billing_hard_limit|credit balance", re.I)
_OVERLONG = re.compile(r"context[_ ](?:length|size|window)|prompt is too long", re.I)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.S)
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.S)


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Part(BaseModel):
    text: str = ""


class _Said(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        content = self.content or ""
        return content if isinstance(content, str) else "".join(part.text for part in content)


class _Choice(BaseModel):
    message: _Said = _Said()
    finish_reason: str | None = None
    error: Any = None


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: Tokens | None = None
    error: Any = None


class Endpoint:
    """`fields` go into every request. One that is None is left out."""

    def __init__(
        self, base_url: str, api_key: str | None, timeout: float, attempts: int, fields: Mapping[str, Any]
    ) -> None:
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise InvalidInputError(
                "base_url must be an http or https address, such as http://localhost:11434/v1."
            )
        if not timeout > 0 or attempts < 1:
            raise InvalidInputError("timeout must be above 0, and attempts at least 1.")
        key = (api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InvalidInputError(
                "api_key has a character that an HTTP header cannot carry. Copy it again."
            )
        self._timeout, self._attempts, self._fields, self._key = timeout, attempts, fields, SecretStr(key)
        self._url = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")
        # A password or a key may stand in the address too.
        self.where = f"{url.scheme}://{url.netloc.decode()}{url.path}"

    def connect(self) -> httpx.Client:
        key = self._key.get_secret_value()
        return httpx.Client(
            timeout=self._timeout,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            limits=httpx.Limits(max_connections=None),
        )

    def ask(
        self,
        client: httpx.Client,
        chat: Chat,
        form: type[Form],
        schema: Mapping[str, Any],
        spent: Callable[[Tokens], None],
    ) -> Form:
        """`spent` is told of every attempt."""
        wanted = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        body = {"messages": chat, "response_format": wanted, **self._fields}
        body = {name: value for name, value in body.items() if value is not None}
        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, LLMError) and error.retry_after is not None
            ),
            stop=stop_after_attempt(self._attempts),
            wait=_wait,
            reraise=True,
        )
        return retrying(lambda: self._parsed(self._text(self._post(client, body, spent)), form))

    def _post(
        self, client: httpx.Client, body: Mapping[str, Any], spent: Callable[[Tokens], None]
    ) -> _Choice:
        completion = _Completion()
        # Causes are left out, since httpx's errors hold the request with its key.
        try:
            response = client.post(self._url, json=body)
            with suppress(ValidationError):
                completion = _Completion.model_validate_json(response.content)
        except httpx.TimeoutException:
            raise LLMError(
                f"{self.where} did not answer within {self._timeout:g} s. Raise timeout."
            ) from None
        except httpx.HTTPError as error:
            raise LLMError(f"{self.where} could not be reached ({type(error).__name__}).") from None
        finally:
            spent(completion.usage or Tokens())
        choice = completion.choices[0] if completion.choices else None
        reported = completion.error or (choice and choice.error)
        if reported or not response.is_success:
            raise self._failure(response, reported)
        if choice is None:
            raise LLMError(
                f"{self.where} sent no chat completion: {self._quoted(response.text)}. Check base_url."
            )
        return choice

    def _failure(self, response: httpx.Response, reported: Any) -> LLMError:
        status = response.status_code
        whole = json.dumps(reported, ensure_ascii=False) if reported else response.text
        said = reported.get("message") if isinstance(reported, dict) else reported
        answer = f"HTTP {status}" if not response.is_success else "with an error in place of a reply"
        lead = f"{self.where} answered {answer}."
        words = f"It said: {self._quoted(said if isinstance(said, str) else whole)}"
        of_request = status in (400, 403, 413, 422) or response.is_success
        if status == 402 or _NO_QUOTA.search(whole):
            return AccessError(f"{lead} The quota is used up: add credit, or raise the limit. {words}")
        if of_request and _FILTERED.search(whole):
            return RefusalError(f"{lead} Its content filter blocked the message. {words}")
        if status == 413 or (of_request and _OVERLONG.search(whole)):
            return TooLongError(f"{lead} The message is too long for the model: send it in parts. {words}")
        if status in _ADVICE:
            return AccessError(f"{lead} {_ADVICE[status]} {words}")
        if not (response.is_success or response.is_server_error or status in (408, 409, 429)):
            advice = "It rejects the request: check base_url, temperature, max_tokens and extra_body."
            return RejectionError(f"{lead} {advice} {words}")
        if (seconds := _pause(response.headers)) > _LONGEST_WAIT:
            return AccessError(f"{lead} Try again in {seconds:.0f} s. {words}")
        return LLMError(f"{lead} {words}", seconds)

    def _text(self, choice: _Choice) -> str:
        said = choice.message
        if said.refusal or choice.finish_reason == "refusal":
            raise RefusalError(f"The model refused the message: {self._quoted(said.refusal or said.text)}")
        if choice.finish_reason == "content_filter":
            raise RefusalError(f"The content filter of {self.where} withheld the reply (content_filter).")
        if choice.finish_reason == "length":
            raise TooLongError(
                "The model's reply was cut off (finish_reason: length). Raise max_tokens, or the server's "
                f"context size. It ended: {self._quoted(said.text[-80:])}"
            )
        return said.text

    def _parsed(self, text: str, form: type[Form]) -> Form:
        reply = _THOUGHTS.sub("", text).strip()
        fenced = None if reply.startswith("{") else _FENCED.search(reply)
        with suppress(ValidationError):
            return form.model_validate_json(fenced[1] if fenced else reply)
        raise FormError(
            f"The model's reply is not the JSON that was asked for: {self._quoted(text)}. "
            "Choose a model with structured output."
        )

    def _quoted(self, words: str) -> str:
        """Servers echo keys, and what they say ends up in terminals."""
        secrets = [self._key.get_secret_value(), self._url.password]
        secrets += [value for name, value in self._url.params.multi_items() if "version" not in name]
        for secret in filter(None, secrets):
            words = re.sub(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", "***", words)
        return repr(" ".join(words.split())[:_QUOTED_CHARACTERS])


def _pause(headers: httpx.Headers) -> float:
    """The seconds that the server asks for, or 0."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds())
    return 0.0


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return getattr(error, "retry_after", None) or _BACK_OFF(state)
