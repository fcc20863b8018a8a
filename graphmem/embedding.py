"""Text to vectors."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from graphmem.local.folders import cache_folder

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "intfloat/e5-small-v2"


@runtime_checkable
class Embedder(Protocol):
    """What `Memory(embedder=...)` takes. The database records `name`, and refuses another."""

    name: str

    def embed_documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each text."""

    def embed_query(self, text: str) -> NDArray[np.float32]:
        """One vector, to be compared with those rows by cosine."""


_models: dict[str, Any] = {}
_lock = threading.Lock()


class SentenceTransformerEmbedder:
    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.name = model

    def embed_documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._encode(["passage: " + text for text in texts])

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._encode(["query: " + text])[0]

    def _encode(self, texts: list[str]) -> Any:
        from sentence_transformers import SentenceTransformer

        with _lock:
            if self.name not in _models:
                _models[self.name] = SentenceTransformer(
                    self.name, cache_folder=str(cache_folder() / "models")
                )
            return _models[self.name].encode(texts, normalize_embeddings=True, show_progress_bar=False)
