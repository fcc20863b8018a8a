"""How relevant a memory is to its namespace's goals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from graphmem.core.records import StoredEpisode, StoredFact
from graphmem.embedding.checked import Array, CheckedEmbedder
from graphmem.store.passages import passages
from graphmem.store.space import Write

M = TypeVar("M", StoredFact, StoredEpisode)

# Similarity is taken as a share of the way from chance to identity. Relevance runs from 0 to 1 between these.
_UNRELATED, _RELATED = 0.12, 0.32


def goal_properties(encoder: CheckedEmbedder, goals: Sequence[str]) -> dict[str, Any]:
    """What the namespace stores. This runs the model."""
    if not goals:
        return dict.fromkeys(("goals", "goal_vectors", "goal_baselines"))
    vectors = np.stack([encoder.query(goal) for goal in goals])
    return {
        "goals": list(goals),
        "goal_vectors": vectors.ravel().tolist(),
        "goal_baselines": (vectors @ encoder.background).tolist(),
    }


def relevance(write: Write, vectors: Sequence[Array]) -> list[float]:
    """Each vector's relevance to the goal that is nearest to it."""
    if not write.header.goals or not len(vectors):
        return [0.0] * len(vectors)
    baselines = np.asarray(write.header.goal_baselines)
    goals = np.asarray(write.header.goal_vectors).reshape(len(baselines), -1)
    closeness = ((np.asarray(vectors) @ goals.T - baselines) / np.maximum(1 - baselines, 1e-6)).max(axis=1)
    return [float(share) for share in np.clip((closeness - _UNRELATED) / (_RELATED - _UNRELATED), 0, 1)]


def with_relevance(write: Write, memories: Sequence[M]) -> list[M]:
    """New memories, whose vectors are at hand."""
    if not write.header.goals:
        return list(memories)
    reads_whole = write.space.runtime.encoder.reads_whole
    texts = [
        each.text
        if isinstance(each, StoredFact)
        else passages(each.speaker, each.titled_text, reads_whole)[0]
        for each in memories
    ]
    shares = relevance(write, write.vectors(texts))
    return [
        replace(each, state=replace(each.state, goal_relevance=share))
        for each, share in zip(memories, shares, strict=True)
    ]
