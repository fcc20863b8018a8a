"""A text whose caller says what sort of statement it is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from graphmem import inputs, limits
from graphmem.core.lasting import LASTING_IMPORTANCE
from graphmem.core.protocol import Claim
from graphmem.core.vocabulary import NOTED, Category
from graphmem.errors import InvalidInputError
from graphmem.writing.facts import STATED_CONFIDENCE
from graphmem.writing.messages import Draft

# What the claims of a category matter, unless the caller says.
_IMPORTANCE: dict[Category, float] = {"instruction": LASTING_IMPORTANCE, "decision": 0.8, "task": 0.7}


def categorised(drafts: Sequence[Draft], category: Category) -> Draft:
    """The one draft, whose given facts have the category. With none given, its whole text is a note."""
    inputs.choice(category, "category", get_args(Category))
    if len(drafts) != 1 or drafts[0].message.role != "user":
        raise InvalidInputError("category goes with one text, said by a person.")
    draft, message = drafts[0], drafts[0].message
    claims = draft.told or (
        Claim(
            subject=message.speaker,
            predicate=NOTED,
            object=inputs.text(message.text, "A text with a category", limits.NAME_CHARACTERS),
            confidence=STATED_CONFIDENCE,
        ),
    )
    usual = _IMPORTANCE.get(category) if draft.importance is None else draft.importance
    told = tuple(
        each.model_copy(
            update={"category": category, "importance": usual if each.importance is None else each.importance}
        )
        for each in claims
    )
    return replace(draft, told=told)
