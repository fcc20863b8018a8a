"""What consolidation notes of each active memory, without the lock. It is kept on disk, and holds no text."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from graphmem.core.duplicates import episode_likeness, fact_likeness
from graphmem.core.identity import digest
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.inputs import OPEN
from graphmem.store import memories
from graphmem.store.space import View


class Surveyed(NamedTuple):
    id: str
    # The digest of its text, which tells whether it has changed since.
    text: str
    importance: float
    is_episode: bool


def is_open(view: View, fact: StoredFact) -> bool:
    return fact.valid_to == OPEN and fact.position <= view.now


def statements(view: View, episodes: Iterable[Stored]) -> dict[str, tuple[frozenset[str], bool]]:
    """By episode, the facts that it states, and whether one of them has an end."""
    ids = [each.id for each in episodes if isinstance(each, StoredEpisode)]
    rows = view.run("store/read_stated_facts", ids=ids, open=OPEN) if ids else []
    return {row["id"]: (frozenset(row["facts"]), row["ends"]) for row in rows}


class Survey:
    def __init__(self) -> None:
        self._file = sqlite3.connect("")  # SQLite's name for a file that goes when it is closed.
        self._file.execute("CREATE TABLE memory (id, text, importance, is_episode, likeness, clustered)")
        self._file.execute("CREATE TABLE cluster (weight, members)")

    def close(self) -> None:
        self._file.close()

    def take(self, view: View) -> Iterator[int]:
        """Yields the size of each page that it has read."""
        for episodes in memories.all_episodes(view, archived=False):
            stated = statements(view, (each for each in episodes if not each.sources))
            for each in (each for each in episodes if each.id in stated):
                self._note(each, episode_likeness(each, stated[each.id][0]), clustered=True)
            yield len(episodes)
        for facts in memories.all_facts(view, archived=False):
            for fact in (each for each in facts if is_open(view, each)):
                # A fact that an episode states is already in that episode's words.
                self._note(fact, fact_likeness(fact), clustered=not fact.episode_ids)
            yield len(facts)

    def _note(self, memory: Stored, likeness: object, *, clustered: bool) -> None:
        noted = (
            memory.id,
            digest(memory.text),
            memory.state.stated_importance,
            isinstance(memory, StoredEpisode),
        )
        self._file.execute(
            "INSERT INTO memory VALUES (?, ?, ?, ?, ?, ?)", (*noted, digest(likeness), clustered)
        )

    def lookalikes(self) -> Iterator[list[Surveyed]]:
        """The groups that may hold duplicates."""
        rows = self._file.execute(
            "SELECT likeness, id, text, importance, is_episode FROM memory WHERE likeness IN "
            "(SELECT likeness FROM memory GROUP BY likeness HAVING count(*) > 1) ORDER BY likeness"
        )
        return ([Surveyed(*row[1:]) for row in group] for _, group in groupby(rows, lambda row: row[0]))

    def to_cluster(self) -> Iterator[Surveyed]:
        """Episodes and then facts, each in the order they were added."""
        rows = self._file.execute("SELECT id, text, importance, is_episode FROM memory WHERE clustered")
        return (Surveyed(*row) for row in rows)

    def note_related(self, cluster: Sequence[Surveyed]) -> None:
        weight = sum(each.importance for each in cluster[:3])
        self._file.execute("INSERT INTO cluster VALUES (?, ?)", (weight, json.dumps(cluster)))

    def related(self) -> Iterator[list[Surveyed]]:
        """The most important first."""
        rows = self._file.execute("SELECT members FROM cluster ORDER BY weight DESC, rowid")
        return ([Surveyed(*each) for each in json.loads(members)] for (members,) in rows)
