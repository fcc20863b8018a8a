"""The trained reader: it marks values in a stretch of text, and says what each is a value of."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem_extraction.networks import heads, outputs
from graphmem_extraction.networks.layout import encoded
from graphmem_extraction.networks.pieces import Pieces, message_pieces
from graphmem_extraction.networks.session import Floats, states_of, states_of_each
from graphmem_extraction.reading.quotes import Quote, quote

# Low, since the keeper and the linker decide what stays.
_PROPOSED = 0.2
_LONGEST_POINTED = 10
_TOUCHED = 4


@dataclass(frozen=True, slots=True)
class Tagged:
    value: Quote
    predicates: dict[str, float]
    flags: dict[str, float]
    # A subject with no text is the speaker.
    subject: Quote
    scope: Quote
    relation: Quote
    # The surest piece of the value, and the likelier of the two beside it: how clear its edges are.
    peak: float
    spill: float
    state: Floats


class Stretch(NamedTuple):
    """What the network is shown. `offset` is where the text begins in its message, if it is the message's."""

    text: str
    before: str
    offset: int | None


def taggings(stretches: Sequence[Stretch]) -> Generator["Tagging"]:
    pieces, shown = tee(message_pieces(each.text, each.before) for each in stretches)
    through = (
        states_of_each(map(encoded, shown)) if len(stretches) > 1 else map(states_of, map(encoded, shown))
    )
    for stretch, own, states in zip(stretches, pieces, through, strict=True):
        yield Tagging(stretch, own, states)


class Tagging:
    """One stretch of a message as the network saw it."""

    def __init__(self, stretch: Stretch, pieces: Pieces, states: Floats) -> None:
        self._stretch, self.pieces, self.states = stretch, pieces, states
        self.changes = heads.changes(self.states)

    def touches(self) -> list[str]:
        """ "Sold the car" names no value, yet it is about what somebody drives or owns."""
        shares = heads.touched(self.states)
        return [
            outputs.PREDICATES[index]
            for index in np.argsort(-shares)[:_TOUCHED]
            if index > 1 and shares[index] > 0.04
        ]

    def values(self) -> Iterator[Tagged]:
        tags = heads.tags(self.states)
        marked = 1 - tags[:, outputs.OUTSIDE]
        for first, last in self._spans(tags):
            scores = heads.value_scores(self.states, (first, last))
            starts = [index for index in range(first, last + 1) if not self.pieces.inner[index]]
            beside = max(marked[self._word_start(first - 1)], marked[last + 1])
            likeliest = np.argsort(-scores.predicates)[:4]
            subject, scope, relation = map(self._pointed, scores.pointers)
            yield Tagged(
                value=self._quote((first, last), float(marked[starts].mean())),
                predicates={
                    outputs.PREDICATES[index]: float(scores.predicates[index]) for index in likeliest
                },
                flags=dict(zip(outputs.FLAGS, map(float, scores.flags), strict=True)),
                subject=subject,
                scope=scope,
                relation=relation,
                peak=float(marked[starts].max()),
                spill=float(beside),
                state=scores.state,
            )

    def _word_start(self, index: int) -> int:
        while self.pieces.inner[index]:
            index -= 1
        return index

    def _spans(self, tags: Floats) -> Iterator[tuple[int, int]]:
        """Each run of marked words, cut where a new value begins, less its doubtful words."""
        pieces, marked = self.pieces, 1 - tags[:, outputs.OUTSIDE]
        runs: list[list[int]] = [[]]
        for index in (each for each in range(1, len(pieces) - 1) if not pieces.inner[each]):
            if marked[index] < _PROPOSED / 2 or pieces.offsets[index] == (0, 0):
                runs.append([])
            elif runs[-1] and marked[runs[-1][-1]] > 0.5 and tags[index, outputs.BEGIN] > 0.5:
                runs.append([index])
            else:
                runs[-1].append(index)
        for run in runs:
            if run and (peak := marked[run].max()) >= _PROPOSED:
                yield from self._sure_parts(run, marked >= peak / 2)

    def _sure_parts(self, run: list[int], sure: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
        first = None
        for index, following in zip(run, [*run[1:], None], strict=True):
            first = index if first is None and sure[index] else first
            if first is not None and (following is None or not sure[following]):
                yield first, self.pieces.word_end(index)
                first = None

    def _pointed(self, ends: Floats) -> Quote:
        span, probability = heads.likeliest_span(ends, _LONGEST_POINTED)
        return self._quote(span, probability) if span else Quote("", None, probability)

    def _quote(self, span: tuple[int, int], probability: float) -> Quote:
        return quote(self.pieces, span, *self._stretch, probability)
