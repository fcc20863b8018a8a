"""Taking a name out of a namespace's goals, policy and schema."""

from collections.abc import Sequence
from typing import Any, Literal

from graphmem.core.settings import Policy, Schema
from graphmem.erasure.wanted import Wanted
from graphmem.store.pending import Pending
from graphmem.store.relevance import goal_properties
from graphmem.store.views import Write
from graphmem.writing.configuring import configure
from graphmem.writing.goals import replace_goals

Setting = Literal["goals", "policy", "schema"]


class Reconfiguration:
    """Keeps the goals' new vectors across the attempts of one erasure."""

    def __init__(self) -> None:
        self._embedded: dict[tuple[str, ...], dict[str, Any]] = {}

    def prepare(self, write: Write, wanted: Wanted) -> None:
        """Ask for the vectors. Doing so before any write makes a second attempt cheap."""
        goals = _goals_without(write.header.goals or (), wanted)
        if goals is not None and goals not in self._embedded:
            write.require_model()
            encoder = write.space.runtime.encoder
            raise Pending(lambda: self._embedded.update({goals: goal_properties(encoder, goals)}))

    def apply(self, write: Write, wanted: Wanted, *, keep_schema: bool) -> list[Setting]:
        """Returns those that changed."""
        goals = _goals_without(write.header.goals or (), wanted)
        policy = _policy_without(write.rules.policy, wanted)
        schema = None if keep_schema else _schema_without(write.rules.schema, wanted)
        if goals is not None:
            replace_goals(write, self._embedded[goals])
        if policy or schema:
            configure(write, schema, policy)
        changed: dict[Setting, object] = {"goals": goals, "policy": policy, "schema": schema}
        return [name for name, value in changed.items() if value is not None]


def _goals_without(goals: Sequence[str], wanted: Wanted) -> tuple[str, ...] | None:
    """None if nothing changes, here and below. A goal that was only the name goes."""
    if not wanted.names.occur_in(*goals):
        return None
    pairs = ((goal, wanted.names.blank(goal)) for goal in goals)
    return tuple(after for before, after in pairs if after == before or any(map(str.isalnum, after)))


def _policy_without(policy: Policy, wanted: Wanted) -> Policy | None:
    by_entity, by_predicate = policy.entity_half_life_days, policy.predicate_half_life_days
    kept = {
        "entity_half_life_days": {
            key: days for key, days in by_entity.items() if not wanted.names.occur_in(key)
        },
        "predicate_half_life_days": {
            key: days for key, days in by_predicate.items() if not wanted.names_predicate(key)
        },
    }
    changed = policy.model_copy(update=kept)
    return None if changed == policy else changed


def _schema_without(schema: Schema, wanted: Wanted) -> Schema | None:
    given = schema.model_dump(exclude_unset=True)
    predicates = given.get("predicates", {})
    kept = {
        name: _rules_without(each, wanted)
        for name, each in predicates.items()
        if not wanted.names_predicate(name)
    }
    return None if kept == predicates else Schema(**given | {"predicates": kept})


def _rules_without(rules: dict[str, Any], wanted: Wanted) -> dict[str, Any]:
    named = [name for name in ("opposite", "inverse") if wanted.names_predicate(rules.get(name))]
    kept = {name: value for name, value in rules.items() if name not in named}
    if "synonyms" in kept:
        kept["synonyms"] = tuple(each for each in kept["synonyms"] if not wanted.names_predicate(each))
    return kept
