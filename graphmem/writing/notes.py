"""A text whose caller says what sort of statement it is."""

from collections.abc import Sequence
from typing import get_args

from graphmem import inputs, limits
from graphmem.core.lasting import LASTING_IMPORTANCE
from graphmem.core.protocol import Claim
from graphmem.core.vocabulary import NOTED, Category
from graphmem.errors import InvalidInputError
from graphmem.writing.chat import Turn
from graphmem.writing.facts import STATED_CONFIDENCE

# What the claims of a category matter, unless the caller says.
_IMPORTANCE: dict[Category, float] = {"instruction": LASTING_IMPORTANCE, "decision": 0.8, "task": 0.7}


def categorised(
    said: Sequence[Turn], told: Sequence[Claim] | None, category: Category, importance: float | None
) -> tuple[Claim, ...]:
    """The given facts, with the category. With none given, the whole text is a note."""
    inputs.choice(category, "category", get_args(Category))
    if len(said) != 1 or said[0].role != "user":
        raise InvalidInputError("category goes with one text, said by a person.")
    claims = told or (
        Claim(
            subject=said[0].speaker,
            predicate=NOTED,
            object=inputs.text(said[0].text, "A text with a category", limits.NAME_CHARACTERS),
            confidence=STATED_CONFIDENCE,
        ),
    )
    usual = _IMPORTANCE.get(category) if importance is None else importance
    return tuple(
        each.model_copy(
            update={"category": category, "importance": usual if each.importance is None else each.importance}
        )
        for each in claims
    )
