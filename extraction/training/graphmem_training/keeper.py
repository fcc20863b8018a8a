"""Fit the keeper on judged statements: python -m graphmem_training.keeper WILD

The figures printed are from cross-validation: by turn, and with each source of text left out in turn.
"""

import argparse
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmem_extraction.keeping.keeper import graded, is_kept
from graphmem_extraction.networks import outputs, shipped
from graphmem_extraction.networks.layout import WIDTH
from graphmem_extraction.stages import Statement
from graphmem_training import judging, regression
from graphmem_training.regression import Floats

_BINS = (0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.95, 1.001)
# The reader's state has many more figures than there are judgements to fit them on.
_PENALTY, _PREDICATE_PENALTY, _STATE_PENALTY = 1.0, 100.0, 300.0


def report(title: str, true: Floats, kept: NDArray[np.bool_], grades: NDArray[np.int64]) -> None:
    """`grades` has -1 for a false statement."""
    right = grades >= 0
    order = true.argsort().argsort()
    auc = (order[right].mean() - (right.sum() - 1) / 2) / (~right).sum()
    print(
        f"{title}: AUC {auc:.3f}. It keeps {kept.sum()} of {len(grades)}: "
        f"{np.mean(grades[kept] < 0):.1%} false, "
        f"{np.mean(grades[kept] == 0):.1%} idle, and {kept[grades >= 2].mean():.1%} of those that last."
    )


def fit(found: Sequence[tuple[str, Statement]]) -> None:
    judged = judging.judgements()
    rows = [(id, each, grade) for id, each in found if (grade := judged.get((id, judging.signature(each))))]
    figures = np.array([each.evidence for _, each, _ in rows], np.float32)
    grades = np.array([judging.GRADES.index(grade) - 1 for _, _, grade in rows])
    penalty = np.full(figures.shape[1], _PENALTY, np.float32)
    penalty[-WIDTH - len(outputs.PREDICATES) :] = _PREDICATE_PENALTY
    penalty[-WIDTH:] = _STATE_PENALTY
    right = (grades >= 0).astype(np.int64)

    sources = np.unique([id.partition(":")[0] for id, _, _ in rows], return_inverse=True)[1]
    turns = np.array([zlib.crc32(id.encode()) % 5 for id, _, _ in rows])
    real = np.array([not id.startswith("written:") for id, _, _ in rows])
    for title, folds in (("Each source left out", sources), ("By turn", turns)):
        true = regression.out_of_fold(figures, right, 2, penalty, folds)[:, 1]
        shares = regression.out_of_fold(figures, np.maximum(grades, 0), 4, penalty, folds, among=right == 1)
        weighed = (
            graded(row[1], float(chance), each) for row, chance, each in zip(rows, true, shares, strict=True)
        )
        kept = np.array(list(map(is_kept, weighed)))
        report(f"{title}, real text", true[real], kept[real], grades[real])
    for low, high in pairwise(_BINS):
        inside = (true >= low) & (true < high)
        print(f"Confidence {low:.2f} to {high:.2f}: {right[inside].mean():.1%} of {inside.sum()} are true")

    weight, bias = regression.fitted(figures, right, 2, penalty)
    weights = {"true.weight": weight[1:] - weight[:1], "true.bias": bias[1:] - bias[:1]}
    weight, bias = regression.fitted(figures[right == 1], grades[right == 1], 4, penalty)
    shipped.save("keeper", weights | {"grade.weight": weight, "grade.bias": bias})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wild", type=Path, help="the folder of real text")
    turns, judged = judging.unseen_turns(parser.parse_args().wild), {id for id, _ in judging.judgements()}
    fit(list(judging.proposed({id: turn for id, turn in turns.items() if id in judged})))


if __name__ == "__main__":
    main()
