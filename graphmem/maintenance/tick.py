"""The tick: refresh stored strength, archive what has faded, and delete where the policy says so."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain

from graphmem.core.records import Stored, StoredFact
from graphmem.core.results import Counts, DatabaseTickReport, TickReport
from graphmem.errors import GraphMemError
from graphmem.maintenance.expiry import expire, expired
from graphmem.maintenance.sparing import only_records
from graphmem.store import memories
from graphmem.store.space import Space
from graphmem.store.views import View


def tick(space: Space) -> TickReport:
    view = space.view()
    decayed, archived = _run_procedures(space, space.name)
    return TickReport(decayed=decayed, archived=archived, forgotten=expire(view))


def tick_all(space: Space) -> DatabaseTickReport:
    """Every namespace of the database that `space` is in."""
    connection = space.runtime.connection
    reports: list[TickReport] = []
    try:
        decayed, archived = _run_procedures(space, None)
        reports.append(TickReport(decayed=decayed, archived=archived, forgotten=Counts()))
        together = True
    except GraphMemError:
        together = False
    failures = {}
    for row in connection.read("store/list_tick_namespaces", all=not together):
        other = Space(space.runtime, row["name"])
        other.follow_stored_settings()
        try:
            if together:
                reports.append(
                    TickReport(decayed=Counts(), archived=Counts(), forgotten=expire(other.view()))
                )
            else:
                reports.append(tick(other))
        except GraphMemError as error:
            failures[other.name] = str(error)
    totals = {
        name: _sum(getattr(each, name) for each in reports) for name in ("decayed", "archived", "forgotten")
    }
    return DatabaseTickReport.model_validate(totals | {"failed": failures})


def _run_procedures(space: Space, namespace: str | None) -> tuple[Counts, Counts]:
    run, now = space.runtime.connection.run, space.now()
    decayed = Counts(**run("procedures/decay", namespace=namespace, now=now)[0])
    return decayed, Counts(**run("procedures/archive", namespace=namespace, now=now)[0])


def _sum(counts: Iterable[Counts]) -> Counts:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(dict(each))
    return Counts(**total)


def dry_tick(view: View) -> TickReport:
    """What a tick would do. cypher/procedures/archive.cypher has the same rule, as tests verify."""
    policy, now = view.rules.policy, view.now
    active: Counter[str] = Counter()
    faded: Counter[str] = Counter()
    spared = []
    for memory, strength in _active(view):
        kind = "facts" if isinstance(memory, StoredFact) else "episodes"
        active[kind] += 1
        if memory.state.pinned or now - memory.recorded_at < timedelta(days=policy.min_age_days):
            continue
        if strength < policy.archive_below:
            faded[kind] += 1
        elif policy.max_active:
            spared.append((strength, memory.id, kind))
    if policy.max_active:
        excess = active.total() - faded.total() - policy.max_active
        faded.update(kind for *_, kind in heapq.nsmallest(excess, spared))
    due = Counter(row["kind"] for row in expired(view, limit=2**62))
    return TickReport(
        decayed=Counts(**active), archived=Counts(**faded), forgotten=Counts(**due), dry_run=True
    )


def _active(view: View) -> Iterator[tuple[Stored, float]]:
    """Each with its strength. The only record of a lasting thing counts as not yet faded."""
    policy = view.rules.policy
    pages: Iterable[Sequence[Stored]] = chain(
        memories.all_facts(view, archived=False), memories.all_episodes(view, archived=False)
    )
    for page in pages:
        strengths = {each.id: each.state.at(policy, view.now) for each in page}
        kept = only_records(view, [each for each in page if strengths[each.id] < policy.archive_below])
        yield from ((each, policy.archive_below if each.id in kept else strengths[each.id]) for each in page)
