"""Letting threads that embed at the same moment share one call of the model."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphmem.embedding.protocol import Embedder, reads_whole

Matrix = NDArray[np.float32]
# A call with more text than this is a batch already, and would keep the short ones waiting.
_SHARED_CHARACTERS = 1000
_CALLS_PER_BATCH = 32


class BatchingEmbedder:
    """An embedder for many threads. Calls that arrive while the model is busy go into its next batch.

    A lone call waits for nothing. Queries are batched if the embedder has `embed_queries(texts)`.
    """

    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self._documents = _Batches(embedder.embed_documents)
        embed_queries = getattr(embedder, "embed_queries", None)
        self._queries = _Batches(embed_queries) if embed_queries else None

    def embed_documents(self, texts: Sequence[str]) -> Matrix:
        return self._documents.embed(texts)

    def reads_whole(self, text: str) -> bool:
        return reads_whole(self._embedder, text)

    def embed_query(self, text: str) -> Matrix:
        vector: Matrix = self._queries.embed([text])[0] if self._queries else self._embedder.embed_query(text)
        return vector


@dataclass(eq=False, slots=True)
class _Waiter:
    texts: Sequence[str]
    served: bool = False
    vectors: Matrix | None = None


class _Batches:
    """There is no thread of its own: whoever finds the model free runs it for all who are waiting."""

    def __init__(self, model: Callable[[Sequence[str]], Matrix]) -> None:
        self._model = model
        self._waiting: list[_Waiter] = []
        self._busy = False
        self._changed = threading.Condition()

    def embed(self, texts: Sequence[str]) -> Matrix:
        if isinstance(texts, str) or not 0 < sum(map(len, texts)) <= _SHARED_CHARACTERS:
            return self._model(texts)
        waiter = _Waiter(texts)
        with self._changed:
            self._waiting.append(waiter)
        while batch := self._next_batch(waiter):
            try:
                self._fill(batch)
            finally:
                self._hand_out(batch)
        # After a batch that failed each tries alone, so that only the one at fault gets an error.
        return self._model(texts) if waiter.vectors is None else waiter.vectors

    def _next_batch(self, waiter: _Waiter) -> list[_Waiter]:
        """Wait until another thread has served this one, or until the model is free."""
        with self._changed:
            self._changed.wait_for(lambda: waiter.served or not self._busy)
            if waiter.served:
                return []
            batch, self._waiting = self._waiting[:_CALLS_PER_BATCH], self._waiting[_CALLS_PER_BATCH:]
            self._busy = True
            return batch

    def _fill(self, batch: Sequence[_Waiter]) -> None:
        texts = list(dict.fromkeys(text for waiter in batch for text in waiter.texts))
        with suppress(Exception):  # An embedder is the user's code. `embed` meets the error again.
            vectors = dict(zip(texts, self._model(texts), strict=True))
            for waiter in batch:
                waiter.vectors = np.array([vectors[text] for text in waiter.texts], np.float32)

    def _hand_out(self, batch: Sequence[_Waiter]) -> None:
        with self._changed:
            for waiter in batch:
                waiter.served = True
            self._busy = False
            self._changed.notify_all()
