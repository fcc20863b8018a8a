"""Consolidation: fuse duplicates, cap clusters and draw insights. It deletes no memory and ends no fact."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from graphmem.core.duplicates import duplicate_episodes, duplicate_facts
from graphmem.core.protocol import MACHINE_ROLES
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.core.results import ConsolidationReport
from graphmem.inputs import OPEN
from graphmem.maintenance import insights
from graphmem.maintenance.clusters import ALIKE, RELATED, clusters
from graphmem.store import memories
from graphmem.store.relevance import with_relevance
from graphmem.store.views import View, Write

# Clusters are found within blocks of this many memories, in the order they were added, to keep it linear.
_BLOCK = 5000
_NEW_INSIGHTS = 50


@dataclass(slots=True)
class _Survey:
    """Found without the lock. Each group is led by the memory to keep."""

    duplicates: list[Sequence[Stored]] = field(default_factory=list)
    alike: list[Sequence[Stored]] = field(default_factory=list)
    related: list[Sequence[Stored]] = field(default_factory=list)

    @property
    def memories(self) -> dict[str, Stored]:
        return {each.id: each for group in (*self.duplicates, *self.alike, *self.related) for each in group}


def consolidate(view: View, *, dry_run: bool) -> ConsolidationReport:
    view.require_model()
    survey = _survey(view)
    if not survey.memories:
        return ConsolidationReport(dry_run=dry_run)
    return view.space.write(lambda write: _Consolidation(write, survey).run(dry_run), dry_run=dry_run)


def _survey(view: View) -> _Survey:
    facts = [fact for page in memories.all_facts(view, archived=False) for fact in page if _open(view, fact)]
    episodes = [
        each for page in memories.all_episodes(view, archived=False) for each in page if not each.sources
    ]
    rows = _statements(view, episodes)
    survey = _Survey(
        [*duplicate_facts(facts), *duplicate_episodes(episodes, {id: rows[id][0] for id in rows})]
    )
    fused = {each.id for group in survey.duplicates for each in group[1:] if _may_archive(view, each)}
    # A fact that an episode states is already in that episode's words.
    candidates: list[Stored] = [*episodes, *(fact for fact in facts if not fact.episode_ids)]
    candidates = [each for each in candidates if each.id not in fused]
    for start in range(0, len(candidates), _BLOCK):
        _cluster(view, candidates[start : start + _BLOCK], survey)
    survey.related.sort(key=lambda group: -sum(each.state.stated_importance for each in group[:3]))
    return survey


def _open(view: View, fact: StoredFact) -> bool:
    return fact.valid_to == OPEN and fact.position <= view.now


def _statements(view: View, episodes: Iterable[Stored]) -> dict[str, tuple[frozenset[str], bool]]:
    rows = view.run("store/read_stated_facts", ids=[episode.id for episode in episodes], open=OPEN)
    return {row["id"]: (frozenset(row["facts"]), row["ends"]) for row in rows}


def _cluster(view: View, block: Sequence[Stored], survey: _Survey) -> None:
    vectors = memories.read_embeddings(view, (each.id for each in block))
    ordered = sorted(
        (each for each in block if each.id in vectors), key=lambda each: -each.state.stated_importance
    )
    if len(ordered) < insights.MIN_SOURCES:
        return
    matrix, background = [vectors[each.id] for each in ordered], view.space.runtime.encoder.background
    for groups, threshold in ((survey.alike, ALIKE), (survey.related, RELATED)):
        found = (
            each for each in clusters(matrix, background, threshold) if len(each) >= insights.MIN_SOURCES
        )
        groups += [[ordered[index] for index in members] for members in found]


def _may_archive(view: View, memory: Stored) -> bool:
    old_enough = view.now - memory.recorded_at >= timedelta(days=view.rules.policy.min_age_days)
    return old_enough and not memory.state.pinned and memory.state.hold is None


class _Consolidation:
    def __init__(self, write: Write, survey: _Survey) -> None:
        self._write, self._survey, self._policy = write, survey, write.rules.policy
        surveyed = survey.memories
        # Whatever was erased, blanked, ended or archived since the survey takes no part.
        self._before = {
            id: memory
            for id, memory in memories.read_memories(write, surveyed).items()
            if (memory.id, memory.text) == (id, surveyed[id].text)
            and not memory.state.archived_at
            and (not isinstance(memory, StoredFact) or _open(write, memory))
        }
        self._after = dict(self._before)

    def run(self, dry_run: bool) -> ConsolidationReport:
        write = self._write
        led = (group for group in self._survey.duplicates if group[0].id in self._after)
        fused = {id: kept for group in led for id, kept in self._fuse(self._active(group))}
        capped = [id for group in self._survey.alike for id in self._cap(self._active(group))]
        drawn = self._reflect()
        if not dry_run:
            write.run("store/save_namespace", properties={"has_insights": True})
            write.header.has_insights = True
            memories.delete_insights(write, (id for each in drawn for id in each.sources or ()))
            numbered = [replace(each, seq=write.next_number()) for each in drawn]
            memories.create_episodes(write, with_relevance(write, numbered))
            memories.update(
                write, ((self._before[id], m) for id, m in self._after.items() if m != self._before[id])
            )
        return ConsolidationReport(
            fused=fused, capped=capped, insights=[each.text for each in drawn], dry_run=dry_run
        )

    def _active(self, group: Sequence[Stored]) -> list[Stored]:
        current = [self._after[each.id] for each in group if each.id in self._after]
        return [each for each in current if not each.state.archived_at]

    def _fuse(self, group: Sequence[Stored]) -> Iterator[tuple[str, str]]:
        now = self._write.now
        for duplicate in group[1:]:
            if _may_archive(self._write, duplicate):
                kept = self._after[group[0].id]
                self._after[kept.id] = replace(
                    kept, state=kept.state.absorbed(duplicate.state, self._policy, now)
                )
                state = replace(duplicate.state, archived_at=now, fused_into=kept.id)
                self._after[duplicate.id] = replace(duplicate, state=state)
                yield duplicate.id, kept.id

    def _cap(self, cluster: Sequence[Stored]) -> Iterator[str]:
        """Only episodes give way. Facts that look alike are still different truths."""
        now = self._write.now
        excess = sum(isinstance(each, StoredEpisode) for each in cluster) - self._policy.max_cluster_size
        episodes = [
            each
            for each in cluster[1:]
            if isinstance(each, StoredEpisode) and _may_archive(self._write, each)
        ]
        for episode in sorted(episodes, key=lambda each: each.state.at(self._policy, now))[: max(0, excess)]:
            self._after[episode.id] = replace(episode, state=replace(episode.state, archived_at=now))
            yield episode.id

    def _reflect(self) -> list[StoredEpisode]:
        write = self._write
        existing = {row["id"] for row in write.run("store/find_insights", ids=None)}
        outdated = {id for id, (_, ends) in _statements(write, self._after.values()).items() if ends}
        drawn: list[StoredEpisode] = []
        for cluster in self._survey.related:
            sources = [each for each in self._active(cluster) if each.id not in outdated and _quotable(each)]
            if len(sources) < insights.MIN_SOURCES or len(drawn) == _NEW_INSIGHTS:
                continue
            if (new := insights.insight(sources, self._policy, write.now)).id not in existing:
                drawn.append(new)
                for source in sources:
                    importance = insights.raised(source.state.stated_importance, self._policy)
                    importance = max(importance, source.state.raised_importance)
                    self._after[source.id] = replace(
                        source, state=replace(source.state, raised_importance=importance)
                    )
        return drawn


def _quotable(memory: Stored) -> bool:
    return isinstance(memory, StoredFact) or not (memory.role in MACHINE_ROLES or memory.blanked)
