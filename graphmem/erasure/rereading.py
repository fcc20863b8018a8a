"""Reading again the messages that were understood through an erased one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.protocol import KnownFact
from graphmem.core.records import TOLD, StoredEpisode
from graphmem.errors import ExtractionError
from graphmem.ledger.reach import Edit
from graphmem.store import memories
from graphmem.store.pending import Pending
from graphmem.store.space import Space, Write
from graphmem.store.vectors import Vectors
from graphmem.writing.conversation import place_of
from graphmem.writing.extracting import Outcome, extractor_name
from graphmem.writing.protection import Protection
from graphmem.writing.readings import ended_by, gist, substitute
from graphmem.writing.surroundings import Rewind, read_in_context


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
        write: Write,
        edit: Edit,
        episodes: Sequence[StoredEpisode],
        claims: Sequence[LoggedClaim],
        erased: Collection[str],
        texts: Mapping[str, str],
    ) -> None:
        """Add to the edit what the episodes state now. `claims` are theirs; `texts` are blanked ones."""
        if any(episode.id not in self._readings for episode in episodes):
            raise Pending(lambda: self._read(episodes, claims, erased, texts))
        vocabulary = write.rules.vocabulary
        # A claim that was resolved through another message may hold that one's words, so none is kept.
        protection = Protection(write, [claim for claim in claims if not claim.resolved_through])
        # What a refiner read is now read by the first extractor, and so is in the refiner's backlog again.
        name = extractor_name(self._space.runtime.extractor)
        read = [each if each.read_by == TOLD else replace(each, read_by=name) for each in episodes]
        memories.update(write, zip(episodes, read, strict=True))
        for episode in read:
            going = [claim for claim in edit.old.values() if claim.episode == episode.id]
            own = [claim for claim in claims if claim.episode == episode.id and claim.id not in edit.old]
            old, new = protection.exchange(episode, own, self._readings[episode.id])
            old += [claim for claim in own if claim.resolved_through and claim not in old]
            substitute(
                edit, episode, old, new, vocabulary, barred={gist(claim, vocabulary) for claim in going}
            )

    def _read(
        self,
        episodes: Sequence[StoredEpisode],
        claims: Sequence[LoggedClaim],
        erased: Collection[str],
        texts: Mapping[str, str],
    ) -> None:
        view = self._space.view()
        vectors = Vectors(self._space.runtime.encoder)
        hidden = {*erased, *texts, *(episode.id for episode in episodes)}
        restated: list[KnownFact] = []
        for episode in episodes:
            restored = ended_by(view, [claim for claim in claims if claim.episode == episode.id])
            rewind = Rewind(episode.seq, hidden, {**texts, **dict.fromkeys(erased)}, [*restored, *restated])
            place = {episode.id: place_of(view, episode)}
            reading = read_in_context(view, [episode.message], vectors, place, rewind).outcomes[episode.id]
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
