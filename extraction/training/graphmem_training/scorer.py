"""Fits search's scorer on the labelled questions, and the reranker's say on those that it never saw.

python -m graphmem_training.scorer WILD

It needs neither Neo4j nor torch.
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

import graphmem
from graphmem import CrossEncoderReranker
from graphmem.search import reranking
from graphmem.search.features import EVIDENCE, PRIORS
from graphmem.search.order.distinct import distinct
from graphmem.search.order.doubt import best_match
from graphmem.search.order.rules import order
from graphmem.search.scored import AnyScored, Table
from graphmem.search.scoring import ANSWER_SCORE, LEAST_PRIOR, Scorer, score
from graphmem_training import corpus, memories, registers, shortlists
from graphmem_training.labels import Chat
from graphmem_training.memories import Group, Life
from graphmem_training.shortlists import Example

WEIGHTS = Path(graphmem.__file__).parent / "search" / "weights" / "scorer.json"
_FEATURES = [*EVIDENCE, *PRIORS]
_GROUPS = (
    Group(("lives", "work"), 100, 24),
    Group(("realmem",), 200, 5),
    Group(("friends",), 250, 6),
    Group(("empathetic", "situations", "topicalchat"), 450, 10),
)
_REGISTERS = 2
# Draws each weight towards 0, so that a rare feature does not get a wild one.
_SHRINKAGE = 0.005
# The share of answers that are to reach ANSWER_SCORE, and of answered questions that are to be doubted.
# These questions avoid their answers' words, so fewer of people's own are.
_KEPT, _DOUBTED = 0.97, 0.12
Array = np.ndarray[Any, Any]


class Case(NamedTuple):
    """A question, and its candidates with their features and no score."""

    example: Example
    table: Table

    def scored(self, scorer: Scorer) -> Table:
        table = self.table.copy()
        for row in table.rows:
            scorer.weigh(row)
        return table


class Reading(NamedTuple):
    """What the reranker made of a question's best hits."""

    example: Example
    table: Table
    rows: list[AnyScored]
    odds: Array

    @property
    def right(self) -> Array:
        return np.array([bool(self.example.answers(row)) for row in self.rows])


def cases(lives: Iterable[Life]) -> list[Case]:
    examples = (example for life in lives for example in shortlists.examples(life))
    return [Case(each, score(each.candidates, Scorer({}))) for each in examples]


def _contests(example: Example, table: Table) -> Iterator[tuple[Array, Array]]:
    """For each answer among the episodes, the facts, and both: features, and which rows give that answer.

    The question's other answers are left out.
    """
    facts, episodes = list(table.facts.values()), list(table.episodes.values())
    for rows in (episodes, facts, table.rows):
        features = np.array([[row.features.get(name, 0.0) for name in _FEATURES] for row in rows], np.float32)
        given = [example.answers(row) for row in rows]
        for answer in example.asked.answers:
            right = np.array([answer in each for each in given], bool)
            kept = right | np.array([not each for each in given], bool)
            if right.any():
                yield features[kept], right[kept]


def fit_weights(cases: Sequence[Case]) -> dict[str, float]:
    """An answer's probability is its score to a fitted power, over the sum of its rivals'."""
    contests = [contest for case in cases for contest in _contests(*case)]
    features, right = (np.concatenate(each) for each in zip(*contests, strict=True))
    sizes = [len(each) for each, _ in contests]
    starts, split = np.cumsum([0, *sizes[:-1]]), len(EVIDENCE)
    evidence, priors = features[:, :split].astype(float), features[:, split:].astype(float)

    def loss(point: Array) -> tuple[float, Array]:
        weights, power = point[:-1], point[-1]
        sums, gains = evidence @ weights[:split] + 0.01, 1 + priors @ weights[split:]
        logs = np.log(sums * np.maximum(gains, LEAST_PRIOR))
        odds = np.exp(power * logs)
        whole, won = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds * (1 / np.repeat(whole, sizes) - right / np.repeat(won, sizes)) / len(contests)
        by_priors = slope * (gains > LEAST_PRIOR) / np.maximum(gains, LEAST_PRIOR)
        gradient = power * np.concatenate([(slope / sums) @ evidence, by_priors @ priors])
        value = np.log(whole / won).mean() + _SHRINKAGE * weights @ weights
        return value, np.append(gradient + 2 * _SHRINKAGE * weights, slope @ logs)

    # The vector's weight fixes the scale, and no other evidence counts for more.
    bounds = [(1, 1), *[(0, 1)] * (split - 1), *[(None, None)] * len(PRIORS), (1, 20)]
    start = np.array([1, *[0.3] * (split - 1), *[0] * len(PRIORS), 5])
    point = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return dict(zip(_FEATURES, map(float, point[:-1]), strict=True))


def _least_answer(rankings: Iterable[tuple[Example, Sequence[AnyScored]]]) -> float:
    """The score that `_KEPT` of the questions' best answers reach, of those among the first 10 hits."""
    found = ([row.total for row in distinct(rows, 10) if each.answers(row)] for each, rows in rankings)
    return float(np.quantile([totals[0] for totals in found if totals], 1 - _KEPT))


def fit_scale(cases: Sequence[Case], weights: dict[str, float]) -> Scorer:
    """The evidence is scaled to ANSWER_SCORE, and doubt begins at the weakest matches that had an answer."""
    unscaled, answered = Scorer(weights), [each for each in cases if each.example.asked.answers]
    least = _least_answer((each.example, order([each.scored(unscaled)], unscaled)) for each in answered)
    scale = ANSWER_SCORE / least
    return Scorer(
        {name: round(each * (scale if name in EVIDENCE else 1), 3) for name, each in weights.items()},
        least_match=round(float(np.quantile([best_match(each.table) for each in answered], _DOUBTED)), 3),
    )


def _undoubted(scorer: Scorer) -> Scorer:
    return replace(scorer, least_match=-10.0, least_odds=-100.0)


def read(case: Case, scorer: Scorer, reranker: reranking.Reranker) -> Reading:
    example, table = case.example, case.scored(scorer)
    query, rows = example.candidates.query, distinct(order([table], _undoubted(scorer)), reranking.RERANKED)
    texts = [reranking.shown(query, row, row.memory.text, example.words.get(row.memory.id)) for row in rows]
    return Reading(example, table, rows, reranking.read(reranker, query, texts))


def fit_reranker(readings: Sequence[Reading], scorer: Scorer) -> Scorer:
    """Its slope from which hit answers, and its offset so that ANSWER_SCORE means the same with it."""
    contests = [
        (np.array([np.log([row.total + 0.01 for row in each.rows]), each.odds]).T, right)
        for each in readings
        if (right := each.right).any()
    ]

    def loss(point: Array) -> float:
        shares = [(np.exp(features @ point), right) for features, right in contests]
        return float(np.mean([np.log(odds.sum() / odds[right].sum()) for odds, right in shares]))

    power, say = minimize(loss, [3.0, 0.5], bounds=[(1, 20), (0, 3)]).x
    scorer = replace(scorer, reranker_slope=round(float(say / power), 3), reranker_offset=0.0)
    least = _least_answer(
        (example, order([table], _undoubted(scorer), reranking.weighed(scorer, rows, odds)))
        for example, table, rows, odds in readings
    )
    return replace(scorer, reranker_offset=round(float(np.log(ANSWER_SCORE / least)), 3))


def fit_doubt(readings: Sequence[Reading], scorer: Scorer) -> Scorer:
    """Doubt begins at the weakest odds that had an answer. It prints how many with none fall below those."""
    answered, unanswered = (
        np.array([each.odds.max() for each in readings if bool(each.example.asked.answers) == wanted])
        for wanted in (True, False)
    )
    least = round(float(np.quantile(answered, _DOUBTED)), 3)
    print(f"The reranker doubts {(unanswered < least).sum()} of {len(unanswered)} questions with no answer")
    return replace(scorer, least_odds=least)


def chat_cases(chats: Sequence[Chat]) -> list[Case]:
    return cases(map(memories.with_echoes, memories.lives(chats, _GROUPS)))


def fit(chats: Sequence[Case], invented: Sequence[Case], reranker: reranking.Reranker) -> Scorer:
    scorer = fit_scale(chats, fit_weights([*chats, *invented]))
    readings = [read(each, scorer, reranker) for each in chats if each.example.asked.held_out]
    return fit_doubt(readings, fit_reranker(readings, scorer))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wild", type=Path)
    chats = chat_cases(corpus.chats(parser.parse_args().wild))
    scorer = fit(chats, cases(map(registers.register, range(_REGISTERS))), CrossEncoderReranker())
    WEIGHTS.write_text(json.dumps(asdict(scorer), indent=2) + "\n")
    print(f"{len(chats)} questions: {scorer}")


if __name__ == "__main__":
    main()
