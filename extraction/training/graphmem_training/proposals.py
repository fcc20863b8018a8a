"""What the reader proposes for labelled or unlabelled turns, as the pipeline would read them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from graphmem.core.protocol import Message
from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.spacy_extractor import SpacyExtractor
from graphmem_extraction.stages import Reading
from graphmem_training.notation import Turn

NOW = datetime(2025, 6, 1, tzinfo=UTC)
VOCABULARY = Vocabulary()
_AT_ONCE = 200


def message_of(turn: Turn, id: str) -> Message:
    return Message(id=id, text=turn.text, at=NOW, speaker=turn.speaker, session=id)


def readings(turns: Sequence[Turn]) -> list[Reading]:
    """Each turn is read alone, after the turn before it."""
    reader, found = SpacyExtractor().reader(), []
    for start in range(0, len(turns), _AT_ONCE):
        part = list(enumerate(turns[start : start + _AT_ONCE]))
        recent = [
            Message(
                id=f"before-{n}", text=turn.before, at=NOW, speaker="other", role="assistant", session=str(n)
            )
            for n, turn in part
            if turn.before
        ]
        found += reader.read([message_of(turn, str(n)) for n, turn in part], recent, VOCABULARY)
    return found
