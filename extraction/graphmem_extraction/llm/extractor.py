"""An extractor that asks a language model behind an OpenAI-compatible endpoint."""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import httpx
from pydantic import SecretStr, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from graphmem.core.identity import name_key
from graphmem.core.protocol import MACHINE_ROLES, Context, Extraction, KnownFact, Message
from graphmem_extraction.llm.reply import Reply, extraction

_RECENT, _RECENT_CHARACTERS, _FACTS = 6, 2000, 80
_LONGEST_WAIT = 30.0
_BACK_OFF = wait_random_exponential(multiplier=0.5, max=_LONGEST_WAIT)
_ADVICE = {
    401: "Check api_key.",
    403: "Check api_key.",
    404: "Check the model's name, and that base_url ends where /chat/completions begins.",
}


class LLMError(Exception):
    """The endpoint gave no usable reply. `retry_after` is None if asking again will not help."""

    def __init__(self, message: str, retry_after: float | None = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class LLMExtractor:
    """Sends each message, with its recent turns and related facts, to `base_url`.

    `timeout` is in seconds. Time-outs, rate limits, server errors and malformed replies are tried `attempts`
    times in all. No key is read from the environment, so none is sent to a server that it was not meant for.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str,
        api_key: str | None = None,
        timeout: float = 60.0,
        attempts: int = 3,
    ) -> None:
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise ValueError("base_url must be an http or https address, such as http://localhost:11434/v1.")
        if not timeout > 0 or attempts < 1:
            raise ValueError("timeout must be above 0, and attempts at least 1.")
        key = (api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError("api_key has a character that an HTTP header cannot carry. Copy it again.")
        self._model, self._timeout, self._attempts = model, timeout, attempts
        self._url = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")
        # A password or a key may stand in the address too.
        self._where = f"{url.scheme}://{url.netloc.decode()}{url.path}"
        self._key = SecretStr(key)

    def __repr__(self) -> str:
        return f"LLMExtractor({self._model!r}, base_url={self._where!r})"

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        recent, facts, found = list(context.recent), list(context.facts), []
        key = self._key.get_secret_value()
        with httpx.Client(
            timeout=self._timeout, headers={"Authorization": f"Bearer {key}"} if key else {}
        ) as client:
            for message in messages:
                read = Extraction()
                if message.role not in MACHINE_ROLES and message.text.strip():
                    turns = [each for each in recent if each.session == message.session][-_RECENT:]
                    related = _related(facts, [*turns, message])
                    reply = self._ask(client, _question(message, turns, related, context))
                    read = extraction(reply, message, turns, related)
                found.append(read)
                recent.append(message)
                facts += _stated(read, message)
        return found

    def _ask(self, client: httpx.Client, question: str) -> Reply:
        schema = {"name": "claims", "strict": True, "schema": Reply.model_json_schema()}
        body = {
            "model": self._model,
            "messages": [
                {
                    "role": "system",
                    "content": (files(__package__) / "prompt.txt").read_text("utf-8"),
                },
                {"role": "user", "content": question},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, LLMError) and error.retry_after is not None
            ),
            stop=stop_after_attempt(self._attempts),
            wait=_wait,
            reraise=True,
        )
        return retrying(self._post, client, body)

    def _post(self, client: httpx.Client, body: dict[str, Any]) -> Reply:
        # Bodies and causes are left out: servers echo the key, and httpx's errors hold the request.
        try:
            response = client.post(self._url, json=body)
        except httpx.TimeoutException:
            raise LLMError(
                f"{self._where} did not answer within {self._timeout:g} s. Raise timeout."
            ) from None
        except httpx.HTTPError as error:
            raise LLMError(f"{self._where} could not be reached ({type(error).__name__}).") from None
        if not response.is_success:
            advice = _ADVICE.get(response.status_code, "See the server's log.")
            raise LLMError(
                f"{self._where} answered HTTP {response.status_code}. {advice}", _retry_after(response)
            )
        try:
            content = response.json()["choices"][0]["message"]["content"].strip()
            return Reply.model_validate_json(content.removeprefix("```json").strip("`"))
        except ValidationError as error:
            problem = error.errors(include_input=False)[0]["msg"]
        except (ValueError, LookupError, TypeError, AttributeError):
            problem = "it is no chat completion"
        raise LLMError(
            f"The reply of {self._model} cannot be used: {problem}. Choose a model with structured output."
        )


def _retry_after(response: httpx.Response) -> float | None:
    if response.status_code not in (408, 409, 429) and not response.is_server_error:
        return None
    seconds = response.headers.get("Retry-After", "")
    return min(float(seconds), _LONGEST_WAIT) if seconds.isdecimal() else 0.0


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return max(_BACK_OFF(state), getattr(error, "retry_after", None) or 0.0)


def _related(facts: Sequence[KnownFact], messages: Sequence[Message]) -> list[KnownFact]:
    """The latest facts, with those on names in the messages first to be kept."""
    said = name_key(" ".join(message.text[-_RECENT_CHARACTERS:] for message in messages))
    current = [fact for fact in facts[-20 * _FACTS :] if fact.current]
    return sorted(current, key=lambda fact: name_key(fact.subject) in said or name_key(fact.object) in said)[
        -_FACTS:
    ]


def _question(
    message: Message, turns: Sequence[Message], facts: Sequence[KnownFact], context: Context
) -> str:
    vocabulary = context.vocabulary
    return json.dumps(
        {
            "predicates_with_one_value": [
                name for name in vocabulary.predicates if vocabulary.rule(name).one
            ],
            "predicates_with_many": [name for name in vocabulary.predicates if not vocabulary.rule(name).one],
            "known_facts": [[fact.subject, fact.predicate, fact.object, fact.scope] for fact in facts],
            "earlier": [{"speaker": each.speaker, "text": each.text[-_RECENT_CHARACTERS:]} for each in turns],
            "message": {"speaker": message.speaker, "at": message.at.isoformat(), "text": message.text},
        },
        ensure_ascii=False,
    )


def _stated(read: Extraction, message: Message) -> list[KnownFact]:
    return [
        KnownFact(claim.subject, claim.predicate, claim.object, claim.scope, not claim.past, (message.id,))
        for claim in read.claims
        if claim.kind == "assert" and claim.predicate and claim.object
    ]
