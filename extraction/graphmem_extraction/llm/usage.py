"""What a model has been sent, and a cap on that."""

import threading
from dataclasses import astuple, dataclass

from graphmem.forks import PerProcess
from graphmem_extraction.llm.errors import CapError

_COUNTING = PerProcess(threading.Lock)


@dataclass(frozen=True, slots=True)
class LLMUsage:
    """`messages` are those that people said, and `sent` those of them that the model saw."""

    messages: int = 0
    sent: int = 0
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # Statements, facts and links that were malformed, or that their message does not bear out.
    discarded: int = 0

    def __add__(self, other: "LLMUsage") -> "LLMUsage":
        return LLMUsage(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class Meter:
    """Threads may share it. What it counts, its `parent` counts too."""

    def __init__(self, parent: "Meter | None" = None, cap: int | None = None) -> None:
        self._parent, self._cap = parent, cap
        self.usage = LLMUsage()

    def count(self, usage: LLMUsage) -> None:
        with _COUNTING.get():
            self.usage += usage
        if self._parent:
            self._parent.count(usage)

    def require_room(self, tokens: int) -> None:
        if self._cap is not None and self.usage.tokens + tokens > self._cap:
            raise CapError(
                f"The next request, of about {tokens:,} tokens, would pass the cap of {self._cap:,}."
            )


def estimate(text: str) -> int:
    """Tokens, without the model's tokenizer."""
    return len(text.encode(errors="replace")) // 4
