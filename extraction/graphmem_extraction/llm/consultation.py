"""One batch's dealings with the model: what was asked, what it cost, and which messages failed."""

import threading
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import httpx

from graphmem.core.protocol import Message
from graphmem_extraction.llm.endpoint import Chat, Endpoint, Form, Tokens
from graphmem_extraction.llm.errors import AccessError, FormError, LLMError, RejectionError

_TURNS, _TURN_CHARACTERS = 6, 2000
# After this many failures in a row the endpoint counts as down, and the rest of the batch is not sent.
_FAILURES = 3


@dataclass(frozen=True, slots=True)
class LLMUsage:
    """`messages` are those that people said, and `sent` those of them that the model saw."""

    messages: int = 0
    sent: int = 0
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # Claims and links that were malformed, or that their message does not bear out.
    discarded: int = 0

    def __add__(self, other: "LLMUsage") -> "LLMUsage":
        return LLMUsage(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class Consultation:
    """Threads may share it."""

    def __init__(
        self, endpoint: Endpoint, client: httpx.Client, messages: Sequence[Message], recent: Sequence[Message]
    ) -> None:
        self._endpoint, self._client = endpoint, client
        self._lock = threading.Lock()
        self._in_a_row = 0
        self._outage: LLMError | None = None
        self.usage = LLMUsage()
        # All by the message's id.
        self.earlier = _earlier_turns([*recent, *messages])
        self.sent: set[str] = set()
        self.errors: dict[str, LLMError] = {}

    def ask(self, message: Message, chat: Chat, form: type[Form], schema: Mapping[str, Any]) -> Form | None:
        """None if there is no answer. `errors` then says why."""
        if error := self.errors.get(message.id) or self._outage:
            self.errors[message.id] = error
            return None
        self.count(LLMUsage(sent=message.id not in self.sent))
        self.sent.add(message.id)
        try:
            reply = self._endpoint.ask(self._client, chat, form, schema, self._spent)
        except LLMError as failure:
            self._failed(message, failure)
            return None
        self._in_a_row = 0
        return reply

    def count(self, usage: LLMUsage) -> None:
        with self._lock:
            self.usage += usage

    def _spent(self, tokens: Tokens) -> None:
        read, written = tokens.prompt_tokens or 0, tokens.completion_tokens or 0
        self.count(LLMUsage(requests=1, prompt_tokens=read, completion_tokens=written))

    def _failed(self, message: Message, error: LLMError) -> None:
        with self._lock:
            self.errors[message.id] = error
            self._in_a_row = 0 if error.isolated else self._in_a_row + 1
            if isinstance(error, AccessError) or self._in_a_row >= _FAILURES:
                self._outage = error
            elif isinstance(error, RejectionError | FormError):
                # Until it happens to several, the message is a likelier cause than the settings.
                error.isolated = True


def _earlier_turns(messages: Sequence[Message]) -> dict[str, list[Message]]:
    sessions: defaultdict[str | None, deque[Message]] = defaultdict(lambda: deque(maxlen=_TURNS))
    earlier = {}
    for message in messages:
        earlier[message.id] = list(sessions[message.session])
        sessions[message.session].append(
            message.model_copy(update={"text": message.text[-_TURN_CHARACTERS:]})
        )
    return earlier
