"""Any embedder, held to what the store needs of it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem.embedding.models import SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder, reads_whole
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


class CheckedEmbedder:
    """An embedder whose answers are checked and of unit length."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.name = embedder.name
        # Somebody else's embedder may need to stay in its caller's thread.
        self.works_in_any_thread = type(embedder) is SentenceTransformerEmbedder
        self._background: Array | None = None

    def documents(self, texts: Sequence[str]) -> Array:
        return self._checked(lambda: self._embedder.embed_documents(texts), len(texts))

    def query(self, text: str) -> Array:
        vector: Array = self._checked(lambda: [self._embedder.embed_query(text)], 1)[0]
        return vector

    def reads_whole(self, text: str) -> bool:
        return reads_whole(self._embedder, text)

    # Not a cached_property: Python 3.11 guards those with a lock, which a fork could copy while it is held.
    @property
    def background(self) -> Array:
        """The mean of unrelated documents: its product with a vector is that vector's chance similarity."""
        if self._background is None:
            self._background = self.documents(_BACKGROUND).mean(axis=0)
        return self._background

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
