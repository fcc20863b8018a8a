"""The default extractor: spaCy's parse and general rules, with no LLM."""

from collections.abc import Callable, Sequence
from pathlib import Path

from graphmem.core.protocol import Context, Extraction, Message


class SpacyExtractor:
    """`model` is a spaCy model with word vectors: its name, its folder, or a function that gives either.

    The model loads on first use, once a process. An instance keeps no state, so threads may share it.
    """

    def __init__(self, model: str | Callable[[], str | Path] = "en_core_web_md") -> None:
        self._model = model

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        if not messages:
            return []
        # spaCy takes a second to import, which a program that only searches should not pay.
        from graphmem_extraction.reading.conversation import Conversation
        from graphmem_extraction.syntax.english import load

        if callable(self._model):
            self._model = str(self._model())
        return Conversation(load(self._model), context).read(messages)
