"""Text to vectors. Importing this loads neither numpy nor a model."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from graphmem.errors import EmbeddingError, GraphMemError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "intfloat/e5-small-v2"

# These were trained with a prefix on every text, and their files do not say so.
E5_FAMILY = re.compile(r"(^|[/\\-])e5-(small|base|large)(-v\d+|-unsupervised)?[/\\]?$")
E5_PREFIXES = {"query": "query: ", "document": "passage: "}


class SentenceTransformerEmbedder:
    """A sentence-transformers model, by its name on the Hugging Face hub or its folder. Gives unit vectors.

    The default model runs on ONNX Runtime, which gives the same vectors sooner and without torch.
    Any other, or the default with a `device` such as "cuda", runs on sentence-transformers itself.
    """

    def __init__(self, model: str = DEFAULT_MODEL, *, device: str | None = None) -> None:
        self.name = model
        self._device = device

    def embed_documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if isinstance(texts, str):
            raise EmbeddingError("embed_documents takes a list of texts. Put the one text in a list.")
        return self._encode(texts, "document")

    def embed_query(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self._encode([text], "query")[0]
        return vector

    def _encode(self, texts: Sequence[str], kind: str) -> NDArray[np.float32]:
        encoder = _loaded(self.name, self._device)
        prefix = E5_PREFIXES[kind] if E5_FAMILY.search(self.name) else ""
        # Tokenizers refuse a lone surrogate, which a Python string may hold.
        readable = [prefix + text.encode(errors="replace").decode() for text in texts]
        try:
            return encoder.encode(readable, None if prefix else kind)
        except Exception as error:  # Neither runtime has a base class for its errors.
            raise EmbeddingError(f"{self.name} failed on {len(texts)} text(s): {error}") from error


class _Encoder(Protocol):
    def encode(self, texts: list[str], kind: str | None) -> NDArray[np.float32]:
        """Unit vectors. With a `kind`, the model's own prompt for it, if it has one, comes first."""


class _TorchEncoder:
    def __init__(self, model: str, device: str | None) -> None:
        from sentence_transformers import SentenceTransformer

        from graphmem.assets.folders import cache_folder
        from graphmem.assets.notices import say

        folder = str(cache_folder() / "models")
        try:
            self._model = SentenceTransformer(
                model, device=device, cache_folder=folder, local_files_only=True
            )
        except (OSError, ValueError):
            say(f"downloading {model} into {folder}")
            self._model = SentenceTransformer(model, device=device, cache_folder=folder)
        self._lock = threading.Lock()  # Each call sets the shared tokenizer's options.

    def encode(self, texts: list[str], kind: str | None) -> NDArray[np.float32]:
        import numpy as np

        if not texts:
            return self.encode([""], kind)[:0]
        methods: dict[str, Callable[..., object]] = {
            "query": self._model.encode_query,
            "document": self._model.encode_document,
        }
        with self._lock:
            encode = methods[kind] if kind else self._model.encode
            return np.asarray(encode(texts, normalize_embeddings=True, show_progress_bar=False), np.float32)


_encoders: dict[tuple[str, str | None], _Encoder] = {}
_loading = threading.Lock()


def _loaded(model: str, device: str | None) -> _Encoder:
    if (model, device) not in _encoders:
        with _loading:
            if (model, device) not in _encoders:
                _encoders[model, device] = _load(model, device)
    return _encoders[model, device]


def _load(model: str, device: str | None) -> _Encoder:
    # Both libraries report usage to their makers unless these are set before they are imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        if model == DEFAULT_MODEL and device is None:
            from graphmem.embedding.onnx_encoder import OnnxEncoder

            return OnnxEncoder(model)
        return _TorchEncoder(model, device)
    except GraphMemError:
        raise
    except Exception as error:  # The hub, its HTTP client and the runtimes each have errors of their own.
        raise EmbeddingError(
            f"Could not load the embedding model {model!r}: {error}\n"
            "Check its name. Its first use needs huggingface.co, unless the name is a folder that holds it."
        ) from error
