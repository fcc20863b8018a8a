"""The tick: refresh stored strength, archive what has faded, and delete where the policy says so."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain

from graphmem.core.records import Stored, StoredFact
from graphmem.core.results import Counts, DatabaseTickReport, Progress, TickReport
from graphmem.errors import GraphMemError
from graphmem.maintenance.expiry import expire, expired
from graphmem.maintenance.sparing import only_records
from graphmem.store import memories
from graphmem.store.connection import statement
from graphmem.store.space import Space, View
from graphmem.writing.goals import finish_weighing

# The server holds all that one run of the procedure archives in memory, so a run takes only so many.
ARCHIVED_AT_ONCE = 50_000
_RANKING = "WITH * ORDER BY seen, m.id"
_STEPS = 3


def tick(space: Space, progress: Progress | None = None) -> TickReport:
    """Its progress is in steps: decay, the archive and deletion."""
    advance = progress or (lambda *_: None)
    view, now = space.view(), space.now()
    if view.header.reweighed:
        finish_weighing(space)
    decayed = _decay(space, space.name, now)
    advance(1, _STEPS)
    archived = _archive(space, space.name, now)
    advance(2, _STEPS)
    forgotten = expire(view)
    advance(3, _STEPS)
    return TickReport(decayed=decayed, archived=archived, forgotten=forgotten)


def tick_all(space: Space) -> DatabaseTickReport:
    """Every namespace of the database that `space` is in."""
    connection = space.runtime.connection
    reports: list[TickReport] = []
    try:
        now = space.now()
        decayed, archived = _decay(space, None, now), _archive(space, None, now)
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
                view = other.view()
                if view.header.reweighed:
                    finish_weighing(other)
                reports.append(TickReport(decayed=Counts(), archived=Counts(), forgotten=expire(view)))
            else:
                reports.append(tick(other))
        except GraphMemError as error:
            failures[other.name] = str(error)
    totals = {
        name: _sum(getattr(each, name) for each in reports) for name in ("decayed", "archived", "forgotten")
    }
    return DatabaseTickReport.model_validate(totals | {"failed": failures})


def _decay(space: Space, namespace: str | None, now: datetime) -> Counts:
    return Counts(**space.runtime.connection.run("procedures/decay", namespace=namespace, now=now)[0])


def _archive(space: Space, namespace: str | None, now: datetime) -> Counts:
    """What is spared ranks last here. The procedure only counts those, and a tick does not report them."""
    bounded = f"WITH * ORDER BY spared IS NOT NULL, seen, m.id LIMIT {ARCHIVED_AT_ONCE}"
    text, rounds = statement("procedures/archive").replace(_RANKING, bounded), []
    while True:
        row = space.runtime.connection.run_text(text, {"namespace": namespace, "now": now}, write=True)[0]
        rounds.append(Counts(**row))
        # Half, since writers may have saved some of a full round.
        if 2 * (row["facts"] + row["episodes"]) < ARCHIVED_AT_ONCE:
            return _sum(rounds)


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
