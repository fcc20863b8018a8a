"""Taking a name out of a namespace's goals, policy and schema."""

from collections.abc import Sequence
from typing import Any, Literal

from graphmem.core.settings import Policy, Schema
from graphmem.erasure.entity_names import EntityNames
from graphmem.store.pending import Pending
from graphmem.store.relevance import goal_properties
from graphmem.store.space import Write
from graphmem.writing.configuring import configure
from graphmem.writing.goals import replace_goals

Setting = Literal["goals", "policy", "schema"]


class Reconfiguration:
    """Keeps the goals' new vectors across the attempts of one erasure."""

    def __init__(self) -> None:
        self._embedded: dict[tuple[str, ...], dict[str, Any]] = {}

    def prepare(self, write: Write, entity: EntityNames) -> None:
        """Ask for the vectors. Doing so before any write makes a second attempt cheap."""
        goals = _goals_without(write.header.goals or (), entity)
        if goals is not None and goals not in self._embedded:
            write.require_model()
            encoder = write.space.runtime.encoder
            raise Pending(lambda: self._embedded.update({goals: goal_properties(encoder, goals)}))

    def apply(self, write: Write, entity: EntityNames, *, keep_schema: bool) -> list[Setting]:
        """Returns those that changed."""
        goals = _goals_without(write.header.goals or (), entity)
        policy = _policy_without(write.rules.policy, entity)
        schema = None if keep_schema else _schema_without(write.rules.schema, entity)
        if goals is not None:
            replace_goals(write, self._embedded[goals])
        if policy or schema:
            configure(write, schema, policy)
        changed: dict[Setting, object] = {"goals": goals, "policy": policy, "schema": schema}
        return [name for name, value in changed.items() if value is not None]


def _goals_without(goals: Sequence[str], entity: EntityNames) -> tuple[str, ...] | None:
    """None if nothing changes, here and below. A goal that was only the name goes."""
    if not entity.names.occur_in(*goals):
        return None
    pairs = ((goal, entity.names.blank(goal)) for goal in goals)
    return tuple(after for before, after in pairs if after == before or any(map(str.isalnum, after)))


def _policy_without(policy: Policy, entity: EntityNames) -> Policy | None:
    by_entity, by_predicate = policy.entity_half_life_days, policy.predicate_half_life_days
    kept = {
        "entity_half_life_days": {
            key: days for key, days in by_entity.items() if not entity.names.occur_in(key)
        },
        "predicate_half_life_days": {
            key: days for key, days in by_predicate.items() if not entity.names_predicate(key)
        },
    }
    changed = policy.model_copy(update=kept)
    return None if changed == policy else changed


def _schema_without(schema: Schema, entity: EntityNames) -> Schema | None:
    given = schema.model_dump(exclude_unset=True)
    predicates = given.get("predicates", {})
    kept = {
        name: _rules_without(each, entity)
        for name, each in predicates.items()
        if not entity.names_predicate(name)
    }
    return None if kept == predicates else Schema(**given | {"predicates": kept})


def _rules_without(rules: dict[str, Any], entity: EntityNames) -> dict[str, Any]:
    named = [name for name in ("opposite", "inverse") if entity.names_predicate(rules.get(name))]
    kept = {name: value for name, value in rules.items() if name not in named}
    if "synonyms" in kept:
        kept["synonyms"] = tuple(each for each in kept["synonyms"] if not entity.names_predicate(each))
    return kept
