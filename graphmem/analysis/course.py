"""The course of one memory's strength, rebuilt from the trace that it stores."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from graphmem.core.curves import retained
from graphmem.core.settings import Policy
from graphmem.core.strength import Strength
from graphmem.errors import NotFoundError
from graphmem.memory import Memory

Cause = Literal["said", "used", "weakened", "pinned", "unpinned"]
_DAY = timedelta(days=1)
_SAMPLES = 120
# A full trace may have lost its beginning.
_TRACE_STEPS = 32


@dataclass(frozen=True)
class CurvePiece:
    """One unbroken piece of the curve. Its `cause` is None if the trace no longer reaches back to it."""

    start: datetime
    end: datetime
    base: float
    since: datetime
    half_life: float
    cause: Cause | None = None

    def at(self, policy: Policy, moment: datetime) -> float:
        return self.base * retained(policy, max(0.0, (moment - self.since) / _DAY) / self.half_life)

    def points(self, policy: Policy) -> tuple[list[datetime], list[float]]:
        times = [self.start + (self.end - self.start) * (step / _SAMPLES) for step in range(_SAMPLES + 1)]
        return times, [self.at(policy, each) for each in times]


def stored_strength(memory: Memory, id: str) -> Strength:
    statement = files("graphmem_cypher").joinpath("plots", "strength_state.cypher").read_text("utf-8")
    if not (rows := memory.cypher(statement, {"id": id}).rows):
        raise NotFoundError(f"The memory {id!r} has just been erased.")
    stored = rows[0]["memory"].items()
    return Strength.of(
        {name: each.isoformat() if isinstance(each, datetime) else each for name, each in stored}
    )


def course(state: Strength, policy: Policy, now: datetime) -> list[CurvePiece]:
    """Oldest first. Saying a thing again restarts its curve and leaves no trace, so there may be gaps."""
    steps = [state.trace[index : index + 4] for index in range(0, len(state.trace), 4)]
    curves = [(_time(end), base, _time(since), half_life) for end, base, since, half_life in steps]
    half_life = math.inf if state.pinned else state.half_life(policy)
    curves.append((now, state.strength_base, state.strength_since, half_life))

    end, base, since, half_life = curves[0]
    if len(steps) < _TRACE_STEPS:
        stretches = [CurvePiece(since, max(since, end), base, since, half_life, "said")]
    else:
        stretches = [CurvePiece(end, end, base, since, half_life)]
    for (changed, *_), (end, base, since, half_life) in pairwise(curves):
        start = max(changed, since)
        stretch = CurvePiece(start, max(start, end), base, since, half_life)
        stretches.append(replace(stretch, cause=_cause(stretches[-1], stretch)))
    return stretches


def _cause(before: CurvePiece, after: CurvePiece) -> Cause:
    if math.isinf(after.half_life) != math.isinf(before.half_life):
        return "pinned" if math.isinf(after.half_life) else "unpinned"
    if after.start > before.end:
        return "said"
    return "weakened" if after.base < before.base else "used"


def _time(seconds: float) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
