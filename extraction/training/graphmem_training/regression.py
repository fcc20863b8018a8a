"""The logistic regressions on top of the encoder."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

Floats = NDArray[np.float32]


def fitted(figures: Floats, classes: NDArray[np.int64], count: int, penalty: Floats) -> tuple[Floats, Floats]:
    """The weights and biases of a softmax over `count` classes. `penalty` is for each figure."""
    mean, spread = figures.mean(0), figures.std(0) + 0.05
    inputs, wanted = torch.from_numpy((figures - mean) / spread), torch.from_numpy(classes)
    weight, bias = (
        torch.zeros(count, figures.shape[1], requires_grad=True),
        torch.zeros(count, requires_grad=True),
    )
    optimiser = torch.optim.LBFGS([weight, bias], max_iter=120, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = functional.cross_entropy(inputs @ weight.T + bias, wanted, reduction="sum")
        total = (total + (weight**2 * torch.from_numpy(penalty)).sum()) / len(wanted)
        total.backward()
        return total

    optimiser.step(loss)
    plain = weight.detach().numpy() / spread
    return plain, bias.detach().numpy() - plain @ mean


def out_of_fold(
    figures: Floats,
    classes: NDArray[np.int64],
    count: int,
    penalty: Floats,
    folds: NDArray[np.int64],
    among: NDArray[np.bool_] | bool = True,
) -> Floats:
    """Each row's probabilities, from a fit on the rows `among` the other folds."""
    shares = np.zeros((len(figures), count), np.float32)
    for fold in np.unique(folds):
        seen = (folds != fold) & among
        weight, bias = fitted(figures[seen], classes[seen], count, penalty)
        shares[folds == fold] = torch.softmax(
            torch.from_numpy(figures[folds == fold] @ weight.T + bias), 1
        ).numpy()
    return shares
