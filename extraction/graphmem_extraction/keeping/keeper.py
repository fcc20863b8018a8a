"""The trained keeper: how likely a statement is true to its text, and how much it is worth keeping."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.lexicon import words
from graphmem_extraction.english.values import key
from graphmem_extraction.networks import heads
from graphmem_extraction.networks.session import Floats
from graphmem_extraction.stages import Statement

# The importance of each grade of a true statement: idle, optional, lasting and vital.
_IMPORTANCE = np.array([0.2, 0.45, 0.75, 0.97])
_VITAL, _ENDED = 0.95, 0.4
_HEDGED = 0.85
USEFUL = 0.45
# A false fact is worse than a missed one, since the text stays searchable. So a detail must be quite sure,
# and only what matters is worth a risk: the confidence needed at each importance.
_AT_IMPORTANCE, _BARS = (0.45, 0.8, 0.95), (0.82, 0.55, 0.45)
# What is over, dated or only weighed misleads less if it is wrong, and a simple sentence seldom is.
_PASSING_BAR = 0.6


def weighed(statement: Statement) -> Statement:
    if statement.evidence is None:
        return statement
    figures = np.array(statement.evidence, np.float32)
    true = float(heads.sigmoid(heads.linear(figures, "true", "keeper"))[0])
    return graded(statement, true, heads.softmax(heads.linear(figures, "grade", "keeper")))


def graded(statement: Statement, true: float, grades: Floats) -> Statement:
    importance = round(float(grades @ _IMPORTANCE), 2)
    statement = replace(
        statement,
        confidence=round(min(true, _HEDGED if statement.hedged else 1), 3),
        worth=1 - float(grades[0]),
        importance=importance,
    )
    if statement.over or statement.brief or statement.timing.past:
        return replace(statement, importance=min(statement.importance or _ENDED, _ENDED))
    if statement.predicate in words("predicates.vital") and statement.worth > 0.8:
        return replace(statement, importance=max(statement.importance or 0, _VITAL))
    return statement


def bar(statement: Statement) -> float:
    """The confidence that it needs."""
    passing = statement.over or statement.timing.valid_to or statement.timing.past
    weighed_only = statement.predicate in ("considering", "trying")
    by_importance = float(np.interp(statement.importance or 0, _AT_IMPORTANCE, _BARS))
    if statement.importance is None or statement.simple or passing or weighed_only:
        return min(_PASSING_BAR, by_importance)
    return by_importance


def is_kept(statement: Statement) -> bool:
    return statement.confidence >= bar(statement) and statement.confidence * statement.worth >= USEFUL


def without_rivals(statements: Sequence[Statement], vocabulary: Vocabulary) -> list[Statement]:
    """A few sentences do not say that one value both holds and is over, nor give one slot three values."""

    def beats(one: Statement, other: Statement) -> bool:
        if (one.subject, one.predicate, one.scope) != (other.subject, other.predicate, other.scope):
            return False
        ended = [each.over or each.timing.past for each in (one, other)]
        if key(one.value) == key(other.value):
            return ended == [True, False] and not other.new
        lasting = not any(ended) and one.timing == other.timing and vocabulary.rule(one.predicate).one
        return lasting and one.new == other.new and one.confidence > other.confidence + 0.03

    return [each for each in statements if not any(is_kept(one) and beats(one, each) for one in statements)]
