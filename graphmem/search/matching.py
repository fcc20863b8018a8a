"""How well a memory's own words and meaning match a query."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from graphmem.core.vocabulary import Vocabulary
from graphmem.search.candidates import Candidate, Candidates, EpisodeCandidate
from graphmem.search.query import Query
from graphmem.search.scored import C, Scored, ScoredEpisode, ScoredFact
from graphmem.text.words import changes, forms, listed, stem, stems, tells_of_change, words

# A memory's own match: what holding all of the query's words counts, beside having the same vector.
OWN_MATCH = {"vector": 1.0, "words": 0.55}
# What a memory gains, as a share of its match, for holding the query's names whole.
WHOLE_NAMES = 0.5
# Rarity is counted among the candidates, as if they were drawn from this many memories. Lucene's own
# counts span all namespaces, so with them one user's words would move another's results.
_COLLECTION = 200
# A text longer than this holds any word more easily, and its matches count for less.
_USUAL_CHARACTERS = 300
_LENGTH_DISCOUNT = 0.15


class _Finder:
    """Finds a query's terms in a text, and stems only the words that start as one of them does."""

    def __init__(self, candidates: Candidates) -> None:
        query = candidates.query
        self._aliases, self._members = candidates.aliases, query.members
        entities = (words(query.text[start:end]) for start, end in candidates.named.values())
        self.phrases = query.phrases | {f" {' '.join(name)} " for name in entities if len(name) > 1}
        # By stem, the term that it stands for.
        self._terms: dict[str, str] = {}
        spellings = [word for name in candidates.aliases.values() for word in name]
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


def match_facts(candidates: Candidates, others: Sequence[Candidates]) -> dict[str, ScoredFact]:
    """A fact also holds the other names of its predicate: `works_at` answers to "employer"."""
    facts, finder = list(candidates.facts.values()), _Finder(candidates)
    query, vocabulary = candidates.query, candidates.rules.vocabulary
    names = {name: _other_names(query, vocabulary, name) for name in {fact.predicate for fact in facts}}
    held = [finder.held(fact.text) | names[fact.predicate] for fact in facts]
    elsewhere = [finder.held(fact.text) for each in others for fact in each.facts.values()]
    return _rows(candidates, finder, facts, held, _shares(query, held + elsewhere, frozenset()))


def match_episodes(
    candidates: Candidates, others: Sequence[Candidates], speakers: Iterable[str]
) -> dict[str, ScoredEpisode]:
    """The names of `speakers` are no terms: a text that holds one is mostly addressed to that person."""
    episodes, finder = list(candidates.episodes.values()), _Finder(candidates)
    held = [finder.held(episode.text) for episode in episodes]
    elsewhere = [finder.held(episode.text) for each in others for episode in each.episodes.values()]
    shares = _shares(candidates.query, held + elsewhere, stems(" ".join(speakers)))
    return _rows(candidates, finder, episodes, held, shares)


def words_beyond(row: Scored[C], around: Iterable[Scored[C]]) -> float:
    """The share of the query that the memories around it hold, and it does not."""
    held = {term: share for each in around for term, share in each.matched.items()}
    return sum([share for term, share in held.items() if term not in row.matched])


def _shares(query: Query, held: Sequence[frozenset[str]], without: frozenset[str]) -> dict[str, float]:
    """The query's stems, each with its share of the query. A rare one has more."""
    counts = Counter(term for terms in held for term in terms)
    size = max(_COLLECTION, 2 * len(held))
    rarity = {
        term: weight * math.log(size / (counts[term] + 1))
        for term, (_, weight) in query.terms.items()
        if term not in without
    }
    # A query of light words alone is not fully answered by a text that holds them.
    whole = max(sum(rarity.values()), math.log(size) / 2)
    return {term: value / whole for term, value in rarity.items()}


def _rows(
    candidates: Candidates,
    finder: _Finder,
    memories: Sequence[C],
    held: Sequence[frozenset[str]],
    shares: Mapping[str, float],
) -> dict[str, Scored[C]]:
    rows = {}
    for memory, terms in zip(memories, held, strict=True):
        matched = {term: shares.get(term, 0.0) for term in terms}
        features = {"vector": memory.similarity, "words": sum(matched.values()) * _brevity(memory)}
        own = sum([weight * features[name] for name, weight in OWN_MATCH.items()])
        if terms and candidates.query.members:
            kinds = set(kinds_held(candidates.query.members, words(memory.text)))
            features["of_the_kind"] = sum([matched[term] for term in kinds])
        rows[memory.id] = Scored(memory, candidates.namespace, matched, own, features)
    _add_whole_names(finder, [row for row in rows.values() if row.matched] if finder.phrases else [])
    return rows


def _add_whole_names(finder: _Finder, rows: Sequence[Scored[C]]) -> None:
    """ "Bay 31 holds pallet 7" has the name "Bay 31", and "Bay 7 holds pallet 31" only its words.

    People shorten a name when they use it again, so one without a number counts only against a look-alike.
    """
    held = [(row, finder.whole(row.memory.text)) for row in rows]

    def looks_alike(phrase: str, row: Scored[C], whole: frozenset[str]) -> bool:
        # "EOS 80D" is no look-alike of "Canon EOS": both are pieces of one longer name.
        parts = stems(phrase)
        return parts <= row.matched.keys() and all(parts.isdisjoint(stems(each)) for each in whole)

    contested = {
        phrase
        for phrase in finder.phrases
        if any(map(str.isdigit, phrase)) or any(looks_alike(phrase, *each) for each in held)
    }
    for row, whole in held if contested else ():
        row.whole_names = len(whole & contested) / len(contested)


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
