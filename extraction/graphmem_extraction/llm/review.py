"""The last word on what the model had a part in, and what the caller is told of it."""

from collections.abc import Sequence

from graphmem.core.claims import Source, logged
from graphmem.core.protocol import Claim, Extraction, KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem.errors import InvalidInputError
from graphmem_extraction.llm.consultation import Consultation, LLMUsage
from graphmem_extraction.llm.endings import Endings
from graphmem_extraction.llm.errors import LLMError, RefusalError


class Review:
    def __init__(self, consultation: Consultation, vocabulary: Vocabulary, max_endings: int) -> None:
        self._consultation, self._vocabulary, self._max_endings = consultation, vocabulary, max_endings
        self._warnings: dict[str, str] = {}

    def vet(self, message: Message, claims: Sequence[Claim], facts: Sequence[KnownFact]) -> Sequence[Claim]:
        if self._failure(message):
            # It is stored without facts, so later messages must not build on any.
            return []
        if message.id not in self._consultation.sent:
            return claims
        sound = [claim for claim in claims if _can_be_stored(claim, message)]
        self._consultation.count(LLMUsage(discarded=len(claims) - len(sound)))
        endings = Endings(message, facts, self._vocabulary)
        aimed = endings.aimed(sound)
        if (wanted := len(endings.ended(aimed))) <= self._max_endings:
            return aimed
        allowed = endings.at_most(self._max_endings, aimed)
        self._warnings[message.id] = (
            f"The model would have ended {wanted} facts, and max_endings is {self._max_endings}. "
            f"It ended {len(endings.ended(allowed))}."
        )
        return allowed

    def result(self, message: Message, extraction: Extraction) -> Extraction | LLMError:
        if failure := self._failure(message):
            return failure
        refusal = self._consultation.errors.get(message.id)
        warnings = tuple(map(str, filter(None, [refusal, self._warnings.get(message.id)])))
        return extraction.model_copy(update={"warnings": warnings, "refused": refusal is not None})

    def _failure(self, message: Message) -> LLMError | None:
        error = self._consultation.errors.get(message.id)
        return None if isinstance(error, RefusalError) else error


def _can_be_stored(claim: Claim, message: Message) -> bool:
    try:
        logged(claim, Source(message.at))
    except (InvalidInputError, OverflowError):
        return False
    return True
