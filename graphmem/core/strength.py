"""A memory's strength and confidence, as pure functions of its stored state and the time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from typing import Any, Self

from graphmem.core.curves import growth_from_use, retained
from graphmem.core.properties import values
from graphmem.core.settings import Policy

_DAY = timedelta(days=1)
# Each step of a trace is four numbers: when, and the base, start and half-life of the curve until then.
_TRACE_NUMBERS = 4 * 32
_UNHELPFUL_DOUBT = 0.9


@dataclass(frozen=True, slots=True)
class Strength:
    """The state behind strength(t) = strength_base * curve((t - strength_since) / half_life)."""

    strength_since: datetime
    stated_importance: float
    # In days, from the policy. Importance, `goal_relevance` and `growth` scale it.
    usual_half_life: float
    strength_base: float = 1.0
    # What consolidation made it. The greater of the two importances counts.
    raised_importance: float = 0.0
    goal_relevance: float = 0.0
    growth: float = 1.0
    access_count: int = 0
    last_accessed: datetime | None = None
    # The latest use that strengthened it.
    boosted_at: datetime | None = None
    # What weakening has multiplied its confidence by.
    feedback: float = 1.0
    pinned: bool = False
    hold: str | None = None
    archived_at: datetime | None = None
    fused_into: str | None = None
    # Its last 32 curves, each as end, base, start and half-life. Times are epoch seconds.
    trace: tuple[float, ...] = ()

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        stored = values(row, _FIELDS)
        stored["trace"] = tuple(stored.get("trace", ()))
        return cls(**stored)

    def properties(self, policy: Policy, now: datetime) -> dict[str, Any]:
        """The state, and the figures that follow from it."""
        return {name: getattr(self, name) for name in _FIELDS} | {
            "trace": list(self.trace) or None,
            "importance": self.importance,
            "half_life": self.half_life(policy),
            "strength": self.at(policy, now),
            "archived": self.archived_at is not None,
        }

    @property
    def importance(self) -> float:
        return max(self.stated_importance, self.raised_importance)

    def half_life(self, policy: Policy) -> float:
        """In days."""
        for_importance = math.pow(policy.importance_factor, 2 * self.importance - 1)
        for_goals = math.pow(policy.goal_factor, self.goal_relevance)
        return self.usual_half_life * for_importance * for_goals * self.growth

    def at(self, policy: Policy, now: datetime) -> float:
        return self.strength_base * self._left(policy, now)

    def _left(self, policy: Policy, now: datetime) -> float:
        if self.pinned:
            return 1.0
        return retained(policy, max(0.0, (now - self.strength_since) / _DAY) / self.half_life(policy))

    def said_again(self, at: datetime) -> Self:
        """A confirmation starts the curve afresh, unless it is older than the curve."""
        restored = replace(self, archived_at=None, fused_into=None)
        return (
            replace(restored, strength_base=1.0, strength_since=at) if at >= self.strength_since else restored
        )

    def accessed(self, policy: Policy, now: datetime) -> Self:
        share = policy.access_boost
        return self._counted(now)._boosted(policy, now, share)._active()

    def recalled(self, policy: Policy, now: datetime, *, together: bool) -> Self:
        """Being returned by a search always counts, and earns a small boost once in each spacing period."""
        rested = (now - (self.boosted_at or self.strength_since)) / _DAY >= policy.spacing_days
        if self.archived_at or not rested:
            return self._counted(now)
        share = min(1.0, policy.recall_boost + together * policy.together_boost)
        return self._counted(now)._boosted(policy, now, share)

    def restored(self, policy: Policy, now: datetime) -> Self:
        if not self.archived_at:
            return self
        return replace(self._traced(policy, now), strength_base=1.0, strength_since=now)._active()

    def weakened(self, policy: Policy, now: datetime) -> Self:
        return replace(
            self._traced(policy, now),
            strength_base=self.strength_base * policy.weaken_factor,
            feedback=self.feedback * _UNHELPFUL_DOUBT,
        )

    def with_pin(self, policy: Policy, now: datetime, pinned: bool) -> Self:
        """A pin stops the curve where it is, and it starts again from there."""
        if pinned == self.pinned:
            return self
        active = self.restored(policy, now)
        base = active.at(policy, now)
        return replace(active._traced(policy, now), pinned=pinned, strength_base=base, strength_since=now)

    def joined(self, other: Self, policy: Policy, now: datetime) -> Self:
        """Two memories as one: the stronger curve, all uses, and every pin and hold."""
        stronger = max(self, other, key=lambda state: state.at(policy, now))
        return replace(
            stronger,
            access_count=self.access_count + other.access_count,
            last_accessed=max(filter(None, (self.last_accessed, other.last_accessed)), default=None),
            pinned=self.pinned or other.pinned,
            hold=self.hold or other.hold,
            archived_at=self.archived_at and other.archived_at,
            fused_into=self.fused_into and other.fused_into,
        )

    def absorbed(self, duplicate: Self, policy: Policy, now: datetime) -> Self:
        """At least as strong as the duplicate. Its uses stay with it, in case it comes back."""
        importance = max(self.importance, duplicate.importance)
        if self.pinned or self.at(policy, now) >= duplicate.at(policy, now):
            return replace(self, raised_importance=importance)
        curve = {name: getattr(duplicate, name) for name in ("strength_base", "strength_since", "growth")}
        return replace(self._traced(policy, now), raised_importance=importance, **curve)

    def unfused(self) -> Self:
        return self._active()

    def _active(self) -> Self:
        return replace(self, archived_at=None, fused_into=None)

    def _counted(self, now: datetime) -> Self:
        return replace(
            self, access_count=self.access_count + 1, last_accessed=max(now, self.last_accessed or now)
        )

    def _boosted(self, policy: Policy, now: datetime, share: float) -> Self:
        # The boost forgives a share of the elapsed time. Restarting the curve from a slightly higher value
        # would do harm under the curves that fall fastest at first.
        gain = growth_from_use(policy, self.half_life(policy), self._left(policy, now))
        return replace(
            self._traced(policy, now),
            strength_base=self.strength_base + share * (1 - self.strength_base),
            strength_since=self.strength_since + share * max(timedelta(), now - self.strength_since),
            growth=max(self.growth, min(policy.max_growth, self.growth * (1 + share * (gain - 1)))),
            boosted_at=now,
        )

    def _traced(self, policy: Policy, now: datetime) -> Self:
        if self.trace and self.trace[-4] == now.timestamp():
            return self
        half_life = math.inf if self.pinned else self.half_life(policy)
        step = (now.timestamp(), self.strength_base, self.strength_since.timestamp(), half_life)
        return replace(self, trace=(*self.trace, *step)[-_TRACE_NUMBERS:])


_FIELDS = tuple(field.name for field in fields(Strength))


def confidence(evidence: float, feedback: float, days_unconfirmed: float, policy: Policy) -> float:
    """Age takes away at most half: an old statement is doubtful, not false. Use has no part in it."""
    fresh = math.pow(0.5, max(0.0, days_unconfirmed) / policy.confidence_half_life_days)
    return evidence * feedback * (1 + fresh) / 2
