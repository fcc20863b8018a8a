"""What an extractor is told of the store: the turns before its messages, and the facts that they bear on."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any, overload

import numpy as np

from graphmem import inputs
from graphmem.core.identity import entity_key
from graphmem.core.properties import time
from graphmem.core.protocol import ALSO_CALLED, MACHINE_ROLES, Context, KnownFact, Lookup, Message
from graphmem.core.records import StoredFact
from graphmem.embedding.checked import Array
from graphmem.ledger.entities import Aliases
from graphmem.ledger.log import alias_claims
from graphmem.store import memories
from graphmem.store.connection import wire_vector
from graphmem.store.fallback import read_with_fallback
from graphmem.store.space import View
from graphmem.store.vectors import Vectors
from graphmem.writing.conversation import UNSTORED, Place, Stretch, stretches
from graphmem.writing.extracting import Outcome, read

_FACTS_PER_SPEAKER, _FACTS_PER_NAME, _LATEST_FACTS = 100, 12, 30
_NAME_WORDS, _NAMES = 4, 20_000
_NEAREST, _EACH, _LOOKUP_WORDS, _LOOKUPS_AT_ONCE = 8, 6, 200, 64
_WORD = re.compile(r"\w(?:[\w+#.-]*[\w+#])?")


@dataclass(frozen=True, slots=True)
class Rewind:
    """For messages that are read again or rewritten: how to see the store as it was before them."""

    # The counter's value for the first of them.
    before: int
    # Episodes whose facts do not count, and the texts of those that are about to be erased (None) or blanked.
    hidden: Collection[str] = ()
    texts: dict[str, str | None] = field(default_factory=dict)
    # Facts that held then, though the store no longer says so.
    restored: Sequence[KnownFact] = ()


@dataclass(slots=True)
class Readings:
    """What the extractor made of some messages, by their ids."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    # The stored episodes that these readings depend on.
    cited: set[str] = field(default_factory=set)
    # Whether a stored message that speaks of a change was said after one of them.
    late: bool = False
    # Whether they were read in several parts, so that a later one did not see an earlier one's facts.
    split: bool = False


def read_in_context(
    view: View,
    messages: Sequence[Message],
    vectors: Vectors,
    places: Mapping[str, Place] | None = None,
    rewind: Rewind | None = None,
) -> Readings:
    """Each is read after the turns before its place, which without one in `places` is its own time."""
    places = {each.id: (each.at, UNSTORED) for each in messages} | dict(places or {})
    readings, offered = Readings(), set()
    for number, stretch in enumerate(stretches(view, messages, places)):
        surroundings = _Surroundings(view, stretch, vectors, rewind)
        outcomes = read(view, stretch.messages, surroundings.context)
        readings.outcomes |= {
            each.id: outcome for each, outcome in zip(stretch.messages, outcomes, strict=True)
        }
        readings.late |= stretch.late
        readings.split = number > 0
        offered |= surroundings.offered
    cited = {id for outcome in readings.outcomes.values() for id in outcome.cited}
    readings.cited = (offered & cited) - readings.outcomes.keys()
    return readings


class _Surroundings:
    """`offered` has every episode that the extractor has been shown, or shown a fact of."""

    def __init__(self, view: View, stretch: Stretch, vectors: Vectors, rewind: Rewind | None) -> None:
        self._view, self._vectors, self._rewind = view, vectors, rewind
        self._people = [message for message in stretch.messages if message.role not in MACHINE_ROLES]
        self._earliest = min(message.at for message in stretch.messages)
        texts = rewind.texts if rewind else {}
        recent = [
            message.model_copy(update={"text": text})
            for message in stretch.recent
            if (text := texts.get(message.id, message.text)) is not None
        ]
        self.offered = {message.id for message in recent}
        self.context = Context(
            view.rules.vocabulary, recent, _OnFirstUse(self._facts), self._embed, self._candidates
        )

    def _embed(self, texts: Sequence[str]) -> Array:
        """The write needs many of the same vectors, so they are kept for it."""
        if not texts:
            return self._view.space.runtime.encoder.documents(texts)
        self._vectors.prepare(texts)
        return np.stack(self._vectors.require(texts))

    def _facts(self) -> list[KnownFact]:
        texts = (text for message in self._people for text in (message.topic or "", message.text))
        phrases = (name for text in texts for name in _phrases(text))
        row = self._view.run(
            "store/read_known_facts",
            speakers=list({"we", *(entity_key(message.speaker) for message in self._people)}),
            per_speaker=_FACTS_PER_SPEAKER,
            keys=list(dict.fromkeys(islice(phrases, 4 * _NAMES)))[:_NAMES],
            per_name=_FACTS_PER_NAME,
            latest=_LATEST_FACTS,
            now=_utc(self._earliest) if self._rewind else self._view.now,
        )[0]
        return self._shown(row["facts"], self._earliest)

    def _candidates(self, lookups: Sequence[Lookup]) -> list[list[KnownFact]]:
        self._vectors.prepare(text for lookup in lookups for text in lookup.texts)
        space, rows, aliases = self._view.space, [], self._aliases(lookups)
        for start in range(0, len(lookups), _LOOKUPS_AT_ONCE):
            part = lookups[start : start + _LOOKUPS_AT_ONCE]
            asked = {"lookups": [self._asked(each, aliases) for each in part]}
            sizes = {"nearest": _NEAREST, "each": _EACH}
            rows += read_with_fallback(
                space.runtime.connection, "store/find_candidates", space=space.key, asked=asked, **sizes
            )
        return [
            self._shown(row["facts"], lookup.at) + _other_names(lookup, aliases)
            for row, lookup in zip(rows, lookups, strict=True)
        ]

    def _aliases(self, lookups: Sequence[Lookup]) -> Aliases:
        names = (name for each in lookups for name in (*each.names, *(slot[0] for slot in each.slots)))
        hidden = self._rewind.hidden if self._rewind else ()
        return Aliases(claim for claim in alias_claims(self._view, names) if claim.episode not in hidden)

    def _asked(self, lookup: Lookup, aliases: Aliases) -> dict[str, Any]:
        # In lower case and cut to letters and digits, no word is syntax to Lucene.
        terms = dict.fromkeys(
            term for words in lookup.words for term in re.findall(r"[^\W_]{1,40}", words.lower())
        )
        words = " ".join(islice(terms, _LOOKUP_WORDS))
        rule, key = self._view.rules.vocabulary.rule, aliases.key
        return {
            "at": _utc(lookup.at),
            # A database with no vector yet has no size of vector to search by.
            "vectors": list(map(wire_vector, self._vectors.require(lookup.texts)))
            if self._view.header.model
            else [],
            "words": words and f"+space:{self._view.space.key} +text:({words})",
            "slots": [[key(subject), rule(predicate).name] for subject, predicate in lookup.slots],
            "keys": list({each for name in lookup.names for each in (key(name), entity_key(name))}),
        }

    def _shown(self, rows: Iterable[list[Any]], at: datetime) -> list[KnownFact]:
        facts = [
            KnownFact(
                subject,
                predicate,
                value,
                scope,
                current,
                tuple(sources),
                id,
                start and time(start),
                *rest,
            )
            for subject, predicate, value, scope, current, sources, id, start, *rest in rows
        ]
        if self._rewind:
            restored = [
                each for each in self._rewind.restored if not each.valid_from or each.valid_from <= at
            ]
            again = {each.id for each in restored if each.id}
            facts = self._said_before(
                [*(each for each in facts if each.id not in again), *restored], at, self._rewind
            )
        self.offered.update(id for fact in facts for id in fact.episode_ids)
        return facts

    def _said_before(self, facts: Sequence[KnownFact], at: datetime, rewind: Rewind) -> list[KnownFact]:
        sources = memories.read_episodes(self._view, (id for fact in facts for id in fact.episode_ids))
        sound = {each.id for each in sources if (each.at, each.seq) < (at, rewind.before)} - set(
            rewind.hidden
        )
        return [
            replace(fact, episode_ids=tuple(id for id in fact.episode_ids if id in sound))
            if fact.id
            else fact
            for fact in facts
            if not (fact.id and fact.episode_ids) or not sound.isdisjoint(fact.episode_ids)
        ]


def _other_names(lookup: Lookup, aliases: Aliases) -> list[KnownFact]:
    bound = (name for name in lookup.names if aliases.key(name) != entity_key(name))
    return [KnownFact(aliases.spelling[aliases.key(name)], ALSO_CALLED, name) for name in bound]


def as_known(fact: StoredFact) -> KnownFact:
    sources = tuple(fact.episode_ids[-8:])
    return KnownFact(
        fact.subject,
        fact.predicate,
        fact.object,
        fact.scope,
        True,
        sources,
        fact.id,
        fact.valid_from,
        None,
        fact.words,
        fact.category,
    )


class _OnFirstUse(Sequence[KnownFact]):
    """The default extractor asks for candidates, and should not pay for a list that it never reads."""

    def __init__(self, load: Callable[[], list[KnownFact]]) -> None:
        self._load = load

    @cached_property
    def _loaded(self) -> list[KnownFact]:
        return self._load()

    @overload
    def __getitem__(self, index: int) -> KnownFact: ...
    @overload
    def __getitem__(self, index: slice) -> list[KnownFact]: ...
    def __getitem__(self, index: int | slice) -> KnownFact | list[KnownFact]:
        return self._loaded[index]

    def __len__(self) -> int:
        return len(self._loaded)


def _utc(moment: datetime) -> datetime:
    return inputs.instant(moment, "at")


def _phrases(text: str) -> Iterator[str]:
    """Each run of words that could be an entity's key."""
    words = _WORD.findall(entity_key(text) if len(text) < 500 else " ".join(map(entity_key, text.split())))
    for start in range(len(words)):
        for end in range(start + 1, min(start + _NAME_WORDS, len(words)) + 1):
            yield " ".join(words[start:end])[:600]
