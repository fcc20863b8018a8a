"""Reading stored episodes again, a batch to a transaction, so that writers are never held up for long."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import TOLD, StoredEpisode
from graphmem.core.results import Fact, Progress, RereadReport
from graphmem.ledger import committing, planning
from graphmem.ledger.log import find_claims
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import revised_facts
from graphmem.ledger.windows import EARLIEST
from graphmem.store import memories
from graphmem.store.pending import Pending
from graphmem.store.space import Space, View, Write
from graphmem.store.vectors import Vectors
from graphmem.writing.claim_places import is_note
from graphmem.writing.conversation import place_of, stretches
from graphmem.writing.extracting import Outcome, extractor_name, is_same_kind
from graphmem.writing.protection import Protection
from graphmem.writing.readings import ended_by, substitute
from graphmem.writing.surroundings import Rewind, read_in_context

_BATCH = 64
# A dry run rolls each batch back, so the next cannot see its facts. Larger batches miss fewer links.
_DRY_BATCH = 1000
# The report lists this many facts of each kind, so that its size has a bound.
LISTED = 1000
# For a late message: how many later changes are looked at, and read again for each of its facts and in all.
_HORIZON, _PER_FACT, _AT_MOST = 500, 3, 12


@dataclass(slots=True)
class Revised:
    """What reading one batch again did."""

    read: int = 0
    spared: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    added: list[Fact] = field(default_factory=list)
    removed: list[Fact] = field(default_factory=list)
    ended: list[Fact] = field(default_factory=list)
    reopened: list[Fact] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)


class Tally:
    """What several batches did."""

    def __init__(self) -> None:
        self._total = Revised()
        self._counts = dict.fromkeys(("added", "removed", "ended", "reopened"), 0)

    def add(self, batch: Revised) -> None:
        total = self._total
        total.read += batch.read
        total.spared += batch.spared
        total.failed |= batch.failed
        for kind in self._counts:
            self._counts[kind] += len(getattr(batch, kind))
            setattr(total, kind, [*getattr(total, kind), *getattr(batch, kind)][:LISTED])

    def fields(self) -> dict[str, Any]:
        """Those of a report."""
        names = ("read", "spared", "failed", *self._counts)
        return {name: getattr(self._total, name) for name in names} | {"counts": self._counts}


def reread(space: Space, *, force: bool, dry_run: bool, progress: Progress | None) -> RereadReport:
    """An episode records who read it, so a second call passes over what the first one finished."""
    name, tally = extractor_name(space.runtime.extractor), Tally()
    seen = skipped = 0
    stored = memories.totals(space.view())["episodes"] if progress else 0
    for episodes in _in_said_order(space, _DRY_BATCH if dry_run else _BATCH):
        due = [
            each
            for each in episodes
            if force or each.unread or not (each.read_by == name or _is_refined(space, each))
        ]
        skipped += len(episodes)
        for ids in [[each.id for each in due]] if dry_run else unbroken(space, due):
            batch = read_again(space, ids, dry_run=dry_run)
            tally.add(batch)
            skipped -= batch.read + len(batch.spared) + len(batch.failed)
        seen += len(episodes)
        if progress:
            progress(seen, max(seen, stored))
    return RereadReport(extractor=name, skipped=skipped, dry_run=dry_run, **tally.fields())


def read_again(space: Space, ids: Sequence[str], *, dry_run: bool, refining: bool = False) -> Revised:
    """When `refining`, an assistant's turns may give notes, and a refused episode counts as read."""
    return _Batch(space, ids, refining).run(dry_run=dry_run)


def link_later_changes(space: Space, facts: Sequence[Fact], episodes: Sequence[str]) -> list[Fact]:
    """Reread the later messages that may have changed these late facts. Returns the facts that ended."""
    view = space.view()
    sizes = {"horizon": _HORIZON, "each": _PER_FACT, "except": list(episodes)}
    rows = view.run("store/find_later_changes", ids=[fact.id for fact in facts], **sizes)
    name = extractor_name(space.runtime.extractor)
    later = [
        each
        for each in memories.read_episodes(view, (row["id"] for row in rows[:_AT_MOST]))
        if each.read_by == name
    ]
    later.sort(key=lambda each: (each.at, each.seq))
    return [fact for each in later for fact in read_again(space, [each.id], dry_run=False).ended]


def _in_said_order(space: Space, size: int) -> Iterator[list[StoredEpisode]]:
    at, seq = EARLIEST, -1
    while rows := (view := space.view()).run("store/list_said_episodes", at=at, seq=seq, limit=size):
        if episodes := memories.read_episodes(view, (row["id"] for row in rows)):
            at, seq = episodes[-1].at, episodes[-1].seq
            yield episodes


def unbroken(space: Space, episodes: Sequence[StoredEpisode]) -> list[list[str]]:
    """Their ids, in groups that the extractor can read at once. Each is stored before the next is read."""
    readable = [each for each in episodes if not (each.sources or _is_spared(each))]
    view = space.view()
    places = {each.id: place_of(view, each) for each in readable}
    groups = stretches(view, [each.message for each in readable], places)
    spared = [each.id for each in episodes if _is_spared(each)]
    return [spared, *([message.id for message in group.messages] for group in groups)]


class _Batch:
    def __init__(self, space: Space, ids: Sequence[str], refining: bool) -> None:
        self._space, self._ids, self._refining = space, ids, refining
        self._vectors = Vectors(space.runtime.encoder)
        self._texts: dict[str, str] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._cited: set[str] = set()

    def run(self, *, dry_run: bool) -> Revised:
        if not self._ids:
            return Revised()
        self._read()
        return self._space.write(self._store, vectors=self._vectors, dry_run=dry_run)

    def _readable(self, view: View) -> tuple[list[StoredEpisode], list[LoggedClaim], list[str]]:
        """The episodes to read, their claims, and the ids of those that are not to be read."""
        stored = [each for each in memories.read_episodes(view, self._ids) if not each.sources]
        episodes = [each for each in stored if not _is_spared(each)]
        claims = find_claims(view, episodes=(each.id for each in episodes))
        return episodes, claims, [each.id for each in stored if _is_spared(each)]

    def _read(self) -> None:
        view = self._space.view()
        view.require_model()
        episodes, claims, _ = self._readable(view)
        self._texts = {each.id: each.text for each in episodes}
        if not episodes:
            return
        messages = [each.message for each in episodes]
        rewind = Rewind(
            min(each.seq for each in episodes), self._texts.keys(), restored=ended_by(view, claims)
        )
        places = {each.id: place_of(view, each) for each in episodes}
        readings = read_in_context(view, messages, self._vectors, places, rewind)
        self._outcomes, self._cited = readings.outcomes, readings.cited

    def _store(self, write: Write) -> Revised:
        episodes, claims, spared = self._readable(write)
        cited = memories.read_episodes(write, self._cited)
        if {each.id: each.text for each in episodes} != self._texts or len(cited) < len(self._cited):
            # Another writer has erased or held something since they were read.
            raise Pending(self._read)
        failed = {each.id: problem for each in episodes if (problem := self._outcomes[each.id].problem)}
        name = extractor_name(write.space.runtime.extractor)
        changed = [
            (each, _as_read(each, self._outcomes[each.id], name))
            for each in episodes
            if each.id not in failed
        ]
        edit, protection = Edit(), Protection(write, claims)
        for _, episode in changed:
            own = [claim for claim in claims if claim.episode == episode.id]
            old, new = self._exchange(protection, episode, own)
            substitute(edit, episode, old, new, write.rules.vocabulary)
        plan = planning.plan(
            write, edit, {after.id: self._outcomes[after.id].extraction.mentions for _, after in changed}
        )
        committing.embed(write, plan)
        refused = [each for each in episodes if self._refining and self._outcomes[each.id].extraction.refused]
        memories.update(write, [*changed, *((each, replace(each, read_by=name)) for each in refused)])
        _drop_mentions(write, plan, claims)
        committing.commit(write, plan)
        return Revised(
            len(changed),
            spared,
            failed,
            added=revised_facts(write, plan, lambda each: not each.origins),
            removed=memories.public_facts(write, plan.vanished),
            ended=revised_facts(write, plan, lambda each: each.ended),
            reopened=revised_facts(write, plan, lambda each: each.reopened),
            outcomes={each.id: self._outcomes[each.id] for each in episodes},
        )

    def _exchange(
        self, protection: Protection, episode: StoredEpisode, own: Sequence[LoggedClaim]
    ) -> tuple[list[LoggedClaim], list[LoggedClaim]]:
        outcome = self._outcomes[episode.id]
        if not (self._refining and episode.role == "assistant"):
            return protection.exchange(episode, own, outcome)
        # A machine's turn gives no claim, so this one is taken as a person's and then kept to its notes.
        old, new = protection.exchange(replace(episode, role="user"), own, outcome)
        return old, list(filter(is_note, new))


def _drop_mentions(write: Write, plan: planning.Plan, claims: Sequence[LoggedClaim]) -> None:
    """An episode stops mentioning what only its old reading named. Committing adds what the new one names."""
    lost: dict[str | None, set[str]] = defaultdict(set)
    for claim in claims:
        lost[claim.episode].update(claim.entities)
    for claim in claims:
        if claim.id not in plan.edit.old:
            lost[claim.episode].difference_update(claim.entities)
    rows = [{"episode": episode, "entities": list(entities)} for episode, entities in lost.items()]
    write.each("store/delete_mentions", mentions=rows)


def _is_refined(space: Space, episode: StoredEpisode) -> bool:
    refiner = space.runtime.refiner
    return bool(refiner and episode.read_by and is_same_kind(episode.read_by, extractor_name(refiner)))


def _is_spared(episode: StoredEpisode) -> bool:
    return episode.read_by == TOLD or episode.state.hold is not None or episode.withdrawn_at is not None


def _as_read(episode: StoredEpisode, outcome: Outcome, name: str) -> StoredEpisode:
    """It keeps its importance, unless it never had a reading."""
    found = outcome.extraction
    state = episode.state
    if episode.unread and not episode.rated:
        state = replace(state, stated_importance=found.importance)
    return replace(episode, read_by=name, unread=None, may_change=found.may_change or None, state=state)
