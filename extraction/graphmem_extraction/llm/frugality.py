"""Where the small models are unsure, and a language model is worth its price."""

from collections.abc import Sequence

from graphmem.core.protocol import KnownFact, Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.keeping.keeper import USEFUL, bar
from graphmem_extraction.linking.linker import CHANGES, TrainedLinker, comparisons, verdicts
from graphmem_extraction.linking.recollection import may_change
from graphmem_extraction.networks.outputs import VERDICTS
from graphmem_extraction.stages import Link, Linker, Reading

# A probability this near to the one at which a small model decides could have gone either way.
_MARGIN = 0.15
_CHANGING = [VERDICTS.index(name) for name in ("replaces", "ends", "corrects")]


def is_doubtful(reading: Reading) -> bool:
    return reading.unread or any(
        each.worth >= USEFUL and abs(each.confidence - bar(each)) < _MARGIN for each in reading.statements
    )


class EnglishLinker:
    """The trained linker, kept from the texts that it cannot read."""

    def link(
        self, message: Message, reading: Reading, candidates: Sequence[KnownFact], vocabulary: Vocabulary
    ) -> Sequence[Link]:
        return [] if reading.unread else TrainedLinker().link(message, reading, candidates, vocabulary)


class FrugalLinker:
    """The trained linker, which hands what it is unsure of to a `second`."""

    def __init__(self, second: Linker) -> None:
        self._second = second

    def link(
        self, message: Message, reading: Reading, candidates: Sequence[KnownFact], vocabulary: Vocabulary
    ) -> Sequence[Link]:
        asked = message, reading, candidates, vocabulary
        chances = (verdicts(figures)[_CHANGING].sum() for _, figures in comparisons(*asked))
        unsure = reading.unread or (
            may_change(reading) and any(abs(chance - CHANGES) < _MARGIN for chance in chances)
        )
        return (self._second if unsure else TrainedLinker()).link(*asked)
