"""One memory's forgetting curve as numbers, for whoever draws it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from graphmem import inputs
from graphmem.analysis.course import Cause, course, stored_strength
from graphmem.memory import Memory

Point = tuple[datetime, float]
# How far ahead it looks: far enough to see it reach the archive, within these bounds.
_HALF_LIVES_AHEAD, _LEAST_DAYS, _MOST_DAYS = 4, 7, 1095


@dataclass(frozen=True)
class ForgettingCurve:
    """Times with the strength at each: so far, if it is left alone, and where something changed it."""

    past: list[Point]
    ahead: list[Point]
    changes: list[tuple[datetime, float, Cause]]
    half_life_days: float
    archive_below: float


def forgetting_curve(memory: Memory, id: str) -> ForgettingCurve:
    policy, state = memory.settings().policy, stored_strength(memory, memory.get(id).id)
    pieces = course(state, policy, memory.now())
    last, half_life = pieces[-1], state.half_life(policy)
    days = max(_LEAST_DAYS, min(_HALF_LIVES_AHEAD * half_life, _MOST_DAYS))
    future = replace(last, start=last.end, end=last.end + min(timedelta(days=days), inputs.OPEN - last.end))
    return ForgettingCurve(
        past=[point for piece in pieces for point in zip(*piece.points(policy), strict=True)],
        ahead=list(zip(*future.points(policy), strict=True)),
        changes=[(each.start, each.at(policy, each.start), each.cause) for each in pieces if each.cause],
        half_life_days=half_life,
        archive_below=policy.archive_below,
    )
