"""A BERT on ONNX Runtime: its published weights, without torch."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from graphmem.assets.cache import cached
from graphmem.embedding.bert_model import BertModel
from graphmem.embedding.onnx_session import open_session, side_by_side

GRAPH_VERSION = 2  # Raise it when onnx_graph.py changes, so that cached graphs are built again.
BATCH_TOKENS = 256  # A larger batch outgrows the processor's cache.


class OnnxEncoder:
    """Safe to call from several threads at once. If `rounded`, it multiplies in 8 bits."""

    def __init__(self, model: BertModel, *, rounded: bool) -> None:
        name = f"{model.key}-onnx{GRAPH_VERSION}{'-int8' * rounded}"
        folder = cached(name, lambda empty: _convert(model, empty, rounded))
        self._model = model
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(model.max_tokens)
        self._session = open_session(folder / "model.onnx", rounded=rounded)
        self._dimensions = self._session.get_outputs()[0].shape[-1]

    def reads_whole(self, text: str, kind: str | None) -> bool:
        # The tokens are cut to the window, so a text that fills it may have been longer.
        return len(self._tokens(text, kind)) < self._model.max_tokens

    def _tokens(self, text: str, kind: str | None) -> list[int]:
        ids: list[int] = self._tokenizer.encode((self._model.prompts.get(kind or "") or "") + text).ids
        return ids

    def encode(self, texts: list[str], kind: str | None) -> NDArray[np.float32]:
        tokens = [self._tokens(text, kind) for text in texts]
        vectors = np.empty((len(texts), self._dimensions), np.float32)

        def fill(rows: list[int]) -> None:
            vectors[rows] = self._run(np.array([tokens[row] for row in rows], np.int64))

        side_by_side(fill, list(_batches(tokens)))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _run(self, tokens: NDArray[np.int64]) -> NDArray[np.float32]:
        positions = np.tile(np.arange(tokens.shape[1], dtype=np.int64), (len(tokens), 1))
        pooled: NDArray[np.float32] = self._session.run(None, {"tokens": tokens, "positions": positions})[0]
        return pooled


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Rows of exactly one length, so that nothing is padded or masked."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, BATCH_TOKENS // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]


def _convert(model: BertModel, folder: Path, rounded: bool) -> None:
    from safetensors.numpy import load_file

    from graphmem.embedding.onnx_graph import pooled_bert, save

    config = json.loads(model.file("config.json").read_bytes())
    graph = pooled_bert(config, load_file(model.file("model.safetensors")), model.pooling, rounded=rounded)
    save(graph, folder / "model.onnx")
    shutil.copyfile(model.file("tokenizer.json"), folder / "tokenizer.json")
