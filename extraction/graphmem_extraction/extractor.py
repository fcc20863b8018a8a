"""The default extractor: one small trained network, with no LLM."""

from collections.abc import Sequence

from graphmem.core.protocol import Context, Extraction, Message


class SpacyExtractor:
    """The network loads on first use, once a process. An instance keeps no state, so threads may share it."""

    # Raise the number when a release reads text otherwise, so that `reread` goes over the episodes again.
    name = "SpacyExtractor/4"

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        # A program that only searches should not pay for these imports.
        from graphmem_extraction.linking.linker import TrainedLinker
        from graphmem_extraction.pipeline import extract
        from graphmem_extraction.reader import TrainedReader

        return extract(messages, context, TrainedReader(), TrainedLinker())
