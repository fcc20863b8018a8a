"""Where the small network is unsure, and a language model is worth its price."""

from collections.abc import Sequence

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.linking.linker import TrainedLinker, links, weighed
from graphmem_extraction.stages import SURE, Candidates, Link, Linker, Reading

# A probability this near to the one at which the network decides could have gone either way.
_MARGIN = 0.15


def is_doubtful(reading: Reading) -> bool:
    triples = (triple for statement in reading.statements for triple in statement.triples)
    return reading.unread or any(abs(each.confidence - SURE) < _MARGIN for each in triples)


class EnglishLinker:
    """The trained linker, kept from the texts that it cannot read."""

    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> Sequence[Link]:
        return [] if reading.unread else TrainedLinker().link(message, reading, candidates, vocabulary)


class FrugalLinker:
    """The trained linker, which hands what it is unsure of to a `second`."""

    def __init__(self, second: Linker) -> None:
        self._second = second

    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> Sequence[Link]:
        pairs = [] if reading.unread else weighed(message, candidates, vocabulary)
        if reading.unread or any(not pair.rival and abs(pair.change - pair.bar) < _MARGIN for pair in pairs):
            return self._second.link(message, reading, candidates, vocabulary)
        return links(message, pairs, vocabulary)
