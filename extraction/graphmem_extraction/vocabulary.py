"""The predicates that an extractor is told of. `graphmem` exports the same names."""

from graphmem.core.vocabulary import Predicate, Vocabulary

__all__ = ["Predicate", "Vocabulary"]
