"""Later messages that seem to contradict a fact, though the extractor did not end it.

This only decides what a prompt shows side by side, so a wrong guess costs a line and changes no fact.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from graphmem.core.results import Episode, Fact
from graphmem.inputs import OPEN
from graphmem.search import filtering
from graphmem.search.query import lucene
from graphmem.search.selection import Selection
from graphmem.store import memories
from graphmem.store.fallback import read_with_fallback
from graphmem.store.views import View
from graphmem.text.words import changes, listed, listed_stems, stem, stems, tells_of_change, words

_MESSAGES, _CHARACTERS = 60, 2000
_CLAUSE = re.compile(r"[^.!?;\n]+[.!?;\n]?")
# How many words may stand between a denial and what it denies.
_REACH = 2


def later_doubts(view: View, selection: Selection, facts: Sequence[Fact]) -> dict[str, Episode]:
    """By fact, the latest message against it."""
    vocabulary = view.rules.vocabulary
    rivals = [_Rival(fact, vocabulary.rule(fact.predicate).one) for fact in facts]
    found = {}
    for id, text, speaker, at in _later_messages(view, selection, rivals):
        clauses = [_Clause(each) for each in _CLAUSE.findall(text) if not each.endswith("?")]
        for rival in rivals:
            if rival.may_follow(id, at) and any(rival.contradicted(each, speaker) for each in clauses):
                found[rival.fact.id] = id
    episodes = {
        each.id: each.public(view.rules.policy, view.now)
        for each in memories.read_episodes(view, found.values())
        if filtering.episode_passes(selection.filter, each)
    }
    return {fact: episodes[id] for fact, id in found.items() if id in episodes}


def _later_messages(
    view: View, selection: Selection, rivals: Sequence["_Rival"]
) -> Iterable[tuple[str, str, str, float]]:
    """Oldest first."""
    query = lucene(view.space.key, dict.fromkeys(word for rival in rivals for word in rival.spellings))
    if not query:
        return []
    row = read_with_fallback(
        view.space.runtime.connection,
        "search/later_messages",
        space=view.space.key,
        asked={"words": query, "needs": selection.filter.needs},
        after=min(rival.said_at for rival in rivals),
        said_by=selection.as_of or OPEN,
        known_at=selection.known_at or OPEN,
        limit=_MESSAGES,
        characters=_CHARACTERS,
    )[0]
    return sorted(row["messages"], key=lambda message: message[-1])


class _Clause:
    def __init__(self, text: str) -> None:
        self.words = words(text)
        self.stems = [stem(word) for word in self.words]
        spaced = f" {' '.join(self.words)} "
        self.supposes = not listed("supposing").isdisjoint(self.words)
        self.ends = any(f" {phrase} " in spaced for phrase in listed("ending"))

    def denies(self, wanted: frozenset[str]) -> bool:
        return any(
            word in listed("denial") and not wanted.isdisjoint(self.stems[place + 1 : place + 2 + _REACH])
            for place, word in enumerate(self.words)
        )


class _Rival:
    """A fact, as a later message would speak against it."""

    def __init__(self, fact: Fact, one_value: bool) -> None:
        self.fact, self.said_at = fact, fact.confirmed_at or fact.recorded_at
        value, relation = _content(fact.object), _content(fact.predicate)
        self._value, self._relation = frozenset(map(stem, value)), frozenset(map(stem, relation))
        verbs = [verb for each in self._relation for verb in changes().get(each, ())] if one_value else []
        self._changes, self._one_value = frozenset(map(stem, verbs)), one_value
        self._negative = not listed("against").isdisjoint(words(fact.predicate))
        self.spellings = [*value, *verbs, *(relation if one_value else ())]

    def may_follow(self, episode_id: str, at: float) -> bool:
        return at > self.said_at.timestamp() and episode_id not in self.fact.episode_ids

    def contradicted(self, clause: _Clause, speaker: str) -> bool:
        if clause.supposes or not self._is_about(clause, speaker):
            return False
        if self._value and 2 * len(self._value.intersection(clause.stems)) >= len(self._value):
            # "No peanuts, please" agrees with an allergy, and "I'm not allergic to peanuts" does not.
            return clause.ends or clause.denies(
                self._relation if self._negative else self._relation | self._value
            )
        renewed = bool(self._relation) and self._relation <= set(clause.stems)
        renewed = renewed and not listed("renewal").isdisjoint(clause.words)
        return self._one_value and (renewed or self._changed(clause))

    def _changed(self, clause: _Clause) -> bool:
        return any(
            word.endswith("ed") and stem(word) in self._changes and tells_of_change(stem(word), then)
            for word, then in pairwise([*clause.words, ""])
        )

    def _is_about(self, clause: _Clause, speaker: str) -> bool:
        if self.fact.subject.casefold() not in (speaker.casefold(), "we"):
            return not (stems(self.fact.subject) - listed_stems("function")).isdisjoint(clause.stems)
        # People leave out "I", but not "she" or "my sister".
        own = not listed("self").isdisjoint(clause.words)
        return own or (listed("others") | listed("relatives")).isdisjoint(clause.words)


def _content(text: str) -> list[str]:
    return [word for word in words(text[:200]) if word not in listed("function")]
