"""Consolidation: fuse duplicates, cap clusters and draw insights. It deletes no memory and ends no fact."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import islice

from graphmem.core.duplicates import duplicate_episodes, duplicate_facts
from graphmem.core.identity import digest
from graphmem.core.protocol import MACHINE_ROLES
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.core.reflecting import Reflecting, Reflection
from graphmem.core.results import ConsolidationReport, Progress
from graphmem.core.strength import Strength
from graphmem.maintenance import insights, threads
from graphmem.maintenance.clusters import ALIKE, RELATED, clusters
from graphmem.maintenance.survey import Survey, Surveyed, is_open, statements
from graphmem.store import memories
from graphmem.store.pending import Pending
from graphmem.store.relevance import with_relevance
from graphmem.store.space import View, Write

# A transaction takes whole groups, until it has this many memories.
BATCH = 1000
# Clusters are found within blocks of this many memories, in the order they were added, to keep it linear.
_BLOCK = 5000
_NEW_INSIGHTS = 50
# A refiner is shown so many memories of a cluster, the most important ones.
_SHOWN = 20

Group = Sequence[Surveyed]


def consolidate(view: View, *, dry_run: bool, progress: Progress | None = None) -> ConsolidationReport:
    view.require_model()
    with closing(Survey()) as survey:
        run = _Consolidation(view, survey, dry_run)
        totals = memories.totals(view) if progress else {}
        done, total = 0, 2 * (totals.get("facts", 0) + totals.get("episodes", 0))
        for count in run.steps():
            done += count
            if progress:
                progress(done, max(done, total))
    return ConsolidationReport(fused=run.fused, capped=run.capped, insights=run.insights, dry_run=dry_run)


class _Consolidation:
    def __init__(self, view: View, survey: Survey, dry_run: bool) -> None:
        self._view, self._survey, self._dry_run = view, survey, dry_run
        self.fused: dict[str, str] = {}
        self.capped: list[str] = []
        self.insights: list[str] = []
        # In a dry run, what earlier batches would have changed.
        self._pretended: dict[str, Strength] = {}

    def steps(self) -> Iterator[int]:
        """Yields how many memories each step has been through. Most are seen twice."""
        yield from self._survey.take(self._view)
        for groups in _batches(self._survey.lookalikes()):
            self._apply(groups, _Batch.fuse)
        left = (each for each in self._survey.to_cluster() if each.id not in self.fused)
        while block := list(islice(left, _BLOCK)):
            self._cluster(block)
            yield len(block)
        for groups in _batches(self._survey.related()):
            if not (room := _NEW_INSIGHTS - len(self.insights)):
                break
            self._apply(groups, partial(_Batch.reflect, room=room, written={}))

    def _cluster(self, block: Group) -> None:
        view = self._view
        vectors = memories.read_embeddings(view, (each.id for each in block))
        ordered = sorted((each for each in block if each.id in vectors), key=lambda each: -each.importance)
        if len(ordered) < insights.MIN_SOURCES:
            return

        def within(threshold: float) -> Iterator[Group]:
            found = clusters(
                [vectors[each.id] for each in ordered], view.space.runtime.encoder.background, threshold
            )
            return ([ordered[index] for index in each] for each in found if len(each) >= insights.MIN_SOURCES)

        def is_crowded(group: Group) -> bool:
            return sum(each.is_episode for each in group) > view.rules.policy.max_cluster_size

        for groups in _batches(filter(is_crowded, within(ALIKE))) if is_crowded(ordered) else ():
            self._apply(groups, _Batch.cap)
        for cluster in within(RELATED):
            self._survey.note_related(cluster)

    def _apply(self, groups: Sequence[Group], step: Callable[["_Batch", Sequence[Group]], None]) -> None:
        def work(write: Write) -> _Batch:
            batch = _Batch(write, groups, self._pretended)
            step(batch, groups)
            if not self._dry_run:
                batch.store()
            return batch

        batch = self._view.space.write(work, dry_run=self._dry_run)
        self.fused |= batch.fused
        self.capped += batch.capped
        self.insights += [each.text for each in batch.drawn]
        if self._dry_run:
            self._pretended |= {after.id: after.state for _, after in batch.changes()}


def _batches(groups: Iterable[Group]) -> Iterator[list[Group]]:
    batch, size = [], 0
    for group in groups:
        batch.append(group)
        if (size := size + len(group)) >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Batch:
    def __init__(self, write: Write, groups: Sequence[Group], pretended: dict[str, Strength]) -> None:
        self._write, self._policy = write, write.rules.policy
        texts = {each.id: each.text for group in groups for each in group}
        # Whatever was erased, blanked or ended since the survey takes no part.
        self._before: dict[str, Stored] = {
            id: replace(memory, state=pretended.get(id, memory.state))
            for id, memory in memories.read_memories(write, texts).items()
            if (memory.id, digest(memory.text)) == (id, texts[id])
            and (not isinstance(memory, StoredFact) or is_open(write, memory))
        }
        self._after = dict(self._before)
        self.fused: dict[str, str] = {}
        self.capped: list[str] = []
        self.drawn: list[StoredEpisode] = []

    def changes(self) -> list[tuple[Stored, Stored]]:
        return [(self._before[id], each) for id, each in self._after.items() if each != self._before[id]]

    def store(self) -> None:
        write = self._write
        if self.drawn:
            write.run("store/save_namespace", properties={"has_insights": True})
            write.header.has_insights = True
            memories.delete_insights(write, (id for each in self.drawn for id in each.sources or ()))
            numbered = [replace(each, seq=write.next_number()) for each in self.drawn]
            memories.create_episodes(write, with_relevance(write, numbered))
        memories.update(write, self.changes())

    def fuse(self, groups: Sequence[Group]) -> None:
        active = [each for group in groups for each in self._active(group)]
        stated = {id: facts for id, (facts, _) in statements(self._write, active).items()}
        facts = duplicate_facts(each for each in active if isinstance(each, StoredFact))
        episodes = duplicate_episodes([each for each in active if isinstance(each, StoredEpisode)], stated)
        found: list[Sequence[Stored]] = [*facts, *episodes]
        now = self._write.now
        for leader, *others in found:
            for duplicate in filter(self._may_archive, others):
                self._set(leader, self._after[leader.id].state.absorbed(duplicate.state, self._policy, now))
                self._set(duplicate, replace(duplicate.state, archived_at=now, fused_into=leader.id))
                self.fused[duplicate.id] = leader.id

    def cap(self, groups: Sequence[Group]) -> None:
        """Only episodes give way. Facts that look alike are still different truths."""
        now = self._write.now
        for cluster in map(self._active, groups):
            excess = sum(isinstance(each, StoredEpisode) for each in cluster) - self._policy.max_cluster_size
            free = [
                each for each in cluster[1:] if isinstance(each, StoredEpisode) and self._may_archive(each)
            ]
            for episode in sorted(free, key=lambda each: each.state.at(self._policy, now))[: max(0, excess)]:
                self._set(episode, replace(episode.state, archived_at=now))
                self.capped.append(episode.id)

    def reflect(self, groups: Sequence[Group], room: int, written: dict[str, Reflection | None]) -> None:
        """`written` keeps the refiner's answers, by insight, across the attempts of a transaction."""
        write = self._write
        outdated = {id for id, (_, ends) in statements(write, self._after.values()).items() if ends}
        usable = ([m for m in self._active(each) if m.id not in outdated and _quotable(m)] for each in groups)
        tied, refiner = threads.ties(write, self._after.values()), write.space.runtime.refiner
        writer = refiner if isinstance(refiner, Reflecting) else None
        thread = partial(threads.thread, tied=tied, least=insights.MIN_SOURCES)
        chosen = (each[:_SHOWN] if writer else thread(each) for each in usable)
        possible = {insights.insight_id(each): each for each in chosen if len(each) >= insights.MIN_SOURCES}
        existing = {each.id for each in memories.read_episodes(write, possible)}
        new = dict(islice((each for each in possible.items() if each[0] not in existing), room))
        if writer and (unasked := {id: each for id, each in new.items() if id not in written}):
            raise Pending(partial(_write_insights, writer, unasked, written))
        for id, sources in new.items():
            reflection = written.get(id)
            cited = [sources[each] for each in reflection.cited] if reflection else thread(sources)
            if cited:
                text = reflection.text if reflection else None
                self.drawn.append(insights.insight(sources, cited, text, self._policy, write.now))
        for source in (self._after[id] for each in self.drawn for id in each.sources or ()):
            state = source.state
            importance = max(insights.raised(state.stated_importance, self._policy), state.raised_importance)
            self._set(source, replace(state, raised_importance=importance))

    def _set(self, memory: Stored, state: Strength) -> None:
        self._after[memory.id] = replace(memory, state=state)

    def _active(self, group: Group) -> list[Stored]:
        current = [self._after[each.id] for each in group if each.id in self._after]
        return [each for each in current if not each.state.archived_at]

    def _may_archive(self, memory: Stored) -> bool:
        old_enough = self._write.now - memory.recorded_at >= timedelta(days=self._policy.min_age_days)
        return old_enough and not memory.state.pinned and memory.state.hold is None


def _write_insights(
    writer: Reflecting, clusters: Mapping[str, Sequence[Stored]], written: dict[str, Reflection | None]
) -> None:
    for id, sources in clusters.items():
        written[id] = writer.reflect([insights.shown(each) for each in sources])


def _quotable(memory: Stored) -> bool:
    return isinstance(memory, StoredFact) or not (memory.role in MACHINE_ROLES or memory.blanked)
