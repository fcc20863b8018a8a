"""The encoder in torch: the first layers of the base model, with its word embeddings frozen."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from graphmem.assets.hub import base_model_file
from graphmem_extraction.networks.layout import EPSILON, HEADS, LAYERS, MARKS, WIDTH, Encoded, base_weights

_DROPOUT = 0.05


class Encoder(nn.Module):
    """Its parameters have the names of `layout.base_weights`."""

    def __init__(self) -> None:
        super().__init__()
        published = load_file(base_model_file("model.safetensors"))
        self.words = published["embeddings.word_embeddings.weight"]
        start = base_weights({name: values.numpy() for name, values in published.items()})
        self.weights = nn.ParameterDict({name: torch.tensor(values) for name, values in start.items()})
        self.marks = nn.Parameter(torch.zeros(MARKS, WIDTH))

    def forward(self, batch: Sequence[Encoded]) -> Tensor:
        """States of the shape (texts, longest, WIDTH). Only attention is computed on the padding."""
        longest = max(len(each.ids) for each in batch)
        present = torch.tensor([[index < len(each.ids) for index in range(longest)] for each in batch])
        rows = present.flatten().nonzero()[:, 0]
        sees = torch.eye(longest, dtype=torch.bool).repeat(len(batch), 1, 1, 1)
        for row, each in enumerate(batch):
            sees[row, 0, : len(each.ids), : len(each.ids)] = torch.from_numpy(each.sees())

        def joined(arrays: list[NDArray[np.int64]]) -> Tensor:
            return torch.from_numpy(np.concatenate(arrays))

        def padded(states: Tensor) -> Tensor:
            empty = states.new_zeros(len(batch) * longest, states.shape[1])
            return empty.index_copy(0, rows, states).view(len(batch), longest, -1)

        states = self.words[joined([each.ids for each in batch])]
        states = states + self.weights["positions"][joined([each.positions for each in batch])]
        states = self._norm(states + self.marks[joined([each.marks for each in batch])].sum(1), "input")
        for layer in range(LAYERS):
            parts = padded(self._linear(states, f"{layer}/attend")).view(len(batch), longest, 3, HEADS, -1)
            query, key, value = parts.permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(query, key, value, sees)
            mixed = mixed.transpose(1, 2).reshape(-1, WIDTH).index_select(0, rows)
            states = self._norm(states + self._dropped(self._linear(mixed, f"{layer}/mix")), f"{layer}/mixed")
            wide = functional.gelu(self._linear(states, f"{layer}/widen"))
            states = self._norm(
                states + self._dropped(self._linear(wide, f"{layer}/narrow")), f"{layer}/output"
            )
        return padded(states)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.weights[f"{name}/weight"], self.weights[f"{name}/bias"])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        scale, shift = self.weights[f"{name}/weight"], self.weights[f"{name}/bias"]
        return functional.layer_norm(states, (WIDTH,), scale, shift, EPSILON)

    def _dropped(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        # Quicker on a CPU than torch's own dropout.
        return states * ((torch.rand_like(states) >= _DROPOUT) / (1 - _DROPOUT))
