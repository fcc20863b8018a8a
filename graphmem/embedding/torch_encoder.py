"""Any sentence-transformers model, on any device, run by that library and torch."""

import os
import threading
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from graphmem.assets.folders import cache_folder
from graphmem.assets.notices import say

_IMPORTED_BY = os.getpid()


class TorchEncoder:
    def __init__(self, model: str, device: str | None) -> None:
        if os.getpid() != _IMPORTED_BY:
            torch.set_num_threads(1)  # After a fork, OpenMP would wait for the parent's threads.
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
        if not texts:
            return self.encode([""], kind)[:0]
        methods: dict[str, Callable[..., object]] = {
            "query": self._model.encode_query,
            "document": self._model.encode_document,
        }
        with self._lock:
            encode = methods[kind] if kind else self._model.encode
            return np.asarray(encode(texts, normalize_embeddings=True, show_progress_bar=False), np.float32)

    def reads_whole(self, text: str, kind: str | None) -> bool:
        limit = self._model.max_seq_length
        # A model of static word vectors has no limit, and a tokenizer of another kind.
        if limit is None or not callable(self._model.tokenizer):
            return True
        prompted = (self._model.prompts.get(kind or "") or "") + text
        with self._lock:
            return bool(len(self._model.tokenizer(prompted, verbose=False)["input_ids"]) <= limit)
