"""The training loop that the reader and the linker share."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")
_BATCH_PIECES = 640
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
    epochs: Sequence[Sequence[list[T]]],
    loss_of: Callable[[list[T]], Tensor],
    rate: float,
    after_epoch: Callable[[int], object],
) -> None:
    """AdamW, with a rate that rises briefly and then falls in a line. New parameters learn faster."""
    named = dict(model.named_parameters())
    groups = [
        {"params": [each for name, each in named.items() if (".weights." in name) == base], "lr": speed}
        for base, speed in ((True, rate), (False, _HEAD_RATE))
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1.02 - step / steps)
    )
    began = time.process_time()
    for number, epoch in enumerate(epochs, 1):
        model.train()
        losses = []
        for batch in epoch:
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(named.values(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
            if len(losses) % 50 == 0:
                mean, spent = sum(losses[-50:]) / 50, time.process_time() - began
                print(
                    f"epoch {number}, {len(losses)}/{len(epoch)}: loss {mean:.3f}, {spent:.0f} CPU s",
                    file=sys.stderr,
                )
        model.eval()
        with torch.no_grad():
            after_epoch(number)
