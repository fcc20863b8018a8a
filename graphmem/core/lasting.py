"""What does not go stale by itself, however long nobody mentions it."""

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


def lasts(importance: float, predicate: str | None = None) -> bool:
    return importance >= LASTING_IMPORTANCE or predicate in LASTING_PREDICATES
