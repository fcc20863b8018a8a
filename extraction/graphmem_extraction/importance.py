"""How much a message matters, from how much it states."""

from collections.abc import Sequence

from graphmem_extraction.protocol import Claim
from graphmem_extraction.syntax.tokens import Word


def importance(sentences: Sequence[Sequence[Word]], claims: Sequence[Claim]) -> float:
    stating = [
        s for s in sentences if s[-1].norm != "?" and any(word.among("grammar.first_person") for word in s)
    ]
    content = sum(word.nominal or word.role == "time" for sentence in stating for word in sentence)
    amount = content + 2 * len(claims)
    return max([amount / (amount + 4), *(claim.importance or 0 for claim in claims)])
