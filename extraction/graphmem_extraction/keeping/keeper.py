"""The trained keeper: how likely a statement is true to its text, and how much it is worth keeping."""

from dataclasses import replace

import numpy as np

from graphmem_extraction.english.lexicon import words
from graphmem_extraction.networks import heads
from graphmem_extraction.stages import Statement

# The importance of each grade of a true statement: idle, optional, lasting and vital.
_IMPORTANCE = np.array([0.2, 0.45, 0.75, 0.97])
_VITAL, _ENDED = 0.95, 0.4
# A false fact is worse than a missed one, since the text stays searchable.
TRUE, USEFUL = 0.6, 0.5


def weighed(statement: Statement) -> Statement:
    if statement.evidence is not None:
        figures = np.array(statement.evidence, np.float32)
        true = float(heads.sigmoid(heads.linear(figures, "true", "keeper"))[0])
        grades = heads.softmax(heads.linear(figures, "grade", "keeper"))
        importance = round(float(grades @ _IMPORTANCE), 2)
        statement = replace(
            statement, confidence=round(true, 3), worth=1 - float(grades[0]), importance=importance
        )
    if statement.over or statement.brief or statement.timing.past:
        return replace(statement, importance=min(statement.importance or _ENDED, _ENDED))
    if statement.predicate in words("predicates.vital") and statement.worth > 0.8:
        return replace(statement, importance=max(statement.importance or 0, _VITAL))
    return statement


def is_kept(statement: Statement) -> bool:
    return statement.confidence >= TRUE and statement.confidence * statement.worth >= USEFUL
