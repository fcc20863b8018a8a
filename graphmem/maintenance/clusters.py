"""Grouping related memories by their vectors."""

from collections.abc import Sequence

import numpy as np

from graphmem.embedding.checked import Array

# Cosines, once what all texts share is taken out of the vectors: on one topic, and saying much the same.
RELATED, ALIKE = 0.33, 0.55


def clusters(vectors: Sequence[Array], background: Array, threshold: float) -> list[list[int]]:
    """Each vector joins the nearest earlier leader within the threshold, or leads a cluster of its own."""
    centred = np.asarray(vectors) - background
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    leaders = np.empty_like(centred)
    found: list[list[int]] = []
    for index, vector in enumerate(centred):
        similarities = leaders[: len(found)] @ vector
        if found and similarities.max() >= threshold:
            found[similarities.argmax()].append(index)
        else:
            leaders[len(found)] = vector
            found.append([index])
    return found
