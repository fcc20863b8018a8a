"""What a caller pinned, ended, corrected or erased outranks a new reading of the same episode."""

from collections.abc import Sequence

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import StoredEpisode
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View
from graphmem.writing.claim_places import is_link, is_note, same_value, share_words
from graphmem.writing.extracting import Outcome, has_blank
from graphmem.writing.readings import gist


class Protection:
    """Of some stored claims, those that a caller has acted on."""

    def __init__(self, view: View, claims: Sequence[LoggedClaim]) -> None:
        self._vocabulary = view.rules.vocabulary
        whole = [claim for claim in claims if not claim.part_of]
        around = find_claims(view, pairs=(claim.pair for claim in whole if claim.pair))
        by_a_message = {claim.id for claim in around if claim.kind == "retract"}
        ended = {claim.pair for claim in around if claim.kind == "end"}
        # Taken back or ended by a call.
        self._overruled = {
            claim.id
            for claim in whole
            if (claim.retraction and claim.retraction not in by_a_message)
            or (claim.kind == "assert" and claim.pair in ended)
        }
        facts = memories.read_facts(view, (claim.fact for claim in whole if claim.fact))
        kept = {fact.id for fact in facts if fact.state.pinned or fact.state.hold is not None}
        self._ids = self._overruled | {claim.id for claim in whole if claim.fact in kept}

    def exchange(
        self, episode: StoredEpisode, old: Sequence[LoggedClaim], outcome: Outcome
    ) -> tuple[list[LoggedClaim], list[LoggedClaim]]:
        """The old claims that make way, and the new ones that take their place.

        A new claim about protected or blanked words is refused. If it is a note, it may have more words
        than those, so the old claims about any of them stay.
        """
        read = outcome.claims(episode, with_blanks=True)
        before = {self._gist(claim) for claim in old}
        after = {self._gist(claim) for claim in read}
        protected = [claim for claim in old if claim.id in self._ids]

        def repeats(claim: LoggedClaim, kept: LoggedClaim) -> bool:
            if self._gist(claim) == self._gist(kept):
                return True
            if self._gist(claim) in before or is_link(claim) or is_link(kept):
                return False
            if not (is_note(claim) or is_note(kept)):
                # With "nuts" read again as it was, "pine nuts" is another fact.
                return self._gist(kept) not in after and same_value(claim, kept)
            # A pinned fact and a note of the same words do each other no harm.
            at_odds = kept.id in self._overruled or is_note(claim) == is_note(kept)
            return at_odds and claim.kind == kept.kind and share_words(claim, kept, episode.text)

        refused = [
            claim
            for claim in read
            if (episode.blanked and has_blank(claim))
            or (not claim.part_of and any(repeats(claim, kept) for kept in protected))
        ]
        notes = list(filter(is_note, refused))
        staying = {claim.id for claim in protected} | {
            claim.id
            for claim in old
            if claim.kind == "assert" and any(share_words(claim, note, episode.text) for note in notes)
        }
        taken = {self._gist(claim) for claim in old if claim.id in staying}
        left_out = {claim.id for claim in (*refused, *(each for each in read if self._gist(each) in taken))}
        return (
            [claim for claim in old if staying.isdisjoint((claim.id, claim.part_of))],
            [claim for claim in read if left_out.isdisjoint((claim.id, claim.part_of))],
        )

    def _gist(self, claim: LoggedClaim) -> tuple[object, ...]:
        return gist(claim, self._vocabulary)
