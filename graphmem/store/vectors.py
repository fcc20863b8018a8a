"""Embeddings on their way to the store: checked, and computed outside every transaction."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem.embedding import Embedder
from graphmem.errors import EmbeddingError, GraphMemError

Array = NDArray[np.float32]

# Sentences about nothing in particular. How similar a text is to them is how similar unrelated texts are
# under this model: 0.7 for e5, 0 for others.
_BACKGROUND = (
    "The meeting was moved to the afternoon.",
    "A small stream runs behind the old mill.",
    "He forgot where he had put the receipt.",
    "Copper conducts heat better than iron.",
    "Thanks, that sounds good to me!",
    "The second chapter is longer than the first.",
    "She painted the fence last spring.",
    "Prices rose slightly over the quarter.",
    "We should check the settings again.",
    "The orchestra tuned up before the interval.",
    "I wonder whether it will be ready soon.",
    "Owls hunt mostly at night.",
)


class Pending(Exception):
    """A transaction needs a model's answer. It is rolled back, `work` is done, and it runs again."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.work = work


class Encoder:
    """An embedder whose answers are checked and of unit length."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.name = embedder.name

    def documents(self, texts: Sequence[str]) -> Array:
        return self._checked(lambda: self._embedder.embed_documents(texts), len(texts))

    def query(self, text: str) -> Array:
        vector: Array = self._checked(lambda: [self._embedder.embed_query(text)], 1)[0]
        return vector

    @cached_property
    def background(self) -> Array:
        """The mean of unrelated documents: its product with a vector is that vector's chance similarity."""
        mean: Array = self.documents(_BACKGROUND).mean(axis=0)
        return mean

    def _checked(self, embed: Callable[[], Any], rows: int) -> Array:
        try:
            matrix = np.asarray(embed(), dtype=np.float32)
        except GraphMemError:
            raise
        except Exception as error:
            raise EmbeddingError(
                f"The embedder {self.name} failed, so nothing was written: {error!r}"
            ) from error
        if matrix.ndim != 2 or len(matrix) != rows:
            raise EmbeddingError(f"The embedder {self.name} gave shape {matrix.shape} for {rows} texts.")
        lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
        if not (np.isfinite(lengths) & (lengths > 0)).all():
            raise EmbeddingError(f"The embedder {self.name} gave a vector that is zero or not finite.")
        unit: Array = matrix / lengths
        return unit


class Vectors:
    """The vectors of one write, kept across its attempts."""

    def __init__(self, encoder: Encoder) -> None:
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


def require_model(recorded: str | None, moving_to: str | None, name: str) -> None:
    """Vectors of two models cannot be compared, even at one size."""
    if moving_to:
        raise EmbeddingError(
            f"This database is being moved to the embedding model {moving_to}. "
            f"Wait for that to end, or resume it with `graphmem reembed --model {moving_to}`."
        )
    if recorded not in (None, name):
        raise EmbeddingError(
            f"This database was written with the embedding model {recorded}, not {name}. Open it with "
            "that model (embedder= or GRAPHMEM_EMBEDDING_MODEL), or move it with "
            f"`graphmem reembed --model {name}`."
        )
