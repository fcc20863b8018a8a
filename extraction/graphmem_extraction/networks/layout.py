"""The encoder's size, weights and input, which training and inference must agree on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem_extraction.networks.pieces import CLS, SEP, SHAPES, Part, Pieces

# The base model has 12 layers. Its last ones serve sentence vectors, and leaving them out saves a third.
LAYERS, WIDTH, HEADS, EPSILON = 8, 384, 12, 1e-12
POSITIONS = 200
# Three learned vectors are added to a piece's own: for its part, its shape, and whether the message has it.
MARKS = len(Part) + SHAPES + 2

Weights = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class Encoded:
    """One input. Group 0 is the message. Each further group is a fact, which sees itself and the message."""

    ids: NDArray[np.int64]
    positions: NDArray[np.int64]
    marks: NDArray[np.int64]
    groups: NDArray[np.int64]

    def sees(self) -> NDArray[np.bool_]:
        seen: NDArray[np.bool_] = (self.groups[None, :] == 0) | (self.groups[None, :] == self.groups[:, None])
        return seen


def encoded(message: Pieces, facts: Sequence[Pieces] = ()) -> Encoded:
    """Every fact stands right after the message, so that no verdict depends on the other candidates."""
    said = {id for id in message.ids if id not in (CLS, SEP)}
    rows = [
        (
            id,
            index + (len(message) if group else 0),
            group,
            pieces.parts[index],
            len(Part) + pieces.shapes[index],
            len(Part) + SHAPES + (group > 0 and id in said),
        )
        for group, pieces in enumerate([message, *facts])
        for index, id in enumerate(pieces.ids)
    ]
    table = np.array(rows, np.int64)
    return Encoded(table[:, 0], np.minimum(table[:, 1], POSITIONS - 1), table[:, 3:], table[:, 2])


def base_weights(published: Mapping[str, NDArray[Any]]) -> Weights:
    """The part of the base model that is fine-tuned, under short names."""
    places, segments = (
        published[f"embeddings.{table}_embeddings.weight"] for table in ("position", "token_type")
    )
    weights = {"positions": places[:POSITIONS] + segments[0]}
    for part in ("weight", "bias"):
        weights[f"input/{part}"] = published[f"embeddings.LayerNorm.{part}"]
        for layer in range(LAYERS):
            for short, names in _LAYER.items():
                arrays = [published[f"encoder.layer.{layer}.{name}.{part}"] for name in names]
                weights[f"{layer}/{short}/{part}"] = np.concatenate(arrays)
    return weights


_LAYER = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mixed": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "output": ("output.LayerNorm",),
}
