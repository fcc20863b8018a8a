"""What a `retract` claim does to the log: it marks the claims that it takes back, while it stands."""

from collections.abc import Iterable
from dataclasses import replace

from graphmem.core.claims import WITH_ITS_REPLACEMENT, LoggedClaim
from graphmem.ledger.log import find_claims, implied_stops
from graphmem.ledger.reach import Edit
from graphmem.store.space import View


def follow_retractions(view: View, edit: Edit) -> bool:
    """Add to an edit of placed claims the marks that it sets or lifts. Returns whether there were any."""
    changed = {claim.id: claim for claim in edit.claims if claim.kind == "retract"}
    if not changed:
        return False
    standing = [claim for claim in edit.new.values() if claim.kind == "retract" and not claim.retraction]
    stored = find_claims(
        view, pairs=(claim.pair for claim in edit.claims if claim.id in changed and claim.pair)
    )
    claims = {claim.id: claim for claim in stored if claim.id not in edit.old} | edit.new
    marks = {
        claim.id: next((each for each in standing if _takes_back(each, claim)), None)
        for claim in claims.values()
        if claim.kind == "assert" and (claim.retraction is None or claim.retraction in changed)
    }
    moved = [claims[id] for id, by in marks.items() if (by and by.id) != claims[id].retraction]
    edit.include([*(claim for claim in moved if claim.id not in edit.new), *implied_stops(view, moved)])
    for claim in moved:
        _mark(edit, [claim], marks[claim.id])
        _mark(
            edit,
            [each for each in edit.new.values() if each.part_of == claim.id],
            marks[claim.id],
            implied=True,
        )
    return bool(moved)


def _takes_back(retract: LoggedClaim, claim: LoggedClaim) -> bool:
    same = retract.pair == claim.pair and not set(retract.slots).isdisjoint(claim.slots)
    return same and (claim.said_at, claim.seq) < (retract.said_at, retract.seq)


def _mark(
    edit: Edit, claims: Iterable[LoggedClaim], by: LoggedClaim | None, *, implied: bool = False
) -> None:
    mark, at = (WITH_ITS_REPLACEMENT if implied else by.id, by.recorded_at) if by else (None, None)
    for claim in claims:
        edit.new[claim.id] = replace(claim, retraction=mark, retracted_at=at, alone=None)
