"""From the network's probabilities to runs of characters."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from graphmem.core.vocabulary import Category
from graphmem.embedding.pieces import Pieces
from graphmem.embedding.tuned import Floats
from graphmem_extraction import network
from graphmem_extraction.network import BEGINS, INSIDE, OUTSIDE, Part
from graphmem_extraction.stages import Span

# A word belongs to a statement or a value from this probability up. It is low, since a run that is cut short
# may lose its "not". Whether the run is kept is decided on its whole.
_BELONGS = 0.25
_SURELY_PASSING = 0.8
_LONGEST_POINTED, _SCRAP_WORDS = 16, 3


@dataclass(frozen=True, slots=True)
class Value:
    """The object of a fact, and the rest of that fact."""

    span: Span
    # None is the speaker; no scope; and no words for the predicate.
    subject: Span | None
    scope: Span | None
    relation: Span | None
    # The likeliest first.
    predicates: tuple[str, ...]
    flags: frozenset[str]
    # That all but its predicate is right, and that its first predicate is.
    probability: float
    of_predicate: float


@dataclass(frozen=True, slots=True)
class Run:
    """The words of one statement."""

    span: Span
    probability: float
    category: Category
    # From 1 for a detail to 3 for what is vital.
    importance: float
    # That it bears on something which was said earlier.
    changes: float
    values: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Weighing:
    """What a statement does to an earlier one, and which of its words would take that one's slot."""

    verdicts: Mapping[str, float]
    successor: Span | None
    successor_probability: float


def runs(pieces: Pieces, outputs: Mapping[str, Floats]) -> list[Run]:
    words = [
        index
        for index, offsets in enumerate(pieces.offsets)
        if offsets and pieces.parts[index] == Part.MESSAGE and not pieces.inner[index]
    ]
    values = [(each[0], _value(pieces, outputs, each)) for each in _tagged(outputs["value"], words)]
    tags = outputs["statement"].copy()
    # A value lies in a statement, and no statement begins inside it.
    tags[:, OUTSIDE] = np.minimum(tags[:, OUTSIDE], outputs["value"][:, OUTSIDE])
    tags[outputs["value"][:, INSIDE] > 0.5, BEGINS] = 0
    found = []
    for run in _without_scraps(_tagged(tags, words), words, [first for first, _ in values]):
        found.append(
            Run(
                _characters(pieces, run[0], run[-1]),
                float(np.quantile(1 - tags[run, OUTSIDE], 0.75)),
                _category(outputs["category"][run].mean(axis=0)),
                float(outputs["importance"][run].mean(axis=0) @ (1, 2, 3)),
                float(outputs["changes"][run].mean()),
                tuple(value for first, value in values if first in run),
            )
        )
    return found


def _category(probabilities: Floats) -> Category:
    """What passes ends by itself, so that needs a clear lead."""
    first, second = (network.CATEGORIES[int(each)] for each in np.argsort(-probabilities)[:2])
    return second if first == "passing" and probabilities.max() < _SURELY_PASSING else first


def weighing(pieces: Pieces, outputs: Mapping[str, Floats]) -> Weighing:
    allowed = np.array(pieces.parts) == Part.STATEMENT
    span, probability = _pointed(pieces, outputs["successor"], allowed)
    return Weighing(dict(zip(network.VERDICTS, outputs["verdict"].tolist(), strict=True)), span, probability)


def _tagged(tags: Floats, words: list[int]) -> Iterator[list[int]]:
    run: list[int] = []
    for word in words:
        belongs = 1 - tags[word, OUTSIDE] >= _BELONGS
        if run and (not belongs or tags[word, BEGINS] > max(tags[word, INSIDE], _BELONGS)):
            yield run
            run = []
        if belongs:
            run.append(word)
    if run:
        yield run


def _without_scraps(found: Iterable[list[int]], words: list[int], values: list[int]) -> list[list[int]]:
    """A few words with no value say little alone, so they join a run that they touch."""
    joined: list[list[int]] = []
    for run in found:
        last = joined[-1] if joined else []
        between = [word for word in words if last and last[-1] < word < run[0]]
        scrap = any(len(each) <= _SCRAP_WORDS and set(each).isdisjoint(values) for each in (last, run))
        if last and scrap and len(between) <= 1:
            last += [*between, *run]
        else:
            joined.append(run)
    return joined


def _value(pieces: Pieces, outputs: Mapping[str, Floats], run: list[int]) -> Value:
    marked = 1 - outputs["value"][run, OUTSIDE]
    # Its doubtful ends are trimmed off.
    firm = [word for word, each in zip(run, marked, strict=True) if each >= marked.max() / 2]
    first, last = firm[0], firm[-1]
    allowed = np.array([offsets is not None for offsets in pieces.offsets])
    allowed[first : last + 1] = False
    pointers = outputs["pointers"][:, first].reshape(len(network.POINTERS), 2, -1)
    (subject, of_subject), (scope, _), (relation, of_relation) = (
        _pointed(pieces, each, allowed) for each in pointers
    )
    predicates, flags = outputs["predicate"][first], outputs["flags"][first]
    names = tuple(network.PREDICATES[each] for each in np.argsort(-predicates)[:3])
    doubts = [
        (1 - outputs["value"][firm, OUTSIDE]).min(),
        of_subject,
        # A denial, an ending or a plan that is missed makes the fact false.
        *np.maximum(flags, 1 - flags)[:3],
    ]
    raised = frozenset(name for name, each in zip(network.FLAGS, flags, strict=True) if each > 0.5)
    of_predicate = float(predicates.max()) * (of_relation if names[0] in (network.VERB, network.NOUN) else 1)
    span = _characters(pieces, first, last)
    return Value(span, subject, scope, relation, names, raised, float(np.prod(doubts)), of_predicate)


def _pointed(pieces: Pieces, ends: Floats, allowed: np.ndarray) -> tuple[Span | None, float]:
    """The likeliest span of allowed pieces, given the probabilities of its first and of its last."""
    firsts, lasts = ends * allowed
    firsts = firsts * ~np.array(pieces.inner)
    if ends[0, 0] >= firsts.max():
        return None, float(ends[0, 0])
    stretch = np.cumsum(~allowed)
    fitting = np.tril(np.triu(stretch[:, None] == stretch), _LONGEST_POINTED)
    joint = np.outer(firsts, lasts + 1e-9 * allowed) * fitting
    first, last = map(int, np.unravel_index(joint.argmax(), joint.shape))
    return _characters(pieces, first, last), float(min(firsts[first], lasts[last]))


def _characters(pieces: Pieces, first: int, last: int) -> Span:
    """To the end of the last piece's word."""
    while pieces.inner[last + 1]:
        last += 1
    opening, closing = pieces.offsets[first], pieces.offsets[last]
    assert opening
    assert closing
    return opening[0], closing[1]
