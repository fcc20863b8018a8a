"""The network in torch, and its loss. graphmem_extraction/networks/heads.py runs the same heads in numpy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from graphmem_extraction.networks import outputs
from graphmem_extraction.networks.layout import WIDTH
from graphmem_training.encoder import Encoder
from graphmem_training.targets import UNKNOWN, Target

_POINTER = outputs.POINTER_WIDTH
_ENDS = 2 * len(outputs.POINTERS)
_USUAL_VALUES = 12


class TrainedNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.tags = nn.Linear(WIDTH, 3)
        self.changes = nn.Linear(WIDTH, 1)
        self.value = nn.Linear(3 * WIDTH, WIDTH)
        self.predicate = nn.Linear(WIDTH, len(outputs.PREDICATES))
        self.flags = nn.Linear(WIDTH, len(outputs.FLAGS))
        self.asks = nn.Linear(WIDTH, _ENDS * _POINTER)
        self.answers = nn.Linear(WIDTH, _ENDS * _POINTER)
        # What a pointer makes of a piece's distance from the value.
        self.distance = nn.Parameter(torch.zeros(_ENDS, 2 * outputs.REACH + 1))
        self.fact = nn.Linear(2 * WIDTH, WIDTH)
        self.verdict = nn.Linear(WIDTH, len(outputs.VERDICTS))
        self.fact_asks = nn.Linear(WIDTH, 2 * _POINTER)
        self.fact_answers = nn.Linear(WIDTH, 2 * _POINTER)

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
        if any(each.links for each in batch):
            total = total + self._link_loss(states, batch)
        return total / _USUAL_VALUES

    def _link_loss(self, states: Tensor, batch: Sequence[Target]) -> Tensor:
        rows = torch.tensor([row for row, each in enumerate(batch) for _ in each.links])
        links = [link for each in batch for link in each.links]
        first, last = torch.tensor([link.span for link in links]).T
        fact = functional.gelu(
            self.fact(torch.cat([states[rows, first], _mean(states, rows, first, last)], 1))
        )
        answers = self.fact_answers(states)[rows].unflatten(2, (2, _POINTER))
        scores = torch.einsum("ved,vped->vep", self.fact_asks(fact).unflatten(1, (2, _POINTER)), answers)
        scores = (scores / _POINTER**0.5).masked_fill(_beyond(states, batch, rows), -1e4)
        verdicts, pointed = torch.tensor([each.verdict for each in links]), [each.new for each in links]
        return 1.5 * _entropy(self.verdict(fact), verdicts) + 0.5 * _entropy(
            scores.flatten(0, 1), torch.tensor(pointed).flatten()
        )

    def _value_loss(self, states: Tensor, batch: Sequence[Target]) -> Tensor:
        rows = torch.tensor([row for row, each in enumerate(batch) for _ in each.values])
        values = [value for each in batch for value in each.values]
        first, last = torch.tensor([value.span for value in values]).T
        places = torch.arange(states.shape[1])
        mean = _mean(states, rows, first, last)
        value = functional.gelu(self.value(torch.cat([states[rows, first], states[rows, last], mean], 1)))

        answers = self.answers(states)[rows].unflatten(2, (_ENDS, _POINTER))
        scores = torch.einsum("ved,vped->vep", self.asks(value).unflatten(1, (_ENDS, _POINTER)), answers)
        distances = (places - first[:, None]).clamp(-outputs.REACH, outputs.REACH) + outputs.REACH
        near = self.distance[:, distances].transpose(0, 1) * (places > 0)
        scores = (scores / _POINTER**0.5 + 5 * near).masked_fill(_beyond(states, batch, rows), -1e4)
        pointed = torch.tensor([each.pointers for each in values])
        return (
            _entropy(self.predicate(value), torch.tensor([each.predicate for each in values]))
            + 0.7 * _binary(self.flags(value), torch.tensor([each.flags for each in values]))
            + 0.7 * _entropy(scores.flatten(0, 1), pointed.flatten())
        )


def _mean(states: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
    sums = functional.pad(states.cumsum(1), (0, 0, 1, 0))
    return (sums[rows, last + 1] - sums[rows, first]) / (last + 1 - first)[:, None]


def _beyond(states: Tensor, batch: Sequence[Target], rows: Tensor) -> Tensor:
    """The places after each row's message, at which nothing may point."""
    return torch.arange(states.shape[1]) >= torch.tensor([len(each.tags) for each in batch])[rows, None, None]


def _entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits, wanted, reduction="sum")


def _binary(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
