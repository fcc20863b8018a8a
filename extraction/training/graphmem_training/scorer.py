"""Fits search's scorer on the labelled questions, and the reranker's say on those that it never saw.

python -m graphmem_training.scorer WILD

It stores the chats in namespaces of their own in the default database, and erases those afterwards.
"""

import argparse
import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

import graphmem
from graphmem import CrossEncoderReranker, Memory
from graphmem.search import reranking
from graphmem.search.candidates import Candidates
from graphmem.search.features import EVIDENCE, PRIORS
from graphmem.search.fetch.tries import fetch
from graphmem.search.order.distinct import distinct
from graphmem.search.order.doubt import best_match
from graphmem.search.order.rules import order
from graphmem.search.parse import parse
from graphmem.search.request import Request
from graphmem.search.scored import AnyScored
from graphmem.search.scoring import ANSWER_SCORE, LEAST_PRIOR, Scorer, score
from graphmem_training import corpus, memories, registers
from graphmem_training.memories import Asked, Life

WEIGHTS = Path(graphmem.__file__).parent / "search" / "weights" / "scorer.json"
_FEATURES = [*EVIDENCE, *PRIORS]
_REGISTERS = 2
# Draws each weight towards 0, so that a rare feature does not get a wild one.
_SHRINKAGE = 0.005
# The share of answers that are to reach ANSWER_SCORE, and of answered questions that are to be doubted.
# These questions avoid their answers' words, so fewer of people's own are.
_KEPT, _DOUBTED = 0.97, 0.12
Array = np.ndarray[Any, Any]


class Example(NamedTuple):
    asked: Asked
    candidates: Candidates

    def answers(self, row: AnyScored) -> set[str]:
        """Those of the answering episodes that the row is, or is stated by."""
        return set(self.asked.answers).intersection(getattr(row.memory, "episode_ids", [row.memory.id]))


def examples(memory: Memory, life: Life) -> Iterator[Example]:
    for asked in life.questions:
        yield Example(asked, next(fetch(parse(memory._space, Request.of(asked.text)))).candidates)


def _contests(example: Example) -> Iterator[tuple[Array, Array]]:
    """For each answer among the episodes, the facts, and both: features, and which rows give that answer.

    The question's other answers are left out, and so is what is outdated, which the rules place.
    """
    table = score(example.candidates, Scorer({}))
    facts, episodes = list(table.facts.values()), list(table.episodes.values())
    for rows in (episodes, facts, table.rows):
        features = np.array([[row.features.get(name, 0.0) for name in _FEATURES] for row in rows], np.float32)
        given = [example.answers(row) for row in rows]
        for answer in example.asked.answers:
            right = np.array([answer in each for each in given], bool)
            kept = right | np.array([not each for each in given], bool)
            if right.any():
                yield features[kept], right[kept]


def fit_weights(examples: Sequence[Example]) -> dict[str, float]:
    """An answer's probability is its score to a fitted power, over the sum of its rivals'."""
    contests = [contest for example in examples for contest in _contests(example)]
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


def fit_scale(examples: Sequence[Example], weights: dict[str, float]) -> Scorer:
    """The evidence is scaled to ANSWER_SCORE, and doubt begins at the weakest matches that had an answer."""
    unscaled = Scorer(weights)
    tables = [(each, score(each.candidates, unscaled)) for each in examples if each.asked.answers]
    scale = ANSWER_SCORE / _least_answer((each, order([table], unscaled)) for each, table in tables)
    return Scorer(
        {name: round(each * (scale if name in EVIDENCE else 1), 3) for name, each in weights.items()},
        least_match=round(float(np.quantile([best_match(table) for _, table in tables], _DOUBTED)), 3),
    )


def fit_reranker(examples: Sequence[Example], scorer: Scorer, reranker: reranking.Reranker) -> Scorer:
    """Its slope from which hit answers, and its offset so that ANSWER_SCORE means the same with it."""
    read, contests, undoubted = [], [], replace(scorer, least_match=0.0, least_odds=-10.0)
    for example in (each for each in examples if each.asked.answers):
        query, table = example.candidates.query, score(example.candidates, scorer)
        rows = distinct(order([table], undoubted), reranking.RERANKED)
        odds = reranking.read(reranker, query, [reranking.shown(query, row, row.memory.text) for row in rows])
        read.append((example, table, rows, odds))
        if any(right := [bool(example.answers(row)) for row in rows]):
            contests.append((np.array([np.log([row.total + 0.01 for row in rows]), odds]).T, right))

    def loss(point: Array) -> float:
        shares = [(np.exp(features @ point), right) for features, right in contests]
        return float(np.mean([np.log(odds.sum() / odds[right].sum()) for odds, right in shares]))

    power, say = minimize(loss, [3.0, 0.5], bounds=[(1, 20), (0, 3)]).x
    sloped = replace(undoubted, reranker_slope=round(float(say / power), 3), reranker_offset=0.0)
    least = _least_answer(
        (example, order([table], sloped, reranking.weighed(sloped, rows, odds)))
        for example, table, rows, odds in read
    )
    return replace(
        scorer,
        reranker_slope=sloped.reranker_slope,
        reranker_offset=round(float(np.log(ANSWER_SCORE / least)), 3),
        least_odds=round(float(np.quantile([odds.max() for *_, odds in read], _DOUBTED)), 3),
    )


def fit(chats: Sequence[Example], invented: Sequence[Example]) -> Scorer:
    scorer = fit_scale(chats, fit_weights([*chats, *invented]))
    return fit_reranker([each for each in chats if each.asked.held_out], scorer, CrossEncoderReranker())


def _stored(lives: Iterable[Life]) -> Iterator[Example]:
    for life in lives:
        now = life.asked_at
        with Memory(f"scorer-{uuid.uuid4().hex}", extractor=life, clock=lambda now=now: now) as memory:
            memory.add_many(life.messages)
            yield from examples(memory, life)
            memory.forget_all()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wild", type=Path)
    chats = list(_stored(memories.lives(corpus.chats(parser.parse_args().wild))))
    scorer = fit(chats, list(_stored(map(registers.register, range(_REGISTERS)))))
    WEIGHTS.write_text(json.dumps(asdict(scorer), indent=2) + "\n")
    print(f"{len(chats)} questions: {scorer}")


if __name__ == "__main__":
    main()
