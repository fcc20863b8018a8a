"""Text to vectors. Importing this loads neither numpy nor a model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from graphmem.assets.telemetry import turn_off_telemetry
from graphmem.errors import EmbeddingError, GraphMemError
from graphmem.forks import PerProcess

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "intfloat/e5-small-v2"

# These were trained with a prefix on every text, and their files do not say so.
E5_FAMILY = re.compile(r"(^|[/\\-])e5-(small|base|large)(-v\d+|-unsupervised)?[/\\]?$")
E5_PREFIXES = {"query": "query: ", "document": "passage: "}


class SentenceTransformerEmbedder:
    """A sentence-transformers model, by its name on the Hugging Face hub or its folder. Gives unit vectors.

    On the CPU, a BERT such as the default, MiniLM or BGE runs on ONNX Runtime, which gives the same vectors
    sooner. Any other model, or a `device` such as "cuda", needs the extra `torch`.
    The default model multiplies in 8 bits there, unless `full_precision`. Both kinds of vector mix.
    """

    def __init__(
        self, model: str = DEFAULT_MODEL, *, device: str | None = None, full_precision: bool = False
    ) -> None:
        self.name = model
        self._device = device
        self._full_precision = full_precision

    def embed_documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if isinstance(texts, str):
            raise EmbeddingError("embed_documents takes a list of texts. Put the one text in a list.")
        return self._encode(texts, "document")

    def embed_query(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self._encode([text], "query")[0]
        return vector

    def reads_whole(self, text: str) -> bool:
        """Whether `embed_documents` reads all of this text, and does not cut it at the model's limit."""
        if type(self).embed_documents is not SentenceTransformerEmbedder.embed_documents:
            return True  # A subclass that embeds in its own way may have no such model to ask.
        (readable,), prompt = self._prepared([text], "document")
        return self._encoder().reads_whole(readable, prompt)

    def embed_queries(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if type(self).embed_query is SentenceTransformerEmbedder.embed_query:
            return self._encode(texts, "query")
        import numpy as np

        return np.array([self.embed_query(text) for text in texts])  # A subclass's own way.

    def _encode(self, texts: Sequence[str], kind: str) -> NDArray[np.float32]:
        encoder = self._encoder()
        readable, prompt = self._prepared(texts, kind)
        try:
            return encoder.encode(readable, prompt)
        except Exception as error:  # Neither runtime has a base class for its errors.
            raise EmbeddingError(f"{self.name} failed on {len(texts)} text(s): {error}") from error

    def _encoder(self) -> _Encoder:
        # What rounding costs has been measured for the default model alone.
        key = self.name, self._device, self.name == DEFAULT_MODEL and not self._full_precision
        if key not in _encoders:
            _encoders.setdefault(key, PerProcess(partial(_load, *key)))
        return _encoders[key].get()

    def _prepared(self, texts: Sequence[str], kind: str) -> tuple[list[str], str | None]:
        """The texts as the model is given them, and which of its own prompts it should add."""
        prefix = E5_PREFIXES[kind] if E5_FAMILY.search(self.name) else ""
        # Tokenizers refuse a lone surrogate, which a Python string may hold.
        return [prefix + text.encode(errors="replace").decode() for text in texts], None if prefix else kind


class _Encoder(Protocol):
    def encode(self, texts: list[str], kind: str | None) -> NDArray[np.float32]:
        """Unit vectors. With a `kind`, the model's own prompt for it, if it has one, comes first."""

    def reads_whole(self, text: str, kind: str | None) -> bool: ...


# A runtime's threads do not survive a fork, so a child loads the model again.
_encoders: dict[tuple[str, str | None, bool], PerProcess[_Encoder]] = {}


def _load(model: str, device: str | None, rounded: bool) -> _Encoder:
    turn_off_telemetry()
    try:
        if device in (None, "cpu"):
            return _on_cpu(model, device, rounded)
        return _on_torch(model, device, f"to run on {device!r}")
    except GraphMemError:
        raise
    except Exception as error:  # The hub, its HTTP client and the runtimes each have errors of their own.
        raise EmbeddingError(
            f"Could not load the embedding model {model!r}: {error}\n"
            "Check its name. Its first use needs huggingface.co, unless the name is a folder that holds it."
        ) from error


def _on_cpu(model: str, device: str | None, rounded: bool) -> _Encoder:
    from graphmem.embedding.bert_model import NeedsTorchError, describe
    from graphmem.embedding.onnx_encoder import OnnxEncoder

    try:
        return OnnxEncoder(describe(model), rounded=rounded)
    except NeedsTorchError as reason:
        return _on_torch(model, device, f"because {reason}")
    except Exception:
        # sentence-transformers reads layouts, names and number formats that are not described here.
        if model == DEFAULT_MODEL or not _has_torch():
            raise
        return _on_torch(model, device, "")


def _on_torch(model: str, device: str | None, why: str) -> _Encoder:
    if not _has_torch():
        raise EmbeddingError(
            f"The embedding model {model!r} needs torch {why}. Run `pip install 'graphmem[torch]'`."
        )
    from graphmem.embedding.torch_encoder import TorchEncoder

    return TorchEncoder(model, device)


def _has_torch() -> bool:
    return find_spec("sentence_transformers") is not None
