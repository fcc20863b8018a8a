"""What a namespace is configured with: its schema and its policy."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from graphmem import inputs
from graphmem.core.identity import name_key
from graphmem.core.vocabulary import Cardinality, Predicate, Vocabulary, predicate_name
from graphmem.errors import InvalidInputError

Share = Annotated[float, Field(ge=0, le=1)]
HalfLife = Annotated[float, Field(ge=1e-6)]
Days = Annotated[float, Field(ge=0, le=1e6)]
Factor = Annotated[float, Field(ge=1, le=1e4)]
Points = tuple[tuple[Days, Share], ...]
CurveName = Literal["exponential", "linear", "stretched", "fsrs", "custom"]


class _Setting(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants")

    if not TYPE_CHECKING:

        def __init__(self, **values: Any) -> None:
            try:
                super().__init__(**values)
            except ValidationError as error:
                name = type(self).__name__.lower()
                raise InvalidInputError(f"The {name} has bad values:{inputs.problems(error)}") from None

    @classmethod
    def from_toml(cls, path: str | PathLike[str]) -> Self:
        """Read a TOML file whose keys are this class's arguments."""
        try:
            return cls(**tomllib.loads(Path(path).read_text("utf-8-sig")))
        except (OSError, ValueError) as error:
            raise InvalidInputError(f"Cannot use {path}: {error}") from None


class Schema(_Setting):
    """Predicates beyond the built-in ones. Each is "one", "many", or a `Predicate` or a dict of its rules."""

    predicates: Mapping[str, Predicate] = Field(default_factory=dict)
    default_cardinality: Cardinality = "many"

    @field_validator("predicates", mode="before")
    @classmethod
    def _expand(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        return {
            predicate_name(inputs.text(name, "A predicate's name")): (
                {"cardinality": rules} if isinstance(rules, str) else rules
            )
            for name, rules in given.items()
        }

    @field_validator("predicates")
    @classmethod
    def _unambiguous(cls, predicates: Mapping[str, Predicate]) -> Mapping[str, Predicate]:
        meanings = {name: name for name in predicates}
        faults = []
        for name, rules in predicates.items():
            if rules.symmetric and rules.inverse:
                faults.append(f"{name} is symmetric, so it cannot have an inverse")
            if rules.opposite and predicate_name(rules.opposite) in (name, *rules.synonyms):
                faults.append(f"{name} cannot be its own opposite")
            spellings = dict.fromkeys(map(predicate_name, rules.synonyms), name)
            if rules.inverse:
                spellings[predicate_name(rules.inverse)] = f"the inverse of {name}"
            for spelling, meaning in spellings.items():
                if meanings.setdefault(spelling, meaning) != meaning:
                    faults.append(f"{spelling} stands for both {meanings[spelling]} and {meaning}; keep one")
        if faults:
            raise ValueError("; ".join(faults))
        return predicates


class Policy(_Setting):
    """How memories fade, strengthen and are retained. docs/forgetting.md explains each value."""

    half_life_days: HalfLife = 45.0
    predicate_half_life_days: Mapping[str, HalfLife] = Field(default_factory=dict)
    entity_half_life_days: Mapping[str, HalfLife] = Field(default_factory=dict)
    importance_factor: Factor = 16.0
    goal_factor: Factor = 4.0

    curve: CurveName = "exponential"
    stretch: float = Field(default=0.8, ge=0.1, le=4)
    curve_points: Points = ()

    reinforce: bool = True
    access_boost: Share = 1.0
    recall_boost: Share = 0.1
    together_boost: Share = 0.05
    spacing_days: Days = 1.0
    max_growth: Factor = 20.0
    weaken_factor: Share = 0.5

    confidence_half_life_days: HalfLife = 365.0
    unconfirmed_after_days: Days = 180.0
    strength_weight: Share = 0.1

    archive_below: Share = 0.1
    min_age_days: Days = 7.0
    max_active: int | None = Field(default=None, ge=1, le=2**62)
    forget_after_days: Days | None = None

    max_cluster_size: int = Field(default=25, ge=2)
    insight_importance_boost: Share = 0.05

    blank_secrets: bool = True

    @field_validator("curve_points")
    @classmethod
    def _falling(cls, points: Points) -> Points:
        if not all(x0 < x1 and y0 >= y1 for (x0, y0), (x1, y1) in pairwise(((0.0, 1.0), *points))):
            raise ValueError("points are (half-lives, strength) after (0, 1): ever later, never stronger")
        return points

    @model_validator(mode="after")
    def _points_go_with_custom(self) -> Self:
        if (self.curve == "custom") != bool(self.curve_points):
            raise ValueError('curve = "custom" and curve_points go together: give both or neither')
        return self


@dataclass(frozen=True)
class Settings:
    """A namespace's schema, policy and goals, as stored."""

    schema: Schema = field(default_factory=Schema)
    policy: Policy = field(default_factory=Policy)
    goals: tuple[str, ...] = ()


class Rules:
    """A schema and a policy, ready for look-ups."""

    def __init__(self, schema: Schema, policy: Policy) -> None:
        self.schema, self.policy = schema, policy
        self.vocabulary = Vocabulary(schema.predicates, schema.default_cardinality)
        self._by_predicate = {
            self.vocabulary.rule(name).name: days for name, days in policy.predicate_half_life_days.items()
        }
        self._by_entity = {name_key(name): days for name, days in policy.entity_half_life_days.items()}

    def usual_half_life(self, names: list[str], predicates: list[str]) -> float:
        """An entity's half-life goes before a predicate's, then the namespace's. The longest wins."""
        of_entities = [days for name in names if (days := self._by_entity.get(name_key(name)))]
        of_predicates = [days for name in predicates if (days := self._by_predicate.get(name))]
        return max(of_entities or of_predicates or [self.policy.half_life_days])


def stored_form(setting: Schema | Policy) -> str:
    # A schema's unset rules fall back on the built-in ones, so they must stay unset.
    return setting.model_dump_json(exclude_unset=isinstance(setting, Schema))


@lru_cache(maxsize=256)
def stored_rules(schema: str, policy: str) -> Rules:
    return Rules(Schema.model_validate_json(schema), Policy.model_validate_json(policy))
