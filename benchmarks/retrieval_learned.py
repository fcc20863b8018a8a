"""Would weights that are learned rank better than those that were chosen? Nothing learned here is shipped.

Each conversation is ranked by weights fitted on the others: a softmax over the parts of each score.
"""

import numpy as np
from retrieval_data import TOP

_CANDIDATES, _STEPS, _RATE = 60, 400, 2.0


def candidates(search, question):
    """The parts of the best candidates' scores, and each one's share of the question's evidence."""
    ranked = search._ranker().rank(search.pool, search.scored_facts())
    episodes = [each for each in ranked if each.memory.id in search.pool.episodes][:_CANDIDATES]
    return [each.parts for each in episodes], np.array([question.mark([each.memory]) for each in episodes])


def learned_marks(by_corpus):
    """For each question, the share of its evidence among the first hits."""
    names = sorted(
        {name for asked in by_corpus.values() for parts, _ in asked for each in parts for name in each}
    )
    tables = {
        corpus: [
            (np.array([[each.get(name, 0) for name in names] for each in parts]), shares)
            for parts, shares in asked
        ]
        for corpus, asked in by_corpus.items()
    }
    for held, asked in tables.items():
        weights = _fitted([each for corpus, others in tables.items() if corpus != held for each in others])
        yield from (shares[np.argsort(-table @ weights)[:TOP]].sum() for table, shares in asked)


def _fitted(questions):
    """It starts from today's ranking, in which every part counts once."""
    answered = [(table, shares / shares.sum()) for table, shares in questions if shares.any()]
    weights = np.full(answered[0][0].shape[1], 4.0)
    for _ in range(_STEPS):
        slope = np.zeros_like(weights)
        for table, wanted in answered:
            odds = np.exp(table @ weights)
            slope += (wanted - odds / odds.sum()) @ table
        weights += _RATE * slope / len(answered)
    return weights
