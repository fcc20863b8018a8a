"""The loop that fine-tunes the encoder."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")
_BATCH_PIECES = 800
_HEAD_RATE = 1.5e-3
_WARM_UP = 0.04


def seeded(seed: int) -> random.Random:
    torch.manual_seed(seed)
    return random.Random(seed)


def batches(items: Sequence[T], size: Callable[[T], int], chance: random.Random) -> list[list[T]]:
    """Items of like length, a fixed number of pieces to a batch, in a shuffled order."""
    made: list[list[T]] = [[]]
    filled = 0
    for item in sorted(items, key=lambda each: size(each) * chance.uniform(0.75, 1.25)):
        if filled >= _BATCH_PIECES:
            made.append([])
            filled = 0
        made[-1].append(item)
        filled += size(item)
    chance.shuffle(made)
    return made


def fit(
    model: nn.Module,
    epochs: int,
    epoch_of: Callable[[], Sequence[list[T]]],
    loss_of: Callable[[list[T]], Tensor],
    rate: float,
) -> None:
    """AdamW, with a rate that rises briefly and then falls in a line. New parameters learn faster."""
    named = dict(model.named_parameters())
    groups = [
        {"params": [each for name, each in named.items() if (".weights." in name) == base]}
        for base in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    began = time.process_time()
    for number in range(1, epochs + 1):
        epoch = epoch_of()
        model.train()
        losses = []
        for step, batch in enumerate(epoch, 1):
            done = (number - 1 + step / len(epoch)) / epochs
            for group, speed in zip(optimiser.param_groups, (rate, _HEAD_RATE), strict=True):
                group["lr"] = speed * min(done / _WARM_UP, 1.02 - done)
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(named.values(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            if len(losses) % 50 == 0:
                mean, spent = sum(losses[-50:]) / 50, time.process_time() - began
                print(
                    f"epoch {number}, {len(losses)}/{len(epoch)}: loss {mean:.3f}, {spent:.0f} CPU s",
                    file=sys.stderr,
                )
