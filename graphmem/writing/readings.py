"""Putting a new reading of stored episodes in the place of the old one, in an edit of the log."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import name_key
from graphmem.core.protocol import KnownFact
from graphmem.core.records import StoredEpisode
from graphmem.core.vocabulary import Vocabulary
from graphmem.ledger.log import find_claims
from graphmem.ledger.reach import Edit
from graphmem.store import memories
from graphmem.store.space import View
from graphmem.writing.surroundings import as_known


def ended_by(view: View, claims: Sequence[LoggedClaim]) -> list[KnownFact]:
    """The facts that these claims may have ended or taken back, as if they still held."""
    endings = [claim for claim in claims if claim.kind in ("stop", "retract")]
    around = find_claims(view, pairs=(claim.pair for claim in endings if claim.pair))
    ids = [
        claim.fact
        for claim in around
        if claim.fact
        and claim.kind == "assert"
        and not claim.aside
        and any(
            each.pair == claim.pair and claim.said_at <= each.said_at and claim.retraction in (None, each.id)
            for each in endings
        )
    ]
    rows = view.each(
        "store/find_preceding_facts", ids=[claim.id for claim in claims if claim.kind == "assert"]
    )
    first = min((claim.valid_from for claim in claims), default=view.now)
    facts = memories.read_facts(view, [*ids, *(row["id"] for row in rows)])
    return [as_known(fact) for fact in facts if fact.retracted or fact.valid_to >= first]


def substitute(
    edit: Edit,
    episode: StoredEpisode,
    old: Sequence[LoggedClaim],
    new: Sequence[LoggedClaim],
    vocabulary: Vocabulary,
    *,
    barred: Collection[tuple[object, ...]] = (),
) -> None:
    """A claim that says what an old one said takes its id, and with that its fact and the fact's strength.

    One whose `gist` is `barred` is left out.
    """
    edit.old |= {claim.id: claim for claim in old}
    unmatched = {gist(claim, vocabulary): claim for claim in old if not claim.part_of}
    ids: dict[str, str] = {}
    whole = [claim for claim in new if not claim.part_of and gist(claim, vocabulary) not in barred]
    for claim in whole:
        ids[claim.id] = unmatched.pop(gist(claim, vocabulary), claim).id
    for part, claim in enumerate(new):
        main = ids.get(claim.part_of or claim.id)
        if main is None:
            continue
        id = f"{main}-{claim.kind}" if claim.part_of else main
        claim = replace(claim, id=id, part_of=claim.part_of and main, seq=episode.seq, part=part)
        claim = replace(claim, recorded_at=episode.recorded_at)
        if before := edit.old.get(id):
            kept = ("fact", "subject_id", "object_id", "retraction", "retracted_at")
            claim = replace(claim, **{name: getattr(before, name) for name in kept})
        edit.new[id] = claim


def gist(claim: LoggedClaim, vocabulary: Vocabulary) -> tuple[object, ...]:
    """What it says, whatever its spelling and its dates."""
    predicate = claim.said_predicate and vocabulary.rule(claim.said_predicate).name
    return (
        claim.kind,
        predicate,
        *(name_key(name or "") for name in (claim.subject, claim.object, claim.scope)),
    )
