"""Running the fine-tuned encoder, on ONNX Runtime."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem.assets.cache import cached
from graphmem.assets.hub import base_model_file
from graphmem.embedding.onnx_session import cores, open_session
from graphmem.forks import PerProcess
from graphmem_extraction.networks import shipped
from graphmem_extraction.networks.layout import Encoded, base_weights

Floats = NDArray[np.float32]
_GRAPH_VERSION = 2  # Raise it when graph.py changes, so that cached graphs are built again.
# For each core, how many texts may be under way or waiting to be used.
_AHEAD = 8


def states_of(text: Encoded) -> Floats:
    """One text at a time: activations are rounded by their range, so a batch would sway them."""
    states: Floats = _session.get().run(None, _feed(text))[0][0]
    return states


def states_of_each(texts: Iterable[Encoded]) -> Iterator[Floats]:
    """In order. Other threads work on the next ones while the caller uses one."""
    begun: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(cores(), "graphmem-read") as pool:
        for text in texts:
            begun.append(pool.submit(_session.get().run, None, _feed(text)))
            if len(begun) >= _AHEAD * cores():
                yield begun.popleft().result()[0][0]
        yield from (each.result()[0][0] for each in begun)


def _feed(text: Encoded) -> dict[str, NDArray[Any]]:
    feed = {"ids": text.ids, "positions": text.positions, "marks": text.marks}
    feed["hidden"] = np.where(text.sees(), np.float32(0), np.float32(-1e4))[None]
    return {name: values[None] for name, values in feed.items()}


def prepare() -> Path:
    """The folder of the cache that holds the graph, which the first use builds."""
    return cached(f"reader-{shipped.fingerprint('encoder')}-onnx{_GRAPH_VERSION}", _build)


_session = PerProcess(lambda: open_session(prepare() / "model.onnx", rounded=True))


def _build(folder: Path) -> None:
    from safetensors.numpy import load_file

    from graphmem.embedding.onnx_graph import save
    from graphmem_extraction.networks.graph import encoder_graph

    published = load_file(base_model_file("model.safetensors"))
    weights = shipped.tuned_encoder(base_weights(published))
    graph = encoder_graph(published["embeddings.word_embeddings.weight"], weights)
    save(graph, folder / "model.onnx")
