"""The small layers on top of the encoder's states. graphmem_training/network.py trains the same in torch."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from graphmem_extraction.networks import outputs, shipped
from graphmem_extraction.networks.session import Floats

Span = tuple[int, int]


class ValueScores(NamedTuple):
    """Probabilities for one value. `pointers` has a start and an end for each pointer, over the pieces."""

    state: Floats
    predicates: Floats
    flags: Floats
    pointers: Floats


class FactScores(NamedTuple):
    """Probabilities for one stored fact: its verdicts, and the start and end of the value that follows it."""

    state: Floats
    verdicts: Floats
    new: Floats


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), np.float32)


def gelu(values: Floats) -> Floats:
    return np.asarray(values * (1 + np.tanh(0.7979 * (values + 0.044715 * values**3))) / 2, np.float32)


def linear(values: Floats, name: str, file: str = "heads") -> Floats:
    weights = shipped.load(file)
    # A matrix product would wake BLAS's threads, which then spin on the cores that the encoders need.
    result: Floats = np.vecdot(values[..., None, :], weights[f"{name}.weight"]) + weights[f"{name}.bias"]
    return result


def tags(states: Floats) -> Floats:
    return softmax(linear(states, "tags"))


def changes(states: Floats) -> float:
    """How likely the message is to change something that was said before."""
    return float(sigmoid(linear(states[0], "changes"))[0])


def gist(states: Floats) -> Floats:
    return np.concatenate([states[0], states.mean(0)])


def touched(states: Floats) -> Floats:
    """For each predicate, how likely a fact that the message changes has it."""
    return softmax(linear(gist(states), "touched", "slots"))


def value_scores(states: Floats, span: Span) -> ValueScores:
    first, last = span
    value = gelu(
        linear(np.concatenate([states[first], states[last], states[first : last + 1].mean(0)]), "value")
    )
    places = np.arange(len(states))
    distances = np.clip(places - first, -outputs.REACH, outputs.REACH) + outputs.REACH
    near = shipped.load("heads")["distance"][:, distances] * (places > 0)
    pointers = softmax(_pointed(linear(value, "asks"), linear(states, "answers")) + 5 * near)
    flags = sigmoid(linear(value, "flags"))
    return ValueScores(
        value, softmax(linear(value, "predicate")), flags, pointers.reshape(-1, 2, len(states))
    )


def fact_scores(message: Floats, facts: Iterable[Floats]) -> Iterator[FactScores]:
    answers = linear(message, "fact_answers")
    for fact in facts:
        state = gelu(linear(np.concatenate([fact[0], fact.mean(0)]), "fact"))
        new = softmax(_pointed(linear(state, "fact_asks"), answers))
        yield FactScores(state, softmax(linear(state, "verdict")), new)


def _pointed(asks: Floats, answers: Floats) -> Floats:
    width = outputs.POINTER_WIDTH
    scores: Floats = np.einsum(
        "ed,ped->ep", asks.reshape(-1, width), answers.reshape(len(answers), -1, width)
    )
    return scores / np.float32(width**0.5)


def likeliest_span(ends: Floats, longest: int) -> tuple[Span | None, float]:
    """The best start and end of a pointer, or None if it prefers the first piece; and the chance of that."""
    start, end = ends
    if start[0] >= 0.5:
        return None, float(start[0])
    pairs = np.tril(np.triu(np.outer(start[1:], end[1:])), longest - 1)
    first, last = np.unravel_index(int(pairs.argmax()), pairs.shape)
    # A neighbouring start differs by a word such as "old", which is no other answer.
    return (int(first) + 1, int(last) + 1), float(start[max(1, first - 1) : last + 2].sum())
