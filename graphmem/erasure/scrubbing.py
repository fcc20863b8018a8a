"""Taking an entity's names out of the memories that outlive its erasure."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from graphmem.core.identity import thread_key
from graphmem.core.records import Stored, StoredEpisode
from graphmem.erasure.blanking import claim_without, episode_without
from graphmem.erasure.corrections import corrections_of
from graphmem.erasure.entity_names import EntityNames
from graphmem.erasure.targets import Target
from graphmem.ledger.log import find_claims
from graphmem.ledger.reach import Edit
from graphmem.store import memories
from graphmem.store.space import Write

# An episode before and after.
Change = tuple[StoredEpisode, StoredEpisode]


class Scrubber:
    """The steps come in the order of the methods."""

    def __init__(self, write: Write, target: Target, entity: EntityNames) -> None:
        self._write, self._target, self._entity = write, target, entity
        self._names = entity.names
        self._sessions: dict[str | None, str | None] = {}
        self._dead_ids = self._find_dead_ids()

    def episode(self, episode: StoredEpisode, text: str) -> StoredEpisode:
        """`text` is what is left of its own once the erased claims' words are blank."""
        scrubbed = episode_without(episode, self._names, text)
        if scrubbed.session == episode.session:
            return scrubbed
        if episode.session not in self._sessions:
            self._sessions[episode.session] = self._unused_session(scrubbed.session)
        return replace(scrubbed, session=self._sessions[episode.session])

    def claims(self, edit: Edit, changes: Sequence[Change]) -> None:
        """A claim has a copy of its source's metadata and keys, and its fact has those of its claims."""
        retagged = [(before, after) for before, after in changes if before.tags != after.tags]
        new_tags = dict(pair for old, new in retagged for pair in zip(old.tags, new.tags, strict=True))
        stated = find_claims(self._write, episodes=(episode.id for episode, _ in retagged))
        edit.include([*stated, *(each for _, each in corrections_of(self._write, stated))])
        edit.include(self._target.carrying)
        edit.include(
            c for c in self._target.matches.claims if self._dead_ids.intersection(c.resolved_through or ())
        )
        for id, claim in list(edit.new.items()):
            if id not in edit.old and self._entity.is_named_by(claim):
                # A message that was read again found the name in what is being erased.
                del edit.new[id]
                continue
            tags = [new_tags.get(tag, tag) for tag in claim.tags]
            through = [each for each in claim.resolved_through or () if each not in self._dead_ids]
            edit.new[id] = claim_without(
                replace(claim, tags=tags, resolved_through=through or None), self._names
            )

    def relink_sessions(self) -> None:
        """A held episode keeps its session's old name, so the renamed ones get new NEXT edges."""
        moved = [each.id for each in self._target.matches.episodes if each.session in self._sessions]
        self._write.each("store/unlink_episodes", ids=moved)
        self._write.each("store/link_episodes", ids=moved)

    def holds_and_ids(self) -> list[str]:
        """Blank the reasons for holds, which stay in force, and drop dead ids. Returns what it blanked."""
        matches = self._target.matches
        candidates: list[Stored] = [*matches.held_facts, *matches.episodes]
        ids = [each.id for each in candidates if self._without_names(each) != each]
        current = {each.id: each for each in memories.read_memories(self._write, ids).values()}
        memories.update(self._write, ((each, self._without_names(each)) for each in current.values()))
        return [id for id, each in current.items() if self._names.occur_in(each.state.hold)]

    def _without_names(self, memory: Stored) -> Stored:
        if isinstance(memory, StoredEpisode) and memory.replaced_by in self._dead_ids:
            memory = replace(memory, replaced_by=None)
        reason = memory.state.hold and self._names.blank(memory.state.hold)
        return replace(memory, state=replace(memory.state, hold=reason))

    def _find_dead_ids(self) -> set[str]:
        """The ids with a name in them that other records refer to, of episodes that are gone or going."""
        matches = self._target.matches
        referred = {id for claim in matches.claims for id in claim.resolved_through or ()}
        referred |= {each.replaced_by for each in matches.episodes if each.replaced_by}
        staying = {each.id for each in matches.episodes} - {each.id for each in self._target.episodes}
        return {id for id in referred - staying if self._names.occur_in(id)}

    def _unused_session(self, blank: str | None) -> str | None:
        """Two conversations must not become one because their names are blank in the same places."""
        candidates = (blank if number == 1 else f"{blank} ({number})" for number in count(1))
        return next(
            name
            for name in candidates
            if name not in self._sessions.values()
            and not self._write.each("store/find_threads", threads=[thread_key(name)])
        )
