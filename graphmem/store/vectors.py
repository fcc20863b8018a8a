"""The vectors of one write, computed outside its transaction."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress

from graphmem.embedding.checked import Array, CheckedEmbedder
from graphmem.errors import EmbeddingError, GraphMemError
from graphmem.store.pending import Pending

# Fewer texts are not worth a thread.
_WORTH_A_THREAD = 32


class Vectors:
    """The vectors of one write, kept across its attempts."""

    def __init__(self, encoder: CheckedEmbedder) -> None:
        self._encoder = encoder
        self._known: dict[str, Array] = {}
        self._started: threading.Thread | None = None

    def start(self, texts: Iterable[str]) -> None:
        """Begin on these in another thread, if the embedder allows it. `prepare` waits for that."""

        def embed() -> None:
            with suppress(GraphMemError):  # `prepare` meets it again, and reports it.
                self._embed(missing)

        if self._encoder.works_in_any_thread and len(missing := self._missing(texts)) >= _WORTH_A_THREAD:
            # This loads the model here, since imports that run side by side can catch each other half done.
            self._encoder.reads_whole("")
            self._started = threading.Thread(target=embed, name="graphmem-embed")
            self._started.start()

    def prepare(self, texts: Iterable[str]) -> None:
        if self._started:
            self._started.join()
        self._embed(texts)

    def _embed(self, texts: Iterable[str]) -> None:
        if missing := self._missing(texts):
            self._known.update(zip(missing, self._encoder.documents(missing), strict=True))

    def prepare_each(self, items: Sequence[tuple[str, Sequence[str]]]) -> None:
        """Prepare the texts of labelled items at once. If that fails, the error names the item."""
        try:
            self.prepare(text for _, texts in items for text in texts)
        except EmbeddingError as failure:
            for label, texts in items if len(items) > 1 else ():
                try:
                    self.prepare(texts)
                except EmbeddingError as error:
                    raise EmbeddingError(f"In {label}: {error}") from error.__cause__
            label = items[0][0] and f"In the batch from {items[0][0]}: "
            raise EmbeddingError(f"{label}{failure}") from failure.__cause__

    def require(self, texts: Sequence[str]) -> list[Array]:
        """Inside a transaction: the prepared vectors, or a request to prepare them and start again."""
        if missing := self._missing(texts):
            raise Pending(lambda: self.prepare(missing))
        return [self._known[text] for text in texts]

    def _missing(self, texts: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text not in self._known]
