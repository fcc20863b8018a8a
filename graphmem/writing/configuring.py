"""Changing a namespace's schema, policy or goals, and all that follows from them."""

from collections.abc import Sequence

from graphmem.forgetting.goals import goal_properties
from graphmem.forgetting.refresh import refresh_half_lives, refresh_relevance
from graphmem.models import ChangeReport
from graphmem.settings import Policy, Rules, Schema
from graphmem.store.space import Space, Write, namespace_properties
from graphmem.truth.log import scan_claims
from graphmem.truth.reach import Edit
from graphmem.truth.reports import change_report
from graphmem.writing.amendments import applied


def configure(write: Write, schema: Schema | None, policy: Policy | None) -> ChangeReport:
    old = write.rules
    new = write.rules = Rules(schema or old.schema, policy or old.policy)
    write.run("store/save_namespace", properties=namespace_properties(new))
    edit = Edit()
    if new.schema != old.schema:
        said = [row["predicate"] for row in write.run("store/said_predicates")]
        touched = [name for name in said if new.vocabulary.rule(name) != old.vocabulary.rule(name)]
        edit.include(scan_claims(write, predicates=touched))
    report = change_report(write, applied(write, edit))
    if new.policy != old.policy or (edit.new and new.policy.predicate_half_life_days):
        refresh_half_lives(write)
    return report


def set_goals(space: Space, goals: Sequence[str]) -> None:
    properties = goal_properties(space.runtime.encoder, goals)

    def store(write: Write) -> None:
        write.require_model()
        write.run("store/save_namespace", properties=properties)
        write.header |= properties
        refresh_relevance(write)

    space.write(store)
