"""What a query asks of a prompt, beyond its hits."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from graphmem.core.vocabulary import Category
from graphmem.search.query import Query
from graphmem.text.words import words

# Statements of a category seldom hold its name: "Use tabs" does not say that it is a convention.
_CATEGORY_NAMES: dict[Category, str] = {
    "instruction": "instructions?|conventions?|rules?|guidelines?|standards|policy|policies|preferences",
    "decision": "decisions?|decided?",
    "task": "tasks?|to dos?|todos?|errands?|chores?|action items?|pending|outstanding|unfinished",
}
# A longer text that names a category is about something else.
_QUESTION_WORDS = 25


@dataclass(frozen=True, slots=True)
class Question:
    # Those around which a long text is quoted.
    words: list[str]
    asks_all: bool
    about_the_assistant: bool
    categories: list[Category]

    @classmethod
    def read(cls, text: str, now: datetime) -> Self:
        query, said = Query.read(text, now), words(text)
        spaced = " ".join(said)
        named = [name for name, names in _CATEGORY_NAMES.items() if re.search(rf"\b(?:{names})\b", spaced)]
        return cls(
            query.weighty_words,
            query.asks_all,
            query.asks_assistant,
            named if len(said) <= _QUESTION_WORDS else [],
        )
