"""Changing a namespace's schema or policy, and all that follows from them."""

from graphmem.core.results import ChangeReport
from graphmem.core.settings import Policy, Rules, Schema
from graphmem.ledger.log import scan_claims
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import change_report
from graphmem.store.header import namespace_properties
from graphmem.store.space import Write
from graphmem.writing.amendments import applied
from graphmem.writing.refresh import refresh_half_lives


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
