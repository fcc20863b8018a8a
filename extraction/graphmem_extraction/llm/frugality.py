"""Where the small network is unsure, and a language model is worth its price."""

from collections.abc import Sequence

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.linking.linker import TrainedLinker
from graphmem_extraction.stages import SURE, Candidates, Link, Reading

# A probability this near to the one at which the network decides could have gone either way.
_MARGIN = 0.15
# From this probability of bearing on something earlier, a statement is worth linking by a model.
_CHANGES = 0.3


def is_doubtful(reading: Reading) -> bool:
    triples = (triple for statement in reading.statements for triple in statement.triples)
    return reading.unread or any(abs(each.confidence - SURE) < _MARGIN for each in triples)


def needs_linking(reading: Reading) -> bool:
    over = (triple.over for statement in reading.statements for triple in statement.triples)
    return reading.unread or reading.changes >= _CHANGES or any(over)


class EnglishLinker:
    """The trained linker, kept from the texts that it cannot read."""

    def link(
        self, message: Message, reading: Reading, candidates: Candidates, vocabulary: Vocabulary
    ) -> Sequence[Link]:
        return [] if reading.unread else TrainedLinker().link(message, reading, candidates, vocabulary)
