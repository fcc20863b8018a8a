"""A person's answer to a doubt. No later reading of the same message undoes it."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.records import TOLD, StoredFact
from graphmem.core.results import AddResult, Fact
from graphmem.errors import ConflictError, HeldError
from graphmem.ledger.log import claims_of, find_claims
from graphmem.ledger.reach import Edit
from graphmem.ledger.reports import add_result
from graphmem.store import memories
from graphmem.store.space import Write
from graphmem.writing import amendments
from graphmem.writing.facts import STATED_CONFIDENCE


def accept(write: Write, id: str) -> AddResult:
    fact, change = _doubted(write, id)
    if change:
        return add_result(write, amendments.end(write, fact, max(change.valid_from, fact.position)))
    # Its own claims gain confidence. A claim of the caller's would outlive the erasure of their message.
    claims = [claim for claim in claims_of(write, [fact]) if claim.kind == "assert"]
    sure = [replace(claim, confidence=max(claim.confidence, STATED_CONFIDENCE)) for claim in claims]
    amendments.applied(write, Edit.of(old=claims, new=sure))
    _keep_readings(write, claims)
    return AddResult(confirmed=_as_it_is(write, fact))


def reject(write: Write, id: str) -> AddResult:
    fact, change = _doubted(write, id)
    if not change:
        amendments.retract(write, claims_of(write, [fact]))
        return AddResult(ended=_as_it_is(write, fact))
    if any(each.state.hold for each in memories.read_episodes(write, [change.episode or ""])):
        raise HeldError(f"A hold protects the claims of the episode {change.episode!r}. Release it first.")
    amendments.applied(write, Edit.of(old=[change]))
    _keep_readings(write, [change])
    return AddResult(confirmed=_as_it_is(write, fact))


def _doubted(write: Write, id: str) -> tuple[StoredFact, LoggedClaim | None]:
    for claim in find_claims(write, ids=[id]):
        rows = write.run("review/suspected_changes", now=write.now, id=id, limit=1)
        if not rows:
            raise ConflictError("That change is no longer in doubt: its fact has ended or was said again.")
        return memories.require_fact(write, rows[0]["fact"]), claim
    fact = memories.require_fact(write, id)
    if fact.retracted:
        raise ConflictError(f"The fact {id} is already retracted. To state it again, use add_fact().")
    return fact, None


def _keep_readings(write: Write, claims: Sequence[LoggedClaim]) -> None:
    """Their messages now count as read by the caller, so no extractor reads them again."""
    episodes = memories.read_episodes(write, (claim.episode for claim in claims if claim.episode))
    memories.update(write, ((each, replace(each, read_by=TOLD)) for each in episodes))


def _as_it_is(write: Write, fact: StoredFact) -> list[Fact]:
    return memories.public_facts(write, [memories.require_fact(write, fact.id)])
