"""How well a memory's own words and meaning match a query."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from graphmem.core.vocabulary import Vocabulary
from graphmem.search.candidates import Candidate, EpisodeCandidate, FactCandidate, Pool
from graphmem.search.query import Query
from graphmem.search.scores import C, Scored, ScoredEpisode, ScoredFact, Weights
from graphmem.text.words import changes, forms, listed, stem, stems, tells_of_change, words

# Rarity is counted among the candidates, as if they were drawn from this many memories. Lucene's own
# counts span all namespaces, so with them one user's words would move another's results.
_COLLECTION = 200
# A text longer than this holds any word more easily, and its matches count for less.
_USUAL_CHARACTERS = 300
_LENGTH_DISCOUNT = 0.15
# Holding the query's names whole counts this many times the weight of names.
_WHOLE_NAMES = 2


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
        return sum([self._shares.get(term, 0.0) for term in terms])


class _Finder:
    """Finds a query's terms in a text, and stems only the words that start as one of them does."""

    def __init__(self, query: Query, pool: Pool) -> None:
        self._aliases, self._members = pool.aliases, query.members
        entities = (words(query.text[start:end]) for start, end in pool.named.values())
        self.phrases = query.phrases | {f" {' '.join(name)} " for name in entities if len(name) > 1}
        # By stem, the term that it stands for.
        self._terms: dict[str, str] = {}
        spellings = [word for name in pool.aliases.values() for word in name]
        for term, (word, _) in query.terms.items():
            verbs = changes().get(term, []) if query.present_tense else []
            self._terms |= {stem(verb): term for verb in verbs}
            spellings += [form for each in (word, term, *verbs) for form in forms(each)]
        self._terms |= {term: term for term in query.terms}
        self._starts = tuple({spelling[: 2 if len(spelling) < 4 else 3] for spelling in spellings})

    def held(self, text: str) -> frozenset[str]:
        spelled = words(text)
        said = {
            (stem(word), then) for word, then in pairwise([*spelled, ""]) if word.startswith(self._starts)
        }
        terms = [
            term
            for each, then in said
            if (term := self._terms.get(each)) and (term == each or tells_of_change(each, then))
        ]
        if self._aliases:
            terms += [alias for alias, name in self._aliases.items() if name <= dict(said).keys()]
        if self._members:
            terms += kinds_held(self._members, spelled)
        return frozenset(terms)

    def whole(self, text: str) -> frozenset[str]:
        spaced = f" {' '.join(words(text))} "
        return frozenset(phrase for phrase in self.phrases if phrase in spaced)


def kinds_held(members: Mapping[str, frozenset[str]], spelled: Iterable[str]) -> list[str]:
    """The terms that these words answer by being of their kind."""
    singulars = (word if word in members else word.removesuffix("s") for word in spelled)
    return [term for word in singulars if word in members for term in members[word]]


def match_facts(
    query: Query, pool: Pool, vocabulary: Vocabulary, weights: Weights
) -> tuple[dict[str, ScoredFact], Terms]:
    """A fact also holds the other names of its predicate: `works_at` answers to "employer"."""
    facts, finder = list(pool.facts.values()), _Finder(query, pool)
    others = {name: _other_names(query, vocabulary, name) for name in {fact.predicate for fact in facts}}
    matched = [finder.held(fact.text) | others[fact.predicate] for fact in facts]
    terms = Terms(query, matched + _elsewhere(pool, finder, FactCandidate), frozenset())
    return _with_names(_scored(pool, facts, matched, terms, weights), finder, weights), terms


def match_episodes(
    query: Query, pool: Pool, speakers: Iterable[str], weights: Weights
) -> tuple[dict[str, ScoredEpisode], Terms]:
    """The names of `speakers` are no terms: a text that holds one is mostly addressed to that person."""
    episodes, finder = list(pool.episodes.values()), _Finder(query, pool)
    matched = [finder.held(episode.text) for episode in episodes]
    terms = Terms(query, matched + _elsewhere(pool, finder, EpisodeCandidate), stems(" ".join(speakers)))
    return _with_names(_scored(pool, episodes, matched, terms, weights), finder, weights), terms


def _elsewhere(pool: Pool, finder: _Finder, kind: type[Candidate]) -> list[frozenset[str]]:
    return [finder.held(each.text) for each in pool.elsewhere if isinstance(each, kind)]


def _with_names(memories: dict[str, Scored[C]], finder: _Finder, weights: Weights) -> dict[str, Scored[C]]:
    """ "Bay 31 holds pallet 7" has the name "Bay 31", and "Bay 7 holds pallet 31" only its words."""
    holding = [each for each in memories.values() if each.matched] if finder.phrases else []
    for scored in holding:
        scored.phrases = finder.whole(scored.memory.text)
    contested = {phrase for phrase in finder.phrases if _is_contested(phrase, holding)}
    for scored in holding if contested else ():
        share = len(scored.phrases & contested) / len(contested)
        scored.add("names", _WHOLE_NAMES * weights.names * scored.own * share)
    return memories


def _is_contested(phrase: str, memories: Sequence[Scored[C]]) -> bool:
    """People shorten a name when they use it again, so having it whole counts only against a look-alike."""
    parts = stems(phrase)
    numbered = any(map(str.isdigit, phrase))
    return numbered or any(parts <= each.matched and phrase not in each.phrases for each in memories)


def _scored(
    pool: Pool, memories: Sequence[C], matched: Sequence[frozenset[str]], terms: Terms, weights: Weights
) -> dict[str, Scored[C]]:
    worth = {held: weights.text * terms.covered(held) for held in set(matched)}
    scored = {}
    for memory, held in zip(memories, matched, strict=True):
        vector, text = weights.vector * pool.similarity(memory.closeness), worth[held] * _brevity(memory)
        scored[memory.id] = Scored(
            memory, {"vector": vector, "text": text}, vector + text, vector + text, held
        )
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
