"""The vectors of one write, computed outside its transaction."""

from collections.abc import Iterable, Sequence

from graphmem.embedding.checked import Array, CheckedEmbedder
from graphmem.errors import EmbeddingError
from graphmem.store.pending import Pending


class Vectors:
    """The vectors of one write, kept across its attempts."""

    def __init__(self, encoder: CheckedEmbedder) -> None:
        self._encoder = encoder
        self._known: dict[str, Array] = {}

    def prepare(self, texts: Iterable[str]) -> None:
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
