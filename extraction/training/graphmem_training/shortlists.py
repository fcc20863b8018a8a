"""A search's candidates for each of a life's questions, chosen in this process as the store's indexes would.

Storing the chats and asking Neo4j takes many times as long, and training asks tens of thousands of times.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import NamedTuple

import numpy as np

from graphmem import Claim, Policy, Schema, SentenceTransformerEmbedder
from graphmem.core.identity import entity_key
from graphmem.core.protocol import speaker_lead
from graphmem.core.settings import Rules
from graphmem.embedding.checked import CheckedEmbedder
from graphmem.inputs import OPEN
from graphmem.search.candidates import Candidate, Candidates, EpisodeCandidate, FactCandidate, StatedFact
from graphmem.search.fetch.indexes import Breadth
from graphmem.search.query import Query
from graphmem.search.scored import AnyScored
from graphmem.search.timeliness import TOLD_AFTER, TOLD_BEFORE
from graphmem.search.walk import HOPS
from graphmem.text.words import stems
from graphmem_training.memories import Asked, Life

_RULES, _BREADTH = Rules(Schema(), Policy()), Breadth.of(10)
_EMBEDDED_CHARACTERS, _REPLIED_CHARACTERS = 400, 120
# An entity with more facts is a hub, from which no hop is taken.
_HUB = 8


class Example(NamedTuple):
    asked: Asked
    candidates: Candidates
    # By a fact's id, the words that state it.
    words: Mapping[str, str]

    def answers(self, row: AnyScored) -> set[str]:
        """Those of the answering episodes that the row is, or is stated by."""
        return set(self.asked.answers).intersection(getattr(row.memory, "episode_ids", [row.memory.id]))


@cache
def _models() -> tuple[SentenceTransformerEmbedder, np.ndarray]:
    embedder = SentenceTransformerEmbedder()
    return embedder, CheckedEmbedder(embedder).background


class _Store:
    """A life's episodes and facts. Their ids differ, so one table of similarities serves both."""

    def __init__(self, life: Life) -> None:
        self.episodes: dict[str, EpisodeCandidate] = {}
        self.facts: dict[str, FactCandidate] = {}
        self.words: dict[str, str] = {}
        self._enders: dict[str, str] = {}
        self._next: dict[str, str] = {}
        self._stated: dict[str, list[str]] = defaultdict(list)
        self._by_subject: dict[str, list[str]] = defaultdict(list)
        for message in life.messages:
            self._add(life, message["content"][0], message["session"], message["at"])
        self.memories: dict[str, Candidate] = {**self.episodes, **self.facts}
        self._stems = {id: stems(each.text) for id, each in self.memories.items()}
        self._counts = Counter(term for terms in self._stems.values() for term in terms)
        self._entities = {name for each in self.facts.values() for name in (each.subject_id, each.object_id)}

    def _add(self, life: Life, turn: Mapping[str, str], session: str, at: datetime) -> None:
        id, text, reading = turn["id"], turn["content"], life.readings[turn["id"]]
        last = next(reversed(self.episodes.values()), None)
        last = last if last and last.thread == session else None
        self.episodes[id] = episode = EpisodeCandidate(
            id=id,
            text=text,
            length=len(text),
            similarity=0.0,
            said_at=at.timestamp(),
            speaker=turn["name"],
            role=turn["role"],
            thread=session,
            importance=reading.importance or 0.0,
            previous=last and last.id,
            replies_to=last.text[-_REPLIED_CHARACTERS:] if last and last.speaker != turn["name"] else "",
        )
        if last:
            self._next[last.id] = id
        for claim in reading.claims:
            self._apply(claim, episode)

    def _apply(self, claim: Claim, episode: EpisodeCandidate) -> None:
        subject, predicate, value = claim.subject, claim.predicate or "", claim.object or ""
        id = "|".join((entity_key(subject), predicate, entity_key(value)))
        if claim.kind == "stop":
            old, stated = self.facts[id], self._stated[episode.id]
            old.end = min(old.end, episode.said_at)
            old.superseded = not old.is_note and any(self.facts[each].slot == old.slot for each in stated)
            self._enders.setdefault(id, episode.id)
            return
        if id not in self.facts:
            self._by_subject[entity_key(subject)].append(id)
            self.words[id] = episode.text[slice(*claim.quote)] if claim.quote else episode.text
            self.facts[id] = FactCandidate(
                id=id,
                text=_RULES.vocabulary.sentence(subject, predicate, value, claim.scope),
                similarity=0.0,
                said_at=episode.said_at,
                subject=subject,
                subject_id=entity_key(subject),
                object_id=entity_key(value),
                predicate=predicate,
                start=episode.said_at,
                end=OPEN.timestamp(),
                category=claim.category,
            )
        self.facts[id].episode_ids.append(episode.id)
        self._stated[episode.id].append(id)

    def texts(self) -> list[str]:
        """As they are embedded, in the order of `memories`."""
        said = (speaker_lead(each.speaker) + each.text for each in self.episodes.values())
        return [text[:_EMBEDDED_CHARACTERS] for text in (*said, *(each.text for each in self.facts.values()))]

    def candidates(
        self, query: Query, now: datetime, near: Mapping[str, float], also: Sequence[str]
    ) -> Candidates:
        named = {key: place for key, place in query.names.items() if key in self._entities}
        facts = self._fact_ids(query, near, named)
        sources = [id for fact in facts[:5] for id in self.facts[fact].episode_ids]
        episodes = dict.fromkeys([*self._episode_ids(query, near), *sources, *also])
        episodes |= {self._enders[f]: None for id in episodes for f in self._stated[id] if f in self._enders}
        return Candidates(
            namespace="",
            query=query,
            rules=_RULES,
            moment=now.timestamp(),
            named=named,
            facts={id: replace(self.facts[id], similarity=near[id]) for id in facts},
            episodes={id: self._episode(id, near) for id in episodes},
        )

    def _episode(self, id: str, near: Mapping[str, float]) -> EpisodeCandidate:
        stated = [
            StatedFact(
                each, near[each], self.facts[each].category, each in self._enders, self._enders.get(each)
            )
            for each in self._stated[id]
        ]
        return replace(self.episodes[id], similarity=near[id], stated=stated)

    def _worded(self, query: Query, ids: Iterable[str]) -> list[str]:
        wanted = stems(" ".join(query.weighty_words))
        rarity = {term: np.log(len(self._stems) / (self._counts[term] + 0.5)) for term in wanted}
        held = {
            id: sum(rarity[each] for each in shared) for id in ids if (shared := wanted & self._stems[id])
        }
        return heapq.nlargest(_BREADTH.worded, held, held.__getitem__)

    def _fact_ids(self, query: Query, near: Mapping[str, float], named: Iterable[str]) -> list[str]:
        nearest = heapq.nlargest(_BREADTH.facts, self.facts, near.__getitem__)
        worded, walked = self._worded(query, self.facts), []
        entities = [*named, *(self.facts[id].object_id for id in nearest[:2] + worded[:2])]
        for _ in range(min(HOPS, query.relations + 1)):
            ways = (self._by_subject.get(entity, []) for entity in dict.fromkeys(entities))
            steps = [id for ids in ways if len(ids) <= _HUB for id in ids][: _BREADTH.worded]
            walked += steps
            entities = [self.facts[id].object_id for id in steps]
        return list(dict.fromkeys(nearest + worded + walked))

    def _episode_ids(self, query: Query, near: Mapping[str, float]) -> list[str]:
        by_meaning = sorted(self.episodes, key=near.__getitem__, reverse=True)
        lists = [by_meaning[: _BREADTH.episodes], self._worded(query, self.episodes)]
        if period := query.period:
            start, end = period.start.timestamp() - TOLD_BEFORE, period.end.timestamp() + TOLD_AFTER
            lists.append(
                [id for id in by_meaning if start <= self.episodes[id].said_at < end][: _BREADTH.worded]
            )
        around = [id for ids in lists for id in ids[: _BREADTH.leading]]
        for _ in range(2):
            around += [
                other for id in around for other in (self.episodes[id].previous, self._next.get(id)) if other
            ]
        return [id for ids in (*lists, around) for id in ids]


def examples(life: Life, *, with_answers: bool = False) -> Iterator[Example]:
    """`with_answers` adds the answering episodes that the indexes would miss."""
    (embedder, background), store = _models(), _Store(life)
    vectors = embedder.embed_queries([asked.text for asked in life.questions])
    unrelated = (vectors @ background)[:, None]
    cosines = vectors @ embedder.embed_documents(store.texts()).T
    now = life.asked_at
    for asked, row in zip(life.questions, ((cosines - unrelated) / (1 - unrelated)).clip(0), strict=True):
        near = dict(zip(store.memories, row.tolist(), strict=True))
        found = store.candidates(Query.read(asked.text, now), now, near, asked.answers * with_answers)
        yield Example(asked, found, store.words)
