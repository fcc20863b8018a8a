"""What the reranker is trained on: each question's answers, and the hits that a search confuses with them."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphmem.search.reranking import shown
from graphmem.search.scored import AnyScored, best
from graphmem.search.scoring import fitted, score
from graphmem_training import memories, shortlists
from graphmem_training.labels import Chat
from graphmem_training.memories import Group, Life
from graphmem_training.shortlists import Example

# A long chat is a memory by itself, since another user's life would also answer "Where do I live?".
_LONG = [Group((source,), 1) for source in ("lives", "work", "friends")]
_SHORT = [
    Group(("situations", "goemotions", "empathetic", "topicalchat"), 400),
    Group(("irc",), 300),
    Group(("oasst", "star"), 100),
    Group(("realmem",), 100),
]
_OTHERS = 16
# The share of facts that are shown without their words, as those that a caller states are.
_WORDLESS = 0.25


class Ranking(NamedTuple):
    """Texts as the reranker is shown them."""

    question: str
    # For each answer, the best first: its message, and then any fact or note that gives the same answer.
    answers: list[list[str]]
    # The best of the hits that do not answer.
    episodes: list[str]
    facts: list[str]
    of_a_long_chat: bool


def rankings(chats: Sequence[Chat]) -> Iterator[Ranking]:
    for groups, told in ((_LONG, chats), (_SHORT, list(map(_around_answers, chats)))):
        for life in memories.lives(told, groups):
            for example in shortlists.examples(life, with_answers=True):
                yield _ranking(life, example, of_a_long_chat=groups is _LONG)


def _around_answers(chat: Chat) -> Chat:
    """The turns further off are seldom confused with an answer, and embedding them takes most of the time."""
    places = [place for question in chat.questions for place in question.answers] or [0]
    first = max(0, min(places) - 2)
    questions = [each._replace(answers=[place - first for place in each.answers]) for each in chat.questions]
    return Chat(chat.id, chat.turns[first : max(places) + 2], questions)


def _ranking(life: Life, example: Example, *, of_a_long_chat: bool) -> Ranking:
    query, table = example.candidates.query, score(example.candidates, fitted())
    dice = random.Random(query.text)

    def texts(rows: Sequence[AnyScored]) -> list[str]:
        words = (example.words.get(row.memory.id) if dice.random() > _WORDLESS else None for row in rows)
        return [shown(query, row, row.memory.text, each) for row, each in zip(rows, words, strict=True)]

    answers = []
    for id in example.asked.answers:
        stated = best(
            row for row in table.facts.values() if id in life.plain and id in row.memory.episode_ids
        )
        answers.append(texts([table.episodes[id], *stated[:1]]))
    episodes, facts = (
        texts(best(row for row in rows.values() if not example.answers(row))[:_OTHERS])
        for rows in (table.episodes, table.facts)
    )
    return Ranking(query.timeless, answers, episodes, facts, of_a_long_chat)
