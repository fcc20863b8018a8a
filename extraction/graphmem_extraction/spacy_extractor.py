"""The default extractor: small trained models and spaCy's parse, with no LLM."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from graphmem.assets.conda import SPACY_MODEL, spacy_model
from graphmem.core.protocol import Context, Extraction, Message

if TYPE_CHECKING:
    from graphmem_extraction.stages import Reader

# Raise it when a release reads text otherwise, so that `reread` goes over the episodes again.
_VERSION = 2


class SpacyExtractor:
    """`model` is a spaCy model with word vectors: its name, its folder, or a function that gives either.

    The default is downloaded unless it is installed. The models load on first use, once a process.
    An instance keeps no state, so threads may share it.
    """

    name = f"SpacyExtractor/{_VERSION}"

    def __init__(self, model: str | Callable[[], str | Path] = SPACY_MODEL) -> None:
        self._model = spacy_model if model == SPACY_MODEL else model

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        if not messages:
            return []
        reader = self.reader()
        from graphmem_extraction.linking.linker import TrainedLinker
        from graphmem_extraction.pipeline import extract

        return extract(messages, context, reader, TrainedLinker())

    def reader(self) -> "Reader":
        """Its first stage, for an extractor that does the rest otherwise."""
        if callable(self._model):
            self._model = str(self._model())
        return _reader(self._model)


@cache
def _reader(model: str) -> "Reader":
    # The models take a second to import, which a program that only searches should not pay.
    from graphmem_extraction.english.spacy_model import load
    from graphmem_extraction.reading.reader import TrainedReader

    return TrainedReader(load(model))
