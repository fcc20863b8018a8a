"""What does not go stale by itself, though nobody mentions it.

cypher/procedures/archive.cypher has the same rules for the tick, and a test holds the two equal.
"""

from datetime import timedelta

# What an extractor gives to health, identity and standing instructions.
LASTING_IMPORTANCE = 0.9
# These hold until they are taken back, so a fact with one lasts whatever its importance.
LASTING_PREDICATES = (
    "allergic_to",
    "diagnosed_with",
    "rule",
    "does_not_want",
    "name",
    "birthday",
    "born_in",
    "grew_up_in",
    "has_mother",
    "has_father",
    "has_sister",
    "has_brother",
    "has_child",
)
# What is more important than this, and is the only record of what it says, is kept for so long.
WORTH_KEEPING, KEPT_FOR = 0.5, timedelta(days=730)


def lasts(importance: float, predicate: str | None = None) -> bool:
    return importance >= LASTING_IMPORTANCE or predicate in LASTING_PREDICATES
