"""The demo's six months, played through a real `Memory` whose clock follows the story."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np

from graphmem import AddResult, Counts, Episode, ErasureReport, Hit, Memory, TickReport
from graphmem.errors import ConflictError

# Month, day and note.
NOTES = (
    (1, 5, "I live in Porto."),
    (1, 8, "I'm allergic to peanuts."),
    (1, 15, "Uses Express for the API gateway"),
    (1, 21, "ok, thanks, talk later!"),
    (1, 27, "I work at Borel."),
    (2, 3, "Ugh, the printer is jammed again."),
    (2, 10, "Express middleware patterns for auth"),
    (2, 24, "Haha, nice one."),
    (3, 12, "Evaluating Fastify as Express replacement"),
    (4, 2, "Finally moved to Graz last week!"),
    (4, 20, "Migrated main service to Fastify"),
    (5, 18, "Trying Hono for the new edge service"),
)
LAST_NOTE = (6, 20, "Moved the API gateway from Express to Fastify")
_FRAMEWORK = "What web framework do I use?"
_MARK = {"demo": True}
_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Told:
    at: datetime
    text: str
    result: AddResult


@dataclass(frozen=True, slots=True)
class Comparison:
    """The notes nearest to the question under the same embedding model, beside graphmem's hits."""

    question: str
    as_of: datetime | None
    vector_search: list[Episode]
    graphmem: list[Hit]


@dataclass(frozen=True, slots=True)
class Fading:
    tick: TickReport
    episodes: list[Episode]


class Story:
    """Opening it erases an earlier demo, and refuses a namespace that holds anything else."""

    def __init__(self, namespace: str) -> None:
        today = datetime.now(UTC)
        self._year = today.year if today.month > 6 else today.year - 1
        self._now = self._date(1, 1)
        self._memory = Memory(namespace, clock=lambda: self._now)

    def __enter__(self) -> Self:
        try:
            self._clear()
        except BaseException:
            self._memory.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._memory.close()

    def play(self) -> dict[str, Any]:
        return {
            "namespace": self._memory.namespace,
            "notes": self.tell_months(),
            "questions": self.ask_in_june(),
            "last_note": self.tell_last_note(),
            "asked_again": self.ask_again(),
            "decay": self.fade(),
        }

    def tell_months(self) -> list[Told]:
        return [self._tell(*note) for note in NOTES]

    def ask_in_june(self) -> list[Comparison]:
        self._now = self._date(6, 15)
        return [self._ask("Where do I live?"), self._ask(_FRAMEWORK), self._ask(_FRAMEWORK, self._date(2, 1))]

    def tell_last_note(self) -> Told:
        return self._tell(*LAST_NOTE)

    def ask_again(self) -> Comparison:
        return self._ask("What do I use for the API gateway?")

    def fade(self) -> Fading:
        self._now = self._date(6, 30)
        tick = self._memory.decay_tick()
        episodes = self._memory.episodes(include_archived=True)
        return Fading(tick, sorted(episodes, key=lambda each: -each.strength))

    def _clear(self) -> None:
        memory = self._memory
        # An erasure refuses a filter whose key no memory has.
        played = memory.episodes(where=_MARK, include_archived=True, limit=1)
        earlier = memory.forget_all(where=_MARK, dry_run=True) if played else ErasureReport()
        if memory.stats().total != Counts(facts=len(earlier.facts), episodes=len(earlier.episodes)):
            raise ConflictError(
                f"The namespace {memory.namespace!r} holds memories that are not the demo's, or that are "
                "held. Give the demo another with --namespace."
            )
        if played:
            memory.forget_all(where=_MARK)

    def _tell(self, month: int, day: int, text: str) -> Told:
        self._now = self._date(month, day)
        return Told(self._now, text, self._memory.add(text, metadata=_MARK))

    def _ask(self, question: str, as_of: datetime | None = None) -> Comparison:
        encoder, notes = self._memory._space.runtime.encoder, self._memory.episodes(include_archived=True)
        cosines = encoder.documents([note.text for note in notes]) @ encoder.query(question)
        nearest = [notes[index] for index in np.argsort(-cosines)[:_SHOWN]]
        return Comparison(question, as_of, nearest, self._memory.search(question, _SHOWN, as_of=as_of))

    def _date(self, month: int, day: int) -> datetime:
        return datetime(self._year, month, day, tzinfo=UTC)
