"""The reader in torch, and its loss. graphmem_extraction/reading/tagger.py runs the same heads in numpy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from graphmem_extraction.networks import reader_labels as classes
from graphmem_extraction.networks.layout import WIDTH
from graphmem_training.encoder import Encoder
from graphmem_training.reader_targets import UNKNOWN, Target

_POINTER = 48
_ENDS = 2 * len(classes.POINTERS)
_USUAL_VALUES = 12


class ReaderNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.tags = nn.Linear(WIDTH, 3)
        self.changes = nn.Linear(WIDTH, 1)
        self.value = nn.Linear(3 * WIDTH, WIDTH)
        self.predicate = nn.Linear(WIDTH, len(classes.PREDICATES))
        self.flags = nn.Linear(WIDTH, len(classes.FLAGS))
        self.asks = nn.Linear(WIDTH, _ENDS * _POINTER)
        self.answers = nn.Linear(WIDTH, _ENDS * _POINTER)
        # What a pointer makes of a piece's distance from the value.
        self.distance = nn.Parameter(torch.zeros(_ENDS, 2 * classes.REACH + 1))

    def loss(self, batch: Sequence[Target]) -> Tensor:
        states = self.encoder([each.input for each in batch])
        longest = states.shape[1]
        tags = torch.tensor([each.tags + [UNKNOWN] * (longest - len(each.tags)) for each in batch])
        total = _entropy(self.tags(states).flatten(0, 1), tags.flatten())
        if rows := [row for row, each in enumerate(batch) if each.changes is not None]:
            changes = torch.tensor([float(bool(batch[row].changes)) for row in rows])
            total = total + 0.5 * _binary(self.changes(states[rows, 0])[:, 0], changes)
        if any(each.values for each in batch):
            total = total + self._value_loss(states, batch)
        return total / _USUAL_VALUES

    def _value_loss(self, states: Tensor, batch: Sequence[Target]) -> Tensor:
        rows = torch.tensor([row for row, each in enumerate(batch) for _ in each.values])
        values = [value for each in batch for value in each.values]
        first, last = torch.tensor([value.span for value in values]).T
        places = torch.arange(states.shape[1])
        inside = ((places >= first[:, None]) & (places <= last[:, None])).float()
        mean = torch.einsum("vp,vpw->vw", inside / inside.sum(1, keepdim=True), states[rows])
        value = functional.gelu(self.value(torch.cat([states[rows, first], states[rows, last], mean], 1)))

        answers = self.answers(states)[rows].unflatten(2, (_ENDS, _POINTER))
        scores = torch.einsum("ved,vped->vep", self.asks(value).unflatten(1, (_ENDS, _POINTER)), answers)
        distances = (places - first[:, None]).clamp(-classes.REACH, classes.REACH) + classes.REACH
        near = self.distance[:, distances].transpose(0, 1) * (places > 0)
        beyond = places >= torch.tensor([len(each.tags) for each in batch])[rows, None]
        scores = (scores / _POINTER**0.5 + 5 * near).masked_fill(beyond[:, None], -1e4)
        pointed = torch.tensor([each.pointers for each in values])
        return (
            _entropy(self.predicate(value), torch.tensor([each.predicate for each in values]))
            + 0.7 * _binary(self.flags(value), torch.tensor([each.flags for each in values]))
            + 0.4 * _entropy(scores.flatten(0, 1), pointed.flatten())
        )


def _entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits, wanted, reduction="sum")


def _binary(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
