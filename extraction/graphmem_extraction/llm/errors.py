"""How asking a language model can fail."""

from graphmem.core.metering import CapReachedError
from graphmem.core.protocol import ReadingError


class LLMError(ReadingError):
    """The endpoint gave no usable reply. `retry_after` is None if asking again will not help."""

    def __init__(self, message: str, retry_after: float | None = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class LastingError(LLMError):
    """The same request would fail again."""

    def __init__(self, message: str, retry_after: None = None) -> None:
        super().__init__(message, retry_after)


class RejectionError(LastingError):
    """The server takes the request for a bad one, because of its message or of a setting."""


class FormError(LLMError):
    """The reply is not what was asked for. Some models refuse like this, and some can do no better."""


class AccessError(LastingError):
    """Every request would fail: the key, the address or the quota is at fault."""


class CapError(AccessError, CapReachedError):
    """The request was not sent, since it would pass the caller's cap on tokens."""


class TooLongError(LastingError):
    """The message, or the reply to it, does not fit."""

    isolated = True


class RefusalError(LastingError):
    """The model or a content filter will not have the message. That is an answer, and final."""

    isolated = True
