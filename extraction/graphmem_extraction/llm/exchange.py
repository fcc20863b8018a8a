"""One request through pydantic-ai, and what each kind of answer means."""

import json
import re
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from anyio.from_thread import start_blocking_portal
from pydantic_ai import exceptions as raised
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest, ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from graphmem_extraction.llm.endpoint import Chat, Endpoint
from graphmem_extraction.llm.errors import AccessError, LLMError, RefusalError, RejectionError, TooLongError
from graphmem_extraction.llm.providers import open_model
from graphmem_extraction.llm.usage import LLMUsage, estimate

_LONGEST_WAIT = 60.0
_ADVICE = {
    401: "Check api_key.",
    403: "Check api_key.",
    404: "Check the model's name, and that base_url ends where /chat/completions begins.",
}
# Servers that copy OpenAI's API agree on no code for these three, but name them alike in an error's text.
_FILTERED = re.compile(r"content[_ ](?:filter|policy|management)|invalid_prompt|moderation", re.I)
_NO_QUOTA = re.compile(r"insufficient[_ ](?:quota|credit|balance)|billing_hard_limit|credit balance", re.I)
_OVERLONG = re.compile(r"context[_ ](?:length|size|window)|prompt is too long", re.I)
# Ollama cuts a prompt to its context without a word, and then reports a count at one of these sizes.
_CONTEXTS, _NEAR = (2048, 4096, 8192), 8


def exchange(
    endpoint: Endpoint, chat: Chat, schema: dict[str, Any], spent: Callable[[LLMUsage], None]
) -> str:
    """The reply's text. The request has a thread of its own, since the caller's may be running a loop."""
    spent(LLMUsage(requests=1))
    try:
        with start_blocking_portal() as portal:
            response = portal.call(_request, endpoint, chat, schema)
    except ImportError as error:
        raise AccessError(f"{error.name or 'A package'} is missing: pip install 'graphmem[llm]'") from None
    except (raised.AgentRunError, raised.UserError) as error:
        raise _failure(endpoint, error) from None
    except Exception as error:  # An SDK's own errors have no common base, and may quote the key.
        raise LLMError(f"Asking {endpoint.where} failed: {endpoint.quoted(repr(error))}") from None
    usage = response.usage
    spent(LLMUsage(prompt_tokens=usage.input_tokens, completion_tokens=usage.output_tokens))
    size = sum(estimate(turn["content"]) for turn in chat)
    if size > usage.input_tokens + _NEAR and any(
        abs(usage.input_tokens - each) <= _NEAR for each in _CONTEXTS
    ):
        raise TooLongError(
            f"{endpoint.where} read only {usage.input_tokens:,} of about {size:,} tokens. Raise its context "
            "size (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower stretch."
        )
    return _text(endpoint, response)


async def _request(endpoint: Endpoint, chat: Chat, schema: dict[str, Any]) -> ModelResponse:
    system, question = (turn["content"] for turn in chat)
    async with AsyncExitStack() as closing:
        model = await closing.enter_async_context(open_model(endpoint, closing))
        native = model.profile.get("supports_json_schema_output", False)
        parameters = ModelRequestParameters(
            output_mode="native" if native else "prompted",
            output_object=OutputObjectDefinition(schema, name="reply", strict=True),
        )
        request = ModelRequest.user_text_prompt(question, instructions=system)
        return await model_request(
            model, [request], model_settings=_settings(endpoint), model_request_parameters=parameters
        )


def _settings(endpoint: Endpoint) -> ModelSettings:
    settings = ModelSettings() if endpoint.provider == "bedrock" else ModelSettings(timeout=endpoint.timeout)
    if endpoint.temperature is not None and "temperature" not in endpoint.extra_body:
        settings["temperature"] = endpoint.temperature
    if endpoint.max_tokens and "max_tokens" not in endpoint.extra_body:
        settings["max_tokens"] = endpoint.max_tokens
    if extra := {name: value for name, value in endpoint.extra_body.items() if value is not None}:
        settings["extra_body"] = extra
    if endpoint.provider == "openai" and not endpoint.key:
        from openai import Omit

        settings["extra_headers"] = {"Authorization": Omit()}  # type: ignore[dict-item]
    return settings


def _text(endpoint: Endpoint, response: ModelResponse) -> str:
    text, details = response.text or "", response.provider_details or {}
    if refusal := details.get("refusal"):
        raise RefusalError(f"The model refused the message: {endpoint.quoted(str(refusal))}")
    if response.finish_reason == "content_filter":
        reason = details.get("block_reason") or details.get("finish_reason") or "content_filter"
        raise RefusalError(f"The content filter of {endpoint.where} withheld the reply ({reason}).")
    if response.finish_reason == "length":
        limit = "Raise max_tokens" if endpoint.max_tokens else "Lower stretch, or raise the server's limit"
        raise TooLongError(f"The model's reply was cut off. {limit}. It ended: {endpoint.quoted(text[-80:])}")
    return text


def _failure(endpoint: Endpoint, error: Exception) -> LLMError:
    where = endpoint.where
    if isinstance(error, raised.ModelTimeoutError | raised.ModelRequestTimeout):
        return LLMError(f"{where} did not answer within {endpoint.timeout:g} s. Raise timeout.")
    if isinstance(error, raised.ModelConnectionError):
        return LLMError(f"{where} could not be reached.")
    body, status = getattr(error, "body", None), getattr(error, "status_code", None)
    if isinstance(body, dict) and "choices" in body:
        # The names of a completion's own fields, such as "moderation", say nothing of what went wrong.
        body = body.get("error") or "This is no chat completion. Check base_url."
    elif isinstance(body, dict):
        body = body.get("error") or body
    whole = json.dumps(body, ensure_ascii=False, default=str) if body else str(error)
    said = body.get("message") if isinstance(body, dict) else None
    words = f"It said: {endpoint.quoted(said if isinstance(said, str) else whole)}"
    if isinstance(error, raised.UserError):
        return AccessError(f"No request could be made for {where}. {words}")
    lead = f"{where} answered {f'HTTP {status}' if status else 'with an error in place of a reply'}."
    of_request = status in (None, 400, 403, 413, 422)
    if isinstance(error, raised.ModelQuotaExceededError) or status == 402 or _NO_QUOTA.search(whole):
        return AccessError(f"{lead} The quota is used up: add credit, or raise the limit. {words}")
    if isinstance(error, raised.ContentFilterError) or (of_request and _FILTERED.search(whole)):
        return RefusalError(f"{lead} Its content filter blocked the message. {words}")
    overlong = status == 413 or (of_request and _OVERLONG.search(whole))
    if overlong or isinstance(error, raised.ModelContextWindowExceededError):
        return TooLongError(f"{lead} The message is too long for the model: send it in parts. {words}")
    if status in _ADVICE or isinstance(error, raised.ModelAuthenticationError):
        return AccessError(f"{lead} {_ADVICE.get(status or 401, _ADVICE[401])} {words}")
    if status and status < 500 and status not in (408, 409, 429):
        advice = "It rejects the request: check base_url, temperature, max_tokens and extra_body."
        return RejectionError(f"{lead} {advice} {words}")
    if (seconds := getattr(error, "retry_after", None) or 0.0) > _LONGEST_WAIT:
        return AccessError(f"{lead} Try again in {seconds:.0f} s. {words}")
    return LLMError(f"{lead} {words}", seconds)
