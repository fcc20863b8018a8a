"""The labelled chats as memories with dated questions, on which the scorer and the reranker are trained.

The labels stand in for the extractor, which was trained on these chats and so reads them too well.
"""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count, islice, zip_longest
from typing import Any, NamedTuple

from graphmem import Claim, Context, Extraction, Message
from graphmem.core.vocabulary import NOTED
from graphmem.text.words import listed, words
from graphmem_training import corpus
from graphmem_training.labels import Chat, Statement, Turn

START = datetime(2025, 1, 6, 9, tzinfo=UTC)
_CATEGORIES = {"L": "lasting", "I": "instruction", "D": "decision", "T": "task", "E": "event", "P": "passing"}
_IMPORTANCE = {1: 0.45, 2: 0.75, 3: 0.95}
# The shares of statements and of links that an extractor misses in text that is new to it.
_MISSED, _UNLINKED = 0.3, 0.4
# The share of questions that are given their answer's date, and some of its words.
_DATED, _ECHOED = 0.12, 0.6
_ROLES = ("user", "assistant")


class Group(NamedTuple):
    """Sources whose chats are put together, until a memory has this many turns."""

    sources: tuple[str, ...]
    turns: int
    # With None, as many as there are chats for.
    memories: int | None = None


class Asked(NamedTuple):
    text: str
    # The ids of the episodes that answer it, the best first.
    answers: list[str]
    # The reranker was not trained on it.
    held_out: bool


@dataclass
class Life:
    """What goes into one namespace. It is its own extractor."""

    name: str
    messages: list[dict[str, Any]] = field(default_factory=list)
    readings: dict[str, Extraction] = field(default_factory=dict)
    questions: list[Asked] = field(default_factory=list)
    # The messages that make one statement. If one of them answers a question, so does what it states.
    plain: set[str] = field(default_factory=set)

    @property
    def asked_at(self) -> datetime:
        return max((each["at"] for each in self.messages), default=START) + timedelta(days=1)

    def say(self, speaker: str, text: str, at: datetime, reading: Extraction) -> str:
        """Returns the message's id. A session is a day."""
        id = str(len(self.messages))
        role = "assistant" if speaker == "assistant" else "user"
        turn = {"id": id, "role": role, "name": speaker, "content": text}
        self.messages.append({"content": [turn], "session": f"{at:%F}", "at": at})
        self.readings[id] = reading
        return id

    def extract(self, messages: Sequence[Message], context: Context) -> list[Extraction]:
        return [self.readings[message.id] for message in messages]


def lives(chats: Sequence[Chat], groups: Iterable[Group]) -> Iterator[Life]:
    """The chats that are held out come first."""
    asked = sorted(
        (each for each in chats if each.questions), key=lambda c: (not corpus.held_out(c), c.id[::-1])
    )
    names = sorted({turn.speaker for chat in asked for turn in chat.turns if turn.speaker.istitle()})
    for group in groups:
        by_source = ([chat for chat in asked if corpus.source(chat) == name] for name in group.sources)
        mixed = (chat for row in zip_longest(*by_source) for chat in row if chat)
        for number in islice(count(), group.memories):
            life = Life(f"{group.sources[0]}-{number}")
            dice = random.Random(life.name)
            people = dice.sample(names, min(2, len(names)))
            while len(life.messages) < group.turns and (chat := next(mixed, None)):
                _live(life, chat, dice.sample(people, len(people)), dice)
            if not life.messages:
                break
            yield life


def _live(life: Life, chat: Chat, people: Sequence[str], dice: random.Random) -> None:
    """All of a memory's chats are between the same two people, so that a name alone finds nothing."""
    speakers = dict.fromkeys(turn.speaker for turn in chat.turns if turn.speaker not in _ROLES)
    names = dict(zip(speakers, people, strict=False))

    def renamed(text: str) -> str:
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    at, ids, times = life.asked_at, [], []
    stated: dict[tuple[int, int], list[Claim]] = {}
    for place, turn in enumerate(chat.turns):
        goes_on = turn.before or (
            place and turn.speaker == chat.turns[place - 1].speaker and dice.random() < 0.6
        )
        at += timedelta(minutes=1) if goes_on else timedelta(days=dice.randint(1, 5))
        claims = []
        for number, statement in enumerate(turn.statements):
            if statement.kind in _CATEGORIES and dice.random() > _MISSED:
                stated[place, number] = list(_claims(statement, turn, renamed))
                claims += stated[place, number]
                claims += _stops(statement, stated) if dice.random() > _UNLINKED else []
        chatter = min(0.5, len(turn.text) / 600)
        importance = max([chatter, *(claim.importance or 0 for claim in claims)])
        reading = Extraction(claims=tuple(claims), importance=importance)
        ids.append(life.say(renamed(turn.speaker), renamed(turn.text), at, reading))
        times.append(at)
        if len(turn.statements) == 1:
            life.plain.add(ids[-1])
    for question in chat.questions:
        text, answers = renamed(question.text), question.answers
        if len(answers) == 1 and dice.random() < _DATED:
            # Things are often told some days after they happen.
            day = times[answers[0]] - timedelta(days=dice.choice((0, 0, 0, 1, 2, 5)))
            text = text.rstrip("?") + dice.choice((f" in {day:%B %Y}?", f" on {day.day} {day:%B %Y}?"))
        life.questions.append(Asked(text, [ids[place] for place in answers], corpus.held_out(chat)))


def with_echoes(life: Life) -> Life:
    """The questions were written to avoid their answers' words, but people mostly reuse one or two."""
    said = {turn["id"]: turn["content"] for each in life.messages for turn in each["content"]}
    dice = random.Random(life.name)
    questions = [
        each._replace(text=_with_words_of(each.text, said[each.answers[0]]))
        if each.answers and dice.random() < _ECHOED
        else each
        for each in life.questions
    ]
    return replace(life, questions=questions)


def _with_words_of(question: str, answer: str) -> str:
    dice = random.Random(question)
    telling = sorted(
        {word for word in words(answer) if word not in listed("function")} - set(words(question))
    )
    reused = dice.sample(telling, min(len(telling), dice.randint(1, 2)))
    return " ".join([question.rstrip("?"), *reused]) + "?"


def _claims(statement: Statement, turn: Turn, renamed: Callable[[str], str]) -> Iterator[Claim]:
    """Its plain facts, and a note unless they say nearly all."""
    shared: dict[str, Any] = {
        "category": _CATEGORIES[statement.kind],
        "importance": _IMPORTANCE[statement.importance],
    }
    speaker, said = renamed(turn.speaker), renamed(turn.words(statement.span))
    if (start := renamed(turn.text).find(said)) >= 0:
        shared["quote"] = start, start + len(said)
    facts = [fact for fact in statement.facts if not fact.flags]
    for fact in facts:
        subject, scope = (span and renamed(turn.words(span)) for span in (fact.subject, fact.scope))
        value = renamed(turn.words(fact.value))
        yield Claim(subject=subject or speaker, predicate=fact.predicate, object=value, scope=scope, **shared)
    if not facts or len(said.split()) > 10 * len(facts):
        yield Claim(subject=speaker, predicate=NOTED, object=said, **shared)


def _stops(statement: Statement, stated: dict[tuple[int, int], list[Claim]]) -> list[Claim]:
    return [
        Claim(subject=old.subject, predicate=old.predicate, object=old.object, kind="stop")
        for link in statement.links
        if link.verdict in ("replaces", "ends", "corrects")
        for old in stated.get((link.turn, link.statement), ())
    ]
