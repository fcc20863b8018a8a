"""An optional second opinion on a search's best hits, from a model that reads the query with each text."""

import threading
from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from graphmem.assets.folders import cache_folder
from graphmem.core.results import Hit
from graphmem.errors import EmbeddingError, GraphMemError
from graphmem.store.passages import passages

# How many of the best hits a reranker reads, unless more are asked for.
RERANKED = 30


@runtime_checkable
class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        """One number for each text, on any scale, higher for a better answer."""
        ...


class CrossEncoderReranker:
    """A sentence-transformers cross-encoder, by its name on the Hugging Face hub or its folder."""

    def __init__(
        self, model: str = "cross-encoder/ms-marco-MiniLM-L6-v2", *, device: str | None = None
    ) -> None:
        self.name, self._device = model, device
        self._model: Any = None
        # Each call sets the shared tokenizer's options.
        self._lock = threading.Lock()

    def score(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        with self._lock:
            self._model = self._model or self._load()
            pairs = [(query, text) for text in texts]
            return [float(each) for each in self._model.predict(pairs, batch_size=8, show_progress_bar=False)]

    def _load(self) -> Any:
        try:
            from sentence_transformers import CrossEncoder
        except ImportError:
            raise EmbeddingError(
                "CrossEncoderReranker needs torch: pip install sentence-transformers"
            ) from None
        return CrossEncoder(self.name, device=self._device, cache_folder=str(cache_folder() / "models"))


def merits(reranker: Reranker, query: str, hits: Sequence[Hit]) -> list[float]:
    """From 0 for the hit that the reranker likes least to 1 for its favourite."""
    if not hits:
        return []
    texts = [passages(hit.episode.speaker, hit.excerpt)[0] if hit.episode else hit.text for hit in hits]
    try:
        scores = np.asarray(reranker.score(query, texts), dtype=float)
    except GraphMemError:
        raise
    except Exception as error:  # A reranker is the user's code.
        raise EmbeddingError(f"The reranker failed: {error!r}") from error
    if scores.shape != (len(hits),) or not np.isfinite(scores).all():
        raise EmbeddingError(f"The reranker must give one finite number for each of {len(hits)} texts.")
    return [float(each) for each in (scores - scores.min()) / (np.ptp(scores) or 1.0)]
