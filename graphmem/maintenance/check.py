"""Verifying a namespace against its claims, and mending what disagrees, a batch to a transaction."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from graphmem.core.records import REQUIRED_FACT_PROPERTIES
from graphmem.core.results import CheckReport, Progress
from graphmem.ledger import committing
from graphmem.ledger.planning import Plan
from graphmem.maintenance.indexes import index_problems, mend_indexes
from graphmem.maintenance.rebuilding import Rebuild, disagreements, vector_size
from graphmem.store import memories
from graphmem.store.connection import Row
from graphmem.store.space import Space, Write
from graphmem.writing.episodes import read_again

BATCH = 1000
_LEFT_UNREAD = (
    "episodes that {} failed on are not given to another extractor: repair with that one "
    "(for an LLM on the command line, set GRAPHMEM_LLM_MODEL and GRAPHMEM_LLM_URL), or reread with this one"
)


def check(space: Space, *, repair: bool, progress: Progress | None = None) -> CheckReport:
    """Each batch holds the namespace's lock, and what it compares it reads itself, so writers do no harm."""
    if not repair:
        return CheckReport(problems=_inspect(space, False, progress) + index_problems(space))
    found = _inspect(space, True, progress) + mend_indexes(space)
    others = read_again(space)
    left = check(space, repair=False, progress=progress).problems
    left = left + [_LEFT_UNREAD.format(name) for name in others]
    return CheckReport(problems=left, repaired=[problem for problem in found if problem not in left])


def _inspect(space: Space, repair: bool, progress: Progress | None) -> list[str]:
    totals = memories.totals(space.view()) if progress else {}
    total = sum(totals.get(kind, 0) for kind, _ in _STAGES)
    problems: dict[str, None] = {}
    malformed: list[str] = []
    stage, after, done = 0, "", 0
    while stage < len(_STAGES):
        batch = space.write(partial(_inspected, stage, after, repair, malformed), dry_run=not repair)
        problems |= dict.fromkeys(batch.problems)
        # A check that is not to repair rolls back, so each batch has to take these out of its way again.
        malformed += [] if repair else batch.malformed
        stage, after, done = batch.stage, batch.after, done + batch.seen
        if progress:
            progress(done, max(done, total))
    return list(problems)


def _inspected(stage: int, after: str, repair: bool, malformed: list[str], write: Write) -> "_Batch":
    batch = _Batch(write, stage, after, repair)
    if write.header.importing:
        batch.problems.append("unfinished import of an export: run it again, or forget_all() to discard it")
        batch.stage = len(_STAGES)
        return batch
    write.each("store/delete_edges", ids=malformed)
    while batch.stage < len(_STAGES) and batch.seen < BATCH:
        last = _STAGES[batch.stage][1](batch)
        batch.stage, batch.after = (batch.stage + 1, "") if last is None else (batch.stage, last)
    if repair:
        write.drop_if_empty()
    return batch


class _Batch:
    """Each stage looks at one page, and returns what the next comes after, or None at its end."""

    def __init__(self, write: Write, stage: int, after: str, repair: bool) -> None:
        self._write, self._repair = write, repair
        self.stage, self.after, self.seen = stage, after, 0
        self.problems: list[str] = []
        self.malformed: list[str] = []

    def edges(self) -> str | None:
        rows, last = self._page("check/edges", fact_properties=REQUIRED_FACT_PROPERTIES)
        ids = self._noted("malformed edge", (id for row in rows for id in row["malformed"]))
        self._write.each("store/delete_edges", ids=ids)
        self.malformed += ids
        return last

    def episodes(self) -> str | None:
        write = self._write
        rows, last = self._page("check/episodes", dimensions=vector_size(write))
        unembedded = self._noted("episode without a vector", _ids(rows, "unembedded"))
        unlinked = self._noted("episode out of sequence", _ids(rows, "unlinked"))
        self._noted("episode that the extractor failed on", _ids(rows, "unread"))
        if self._repair:
            memories.embed_episodes(write, memories.read_episodes(write, unembedded))
            write.each("store/unlink_episodes", ids=unlinked)
            write.each("store/link_episodes", ids=unlinked)
        return last

    def claims(self) -> str | None:
        """Those that have a lane and are whole are left to the next stage."""
        rows, last = self._page("check/claims")
        sourceless = self._noted("claim of a missing episode", _ids(rows, "lacks", "episode"))
        loose = self._noted("claim without its edges", _ids(rows, "lacks", "edges"))
        if ids := [row["id"] for row in rows if row["lacks"]]:
            self._settle(Rebuild(self._write, sourceless=sourceless).plan(claims=ids), rewritten=loose)
        return last

    def lanes(self) -> str | None:
        write = self._write
        row = write.run("check/list_lanes", after=self.after, limit=BATCH)[0]
        last: str | None = min((each[-1] for each in row.values() if len(each) == BATCH), default=None)
        claims, facts = (
            [lane for lane in row[kind] if not last or lane <= last] for kind in ("claims", "facts")
        )
        self.seen += len(claims)
        rebuild = Rebuild(write)
        self._settle(rebuild.plan(lanes=claims + facts))
        unembedded = self._noted("fact without a vector", rebuild.unembedded)
        if self._repair:
            memories.embed_facts(write, memories.read_facts(write, unembedded))
        return last

    def slots(self) -> str | None:
        rows, last = self._page("check/slots")
        empty = self._noted("slot without claims", _ids(rows, "empty"))
        if self._repair:
            self._write.each("store/delete_empty_slots", ids=empty)
        return last

    def entities(self) -> str | None:
        rows, last = self._page("check/entities")
        if unnamed := {row["id"]: row["named_by"] for row in rows if row["unnamed"]}:
            self._settle(Rebuild(self._write).plan(claims=unnamed.values(), unnamed=unnamed))
        return last

    def _page(self, name: str, **parameters: object) -> tuple[list[Row], str | None]:
        rows, last = self._write.page(name, self.after, BATCH, **parameters)
        self.seen += len(rows)
        return rows, last

    def _noted(self, fault: str, ids: Iterable[str]) -> list[str]:
        found = list(ids)
        self.problems += [f"{fault}: {id}" for id in found]
        return found

    def _settle(self, plan: Plan, rewritten: Sequence[str] = ()) -> None:
        self.problems += disagreements(plan)
        if self._repair:
            for id in rewritten:
                # Any difference from the stored claim has it written again, edges and all.
                plan.edit.old[id] = replace(plan.edit.old[id], lane="")
            committing.commit(self._write, plan)


def _ids(rows: Iterable[Row], column: str, value: object = True) -> list[str]:
    return [row["id"] for row in rows if row[column] == value]


# In this order, a repair leaves each stage sound records to work from. Beside each, what it goes through.
_STAGES: Sequence[tuple[str, Callable[[_Batch], str | None]]] = (
    ("entities", _Batch.edges),
    ("episodes", _Batch.episodes),
    ("claims", _Batch.claims),
    ("claims", _Batch.lanes),
    ("slots", _Batch.slots),
    ("entities", _Batch.entities),
)
