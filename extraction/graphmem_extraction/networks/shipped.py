"""The trained weights that come with graphmem, and the form that they are stored in."""

from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from graphmem_extraction.networks.layout import Weights

FOLDER = Path(__file__).with_name("weights")
# A matrix of the encoder is stored as its change from the base model's, in this many steps each way.
_STEPS = 31


@cache
def load(name: str) -> Weights:
    with np.load(FOLDER / f"{name}.npz") as stored:
        return {key: stored[key].astype(np.float32) for key in stored.files}


def save(name: str, weights: Weights) -> None:
    np.savez_compressed(FOLDER / f"{name}.npz", **weights)  # type: ignore[arg-type]


@cache
def fingerprint(name: str) -> str:
    return blake2b((FOLDER / f"{name}.npz").read_bytes(), digest_size=4).hexdigest()


def as_changes(tuned: Weights, base: Weights) -> Weights:
    stored = {}
    for name, values in tuned.items():
        stored[name] = change = values - base.get(name, 0)
        if name in base and change.ndim == 2:
            step = np.maximum(np.abs(change).max(axis=1, keepdims=True), 1e-9) / _STEPS
            stored |= {name: np.round(change / step).astype(np.int8), f"{name}/step": step}
    return stored


def tuned_encoder(base: Weights) -> Weights:
    with np.load(FOLDER / "encoder.npz") as stored:
        return {
            name: (base.get(name, 0) + stored[name] * stored.get(f"{name}/step", 1)).astype(np.float32)
            for name in stored.files
            if not name.endswith("/step")
        }
