"""Forgetting curves. cypher/procedures/decay.cypher holds the same shapes, and a test holds the two equal."""

import math
from itertools import pairwise

from graphmem.core.settings import Points, Policy

# FSRS-6's default parameters: the curve's decay, and weights 8 to 10 of its stability rule.
_FSRS_DECAY = 0.1542
_FSRS_GAIN, _FSRS_SATURATION, _FSRS_SPACING = 1.8722, 0.1666, 0.796
# The difficulty that FSRS gives an item first rated "good".
FSRS_DIFFICULTY = 6.4133 - math.exp(0.8334 * 2) + 1
_FSRS_HALF = 2 ** (1 / _FSRS_DECAY) - 1
# Stability is the time to fall to 0.9, and this many stabilities are one half-life.
FSRS_STABILITIES = _FSRS_HALF / (0.9 ** (-1 / _FSRS_DECAY) - 1)


def retained(policy: Policy, half_lives: float) -> float:
    """The share of strength that is left after so many half-lives."""
    match policy.curve:
        case "exponential":
            return math.pow(0.5, half_lives)
        case "linear":
            return max(0.0, 1 - half_lives / 2)
        case "stretched":
            return math.pow(0.5, math.pow(half_lives, policy.stretch))
        case "fsrs":
            return math.pow(1 + _FSRS_HALF * half_lives, -_FSRS_DECAY)
        case "custom":
            return _interpolated(policy.curve_points, half_lives)


def _interpolated(points: Points, x: float) -> float:
    for (x0, y0), (x1, y1) in pairwise(((0.0, 1.0), *points)):
        if x < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return points[-1][1]


def growth_from_use(policy: Policy, half_life: float, left: float) -> float:
    """What a full use multiplies the half-life by. The more had faded, the more it grows: spacing pays."""
    if policy.curve != "fsrs":
        return 2 - left
    stability = half_life / FSRS_STABILITIES
    return 1 + (
        math.exp(_FSRS_GAIN)
        * (11 - FSRS_DIFFICULTY)
        * math.pow(stability, -_FSRS_SATURATION)
        * math.expm1((1 - left) * _FSRS_SPACING)
    )
