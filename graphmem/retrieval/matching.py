"""How well a memory's own words and meaning match a query."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from graphmem.retrieval.candidates import Candidate, EpisodeCandidate, FactCandidate, Pool
from graphmem.retrieval.query import Query
from graphmem.retrieval.scores import Scored, Weights
from graphmem.retrieval.words import listed, stem, stems, words
from graphmem_extraction.vocabulary import Vocabulary

# Rarity is counted among the candidates, as if they were drawn from this many memories. Lucene's own
# counts span all namespaces, so with them one user's words would move another's results.
_COLLECTION = 200
# A text longer than this holds any word more easily, and its matches count for less.
_USUAL_CHARACTERS = 300
_LENGTH_DISCOUNT = 0.15


class Terms:
    """The query's stems, each with its share of the query. A rare one has more."""

    def __init__(self, query: Query, matched: Sequence[frozenset[str]], without: frozenset[str]) -> None:
        counts = Counter(term for terms in matched for term in terms)
        size = max(_COLLECTION, 2 * len(matched))
        rarity = {
            term: weight * math.log(size / (counts[term] + 1))
            for term, (_, weight) in query.terms.items()
            if term not in without
        }
        # A query of light words alone is not fully answered by a text that holds them.
        whole = max(sum(rarity.values()), math.log(size) / 2)
        self._shares = {term: value / whole for term, value in rarity.items()}

    def covered(self, terms: Iterable[str]) -> float:
        return sum(self._shares.get(term, 0.0) for term in terms)


def match_facts(
    query: Query, pool: Pool, vocabulary: Vocabulary, weights: Weights
) -> tuple[dict[str, Scored], Terms]:
    """A fact also holds the other names of its predicate: `works_at` answers to "employer"."""
    facts = list(pool.facts.values())
    others = {name: _other_names(query, vocabulary, name) for name in {fact.predicate for fact in facts}}
    matched = [_held(query, pool, fact.text) | others[fact.predicate] for fact in facts]
    terms = Terms(query, matched, frozenset())
    return _scored(pool, facts, matched, terms, weights), terms


def match_episodes(
    query: Query, pool: Pool, speakers: Iterable[str], weights: Weights
) -> tuple[dict[str, Scored], Terms]:
    """The names of `speakers` are no terms: a text that holds one is mostly addressed to that person."""
    episodes = list(pool.episodes.values())
    matched = [_held(query, pool, episode.text) for episode in episodes]
    terms = Terms(query, matched, stems(" ".join(speakers)))
    return _scored(pool, episodes, matched, terms, weights), terms


def _held(query: Query, pool: Pool, text: str) -> frozenset[str]:
    held = stems(text)
    terms = held.intersection(query.terms)
    return (
        terms.union(alias for alias, name in pool.aliases.items() if name <= held) if pool.aliases else terms
    )


def _scored(
    pool: Pool,
    memories: Sequence[FactCandidate] | Sequence[EpisodeCandidate],
    matched: Sequence[frozenset[str]],
    terms: Terms,
    weights: Weights,
) -> dict[str, Scored]:
    scored = {}
    for memory, held in zip(memories, matched, strict=True):
        vector = weights.vector * pool.similarity(memory.closeness)
        text = weights.text * terms.covered(held) * _brevity(memory) if held else 0.0
        scored[memory.id] = Scored(memory, {"vector": vector, "text": text}, vector + text, held)
    return scored


def _brevity(memory: Candidate) -> float:
    length = memory.length if isinstance(memory, EpisodeCandidate) else 0
    if length <= _USUAL_CHARACTERS:
        return 1.0
    return 1 / (1 + _LENGTH_DISCOUNT * math.log(length / _USUAL_CHARACTERS))


def _other_names(query: Query, vocabulary: Vocabulary, predicate: str) -> frozenset[str]:
    rules = vocabulary.predicates.get(predicate)
    names = _name_stems((*rules.synonyms, rules.inverse or "")) if rules else ()
    return frozenset(term for name in names if name <= query.terms.keys() for term in name)


@lru_cache(maxsize=1024)
def _name_stems(names: tuple[str, ...]) -> list[frozenset[str]]:
    return [frozenset(stem(word) for word in words(name) if word not in listed("function")) for name in names]


def best(scored: Mapping[str, Scored], count: int | None = None) -> list[Scored]:
    """Of two that tie, the later said leads."""
    return sorted(scored.values(), key=lambda each: (-each.total, -each.memory.said_at, each.memory.id))[
        :count
    ]
