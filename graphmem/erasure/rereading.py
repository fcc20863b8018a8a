"""Reading again the messages that were understood through an erased one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.protocol import Context, KnownFact
from graphmem.core.records import StoredEpisode
from graphmem.errors import ExtractionError
from graphmem.ledger.reach import Edit
from graphmem.store import memories
from graphmem.store.pending import Pending
from graphmem.store.space import Space
from graphmem.store.views import Write
from graphmem.writing.extracting import Outcome, context_for, read


def dependents(write: Write, ids: Collection[str]) -> list[StoredEpisode]:
    """The episodes that were resolved through these, directly or not, in the order they were added."""
    seen, frontier = set(ids), list(ids)
    while frontier:
        frontier = [row["id"] for row in write.each("store/list_dependent_episodes", ids=frontier)]
        frontier = [id for id in frontier if id not in seen]
        seen.update(frontier)
    return sorted(memories.read_episodes(write, seen.difference(ids)), key=lambda episode: episode.seq)


class Rereader:
    """Keeps the extractor's answers across the attempts of one erasure."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._readings: dict[str, Outcome] = {}

    def revise(
        self,
        edit: Edit,
        episodes: Sequence[StoredEpisode],
        claims: Sequence[LoggedClaim],
        erased: Collection[str],
        texts: Mapping[str, str],
    ) -> None:
        """Add to the edit what the episodes state now. `claims` are theirs; `texts` are blanked ones."""
        if any(episode.id not in self._readings for episode in episodes):
            raise Pending(lambda: self._read(episodes, erased, texts))
        gone = {(claim.episode, claim.statement()) for claim in edit.old.values()}
        for episode in episodes:
            old = [claim for claim in claims if claim.episode == episode.id and claim.id not in edit.old]
            edit.old |= {claim.id: claim for claim in old}
            unchanged = {claim.statement(): claim for claim in old}
            for part, claim in enumerate(self._readings[episode.id].claims(episode)):
                if same := unchanged.pop(claim.statement(), None):
                    edit.new[same.id] = replace(same, resolved_through=claim.resolved_through, part=part)
                elif (episode.id, claim.statement()) not in gone:
                    edit.new[claim.id] = replace(
                        claim, seq=episode.seq, part=part, recorded_at=episode.recorded_at
                    )

    def _read(
        self, episodes: Sequence[StoredEpisode], erased: Collection[str], texts: Mapping[str, str]
    ) -> None:
        view = self._space.view()
        doubtful = {*erased, *texts, *(episode.id for episode in episodes)}
        restated: list[KnownFact] = []
        for episode in episodes:
            stored = context_for(view, [episode.message], before=episode.seq)
            sources = memories.read_episodes(view, (id for fact in stored.facts for id in fact.episode_ids))
            sound = {each.id for each in sources if each.seq < episode.seq} - doubtful
            facts = [
                replace(fact, episode_ids=tuple(id for id in fact.episode_ids if id in sound))
                for fact in stored.facts
                if not fact.episode_ids or not sound.isdisjoint(fact.episode_ids)
            ]
            recent = [
                each.model_copy(update={"text": texts.get(each.id, each.text)})
                for each in stored.recent
                if each.id not in erased
            ]
            context = Context(stored.vocabulary, recent, facts + restated, stored.embed)
            (reading,) = read(view, [episode.message], context)
            if reading.failure:
                raise ExtractionError(
                    f"Episode {episode.id!r} depends on what is being erased, and the extractor failed "
                    f"to read it again: {reading.failure!r}. Nothing was erased."
                ) from reading.failure
            self._readings[episode.id] = reading
            restated += [
                KnownFact(claim.subject, claim.predicate, claim.object, claim.scope, True, (episode.id,))
                for claim in reading.extraction.claims
                if claim.kind == "assert" and claim.predicate and claim.object
            ]
