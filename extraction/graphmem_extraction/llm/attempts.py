"""Asking a model for a reply of some form, and again when that may help."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from graphmem_extraction.llm.endpoint import Chat, Endpoint, Form
from graphmem_extraction.llm.errors import FormError, LLMError
from graphmem_extraction.llm.usage import LLMUsage

_BACK_OFF = wait_random_exponential(multiplier=0.5, max=30)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.S)


def ask(
    endpoint: Endpoint,
    chat: Chat,
    form: type[Form],
    schema: dict[str, Any],
    spent: Callable[[LLMUsage], None],
) -> Form:
    """`spent` is told of every attempt."""
    # A program that never refines should not pay for these imports.
    from graphmem_extraction.llm.exchange import exchange

    retrying = Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, LLMError) and error.retry_after is not None),
        stop=stop_after_attempt(endpoint.attempts),
        wait=_wait,
        reraise=True,
    )
    return retrying(lambda: _parsed(endpoint, exchange(endpoint, chat, schema, spent), form))


def _parsed(endpoint: Endpoint, text: str, form: type[Form]) -> Form:
    reply = text.strip()
    fenced = None if reply.startswith("{") else _FENCED.search(reply)
    with suppress(ValidationError):
        return form.model_validate_json(fenced[1] if fenced else reply)
    raise FormError(
        f"The model's reply is not the JSON that was asked for: {endpoint.quoted(text)}. "
        "Choose a model with structured output."
    )


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return getattr(error, "retry_after", None) or _BACK_OFF(state)
