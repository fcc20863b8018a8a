"""The third step of a search: each candidate's features, and the one fitted scorer. Nothing here does I/O.

score = (sum of weighted evidence) * (1 + sum of weighted priors)
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from graphmem.search.candidates import Candidates, FactCandidate
from graphmem.search.episode_features import describe_episodes
from graphmem.search.fact_features import add_sources, describe_facts
from graphmem.search.features import EVIDENCE, PRIORS
from graphmem.search.scored import AnyScored, Table, best

# Below this a hit is seldom an answer. The weights are scaled to make it so.
ANSWER_SCORE = 0.5
# The priors together leave at least this share of the evidence.
LEAST_PRIOR = 0.1


@dataclass(frozen=True, slots=True)
class Scorer:
    # By feature. One that is missing counts for nothing.
    weights: Mapping[str, float]
    # The default reranker's log odds multiply a score by exp(slope * odds + offset).
    reranker_slope: float = 0.0
    reranker_offset: float = 0.0
    # What the best match, and the default reranker's best log odds, reach for most questions with an answer.
    least_match: float = 0.0
    least_odds: float = 0.0

    def weigh(self, row: AnyScored) -> None:
        priors = []
        for name, value in row.features.items():
            if value and (weight := self.weights.get(name)):
                if name in EVIDENCE:
                    row.add(EVIDENCE[name], weight * value)
                else:
                    priors.append((PRIORS[name], weight * value))
        gain = sum([share for _, share in priors])
        evidence = row.total * (1.0 if gain >= LEAST_PRIOR - 1 else (LEAST_PRIOR - 1) / gain)
        for part, share in priors:
            row.add(part, evidence * share)


@cache
def fitted() -> Scorer:
    """As `python -m graphmem_training.scorer` wrote it."""
    return Scorer(**json.loads(files(__package__).joinpath("weights", "scorer.json").read_text("utf-8")))


def score(candidates: Candidates, scorer: Scorer, others: Sequence[Candidates] = ()) -> Table:
    """`others` are those of the search's other namespaces. They count only in a word's rarity."""
    facts = describe_facts(candidates, others)
    table = Table(candidates, facts, describe_episodes(candidates, others, facts))
    add_sources(table)
    for row in table.rows:
        scorer.weigh(row)
    return table


def best_facts(candidates: Candidates, count: int) -> list[FactCandidate]:
    """By the facts alone, before any episode is known."""
    rows = describe_facts(candidates, ()).values()
    for row in rows:
        fitted().weigh(row)
    return [row.memory for row in best(rows)[:count]]
