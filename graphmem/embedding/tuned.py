"""Running a network that comes with graphmem, on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from graphmem.assets.hub import base_model_file
from graphmem.embedding.onnx_session import open_session, side_by_side
from graphmem.embedding.pieces import Pieces
from graphmem.forks import PerProcess

Floats = NDArray[np.float32]


@cache
def word_vectors() -> NDArray[np.float16]:
    """The networks share the base model's table, untrained, which keeps 12 MB out of each of their files."""
    with safe_open(base_model_file("model.safetensors"), "numpy") as weights:
        return np.asarray(weights.get_tensor("embeddings.word_embeddings.weight"), np.float16)


def feed(pieces: Pieces) -> dict[str, NDArray[np.float32 | np.int64]]:
    return {
        "words": word_vectors()[pieces.ids][None].astype(np.float32),
        "parts": np.array([pieces.parts], np.int64),
        "shapes": np.array([pieces.shapes], np.int64),
    }


class TunedNetwork:
    """It loads on first use, and threads may share it."""

    def __init__(self, graph: Path) -> None:
        self._session = PerProcess(lambda: open_session(graph, rounded=True))

    def run(self, texts: Sequence[Pieces], outputs: Sequence[str]) -> list[dict[str, Floats]]:
        """One text at a time: activations are rounded by their range, so a batch would sway them."""
        if not texts:
            return []
        session = self._session.get()

        def run_one(pieces: Pieces) -> dict[str, Floats]:
            found = session.run(list(outputs), feed(pieces))
            return {name: values[0] for name, values in zip(outputs, found, strict=True)}

        # The first loads the word vectors.
        return [run_one(texts[0]), *side_by_side(run_one, texts[1:])]
