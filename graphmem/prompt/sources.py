"""The words behind a memory: for a fact, its statement in the message that it was read from."""

import re
from collections.abc import Iterable, Sequence

from graphmem.core.identity import pair_key
from graphmem.core.records import TOLD, StoredFact
from graphmem.core.results import Episode, Fact
from graphmem.ledger.known_at import known_facts, lane_claims
from graphmem.prompt import spans
from graphmem.prompt.quotes import Quote
from graphmem.search import filtering
from graphmem.search.selection import Selection
from graphmem.store import memories
from graphmem.store.space import View
from graphmem.text.echoes import is_echo
from graphmem.text.words import listed_stems, stems, words

# A message of this many characters is quoted whole, and of a longer one about as many.
BRIEF = 320
# Where room is scarce, only one of this many is, and of a longer one the statement.
SHORT = 120
# How many of a message's statements may be quoted on their own.
_STATEMENTS = 30
# How many of a fact's first and last sources are tried, with a filter and without.
_FILTERED_SOURCES, _SOURCES = 50, 1


class Sources:
    """One namespace's memories, each read once. What the selection leaves out counts as missing."""

    def __init__(self, view: View, selection: Selection) -> None:
        self.view, self.selection, self.namespace = view, selection, view.space.name
        self.episodes: dict[str, Episode] = {}
        self.facts: dict[str, Fact] = {}
        # By fact, the key that its claims share.
        self.pairs: dict[str, str] = {}
        # The episodes whose facts a caller gave.
        self.told: set[str] = set()
        # By episode, the start and end of each claim's words. Empty for a claim that has none.
        self.statements: dict[str, list[list[int]]] = {}
        self._asked: set[tuple[str, str]] = set()

    def read(self, facts: Iterable[str] = (), episodes: Iterable[str] = ()) -> None:
        view, filter = self.view, self.selection.filter
        stated, said = memories.read_both(view, self._new("fact", facts), self._new("episode", episodes))
        self.pairs |= {fact.id: pair_key(fact.subject_id, fact.object_id) for fact in stated}
        self.facts |= {fact.id: fact for fact in memories.public_facts(view, self._visible(stated))}
        known_at = self.selection.known_at
        for each in said:
            echo = each.role != "user" and is_echo(each.text)
            unknown = known_at and each.recorded_at > known_at
            if not (echo or unknown) and (not filter or filtering.episode_passes(filter, each)):
                self.episodes[each.id] = each.public(view.rules.policy, view.now)
                self.told.update([each.id] if each.read_by == TOLD else [])

    def read_statements(self, quotes: Iterable[Quote]) -> None:
        if ids := [
            each.memory.id for each in quotes if isinstance(each.memory, Episode) and each.by_a_person
        ]:
            rows = self.view.run("prompt/gists", asked={"ids": ids}, limit=_STATEMENTS)
            self.statements |= {id: sorted(places) for id, places in rows[0]["episodes"]}

    def quotes(self, facts: Sequence[Fact], whole: int = BRIEF) -> list[Quote]:
        """For each fact, its statement. A message of up to `whole` characters is quoted whole."""
        count = _FILTERED_SOURCES if self.selection.filter else _SOURCES
        self.read(episodes=(id for f in facts for id in (*f.episode_ids[:count], *f.episode_ids[-count:])))
        return [self._statement(fact, whole) for fact in facts]

    def opening(self, episode: Episode) -> Quote:
        """For a message that no query points into."""
        return Quote.of(self.namespace, episode, spans.matching(episode.text, (), 2 * BRIEF))

    def _statement(self, fact: Fact, whole: int) -> Quote:
        found = [self.episodes[id] for id in fact.episode_ids if id in self.episodes]
        episode = min(found, key=lambda each: each.withdrawn_at is not None, default=None)
        if episode is None or (episode.id in self.told and not _spells_out(episode, fact)):
            return Quote.of(self.namespace, fact)
        text = episode.text
        for said in filter(None, (fact.words, fact.object)):
            if place := re.search(re.escape(said[: 2 * BRIEF]), text, re.IGNORECASE):
                return Quote.of(self.namespace, episode, spans.around(text, place.span(), whole))
        return Quote.of(self.namespace, episode, spans.matching(text, words(fact.object[:BRIEF]), BRIEF))

    def _new(self, kind: str, ids: Iterable[str]) -> list[str]:
        new = [id for id in ids if (kind, id) not in self._asked]
        self._asked.update((kind, id) for id in new)
        return new

    def _visible(self, facts: list[StoredFact]) -> list[StoredFact]:
        view, filter, known_at = self.view, self.selection.filter, self.selection.known_at
        if facts and known_at:
            ids, claims = {fact.id for fact in facts}, lane_claims(view, facts)
            facts = [fact for fact in known_facts(view, known_at, claims) if fact.id in ids]
        if not (facts and filter):
            return facts
        passing = filtering.passing_facts(view, filter, {fact.id: fact.tags for fact in facts}, known_at)
        return [fact for fact in facts if fact.id in passing]


def content_stems(text: str) -> frozenset[str]:
    return stems(text[:2000]) - listed_stems("function")


def _spells_out(episode: Episode, fact: Fact) -> bool:
    """A caller may give facts with a text that does not say them, such as "Noted."."""
    own = fact.subject.casefold() in (episode.speaker.casefold(), "we")
    named = f"{'' if own else fact.subject} {fact.object} {fact.scope or ''}"
    return content_stems(named) <= stems(f"{episode.topic or ''} {episode.text[:20_000]}")
