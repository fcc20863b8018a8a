"""`correct` copies a fact's words into a claim that has no episode, so erasure must find that claim too."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.ledger.log import find_claims, implied_stops
from graphmem.ledger.reach import Edit
from graphmem.store.space import View


def corrections_of(view: View, claims: Iterable[LoggedClaim]) -> Iterator[tuple[LoggedClaim, LoggedClaim]]:
    """Pairs of one of these claims and a correction that it led to, directly or through others."""
    frontier = [(claim, claim) for claim in claims]
    while frontier := [
        (first, last) for first, last in frontier if last.retraction and last.kind == "assert"
    ]:
        found = {each.id: each for each in _corrections(view, (last for _, last in frontier))}
        frontier = [(first, found[last.retraction]) for first, last in frontier if last.retraction in found]
        yield from frontier


def corrected_by(view: View, claims: Sequence[LoggedClaim]) -> list[LoggedClaim]:
    """The retracted claims that these corrected in their dates only, and that have the same words."""
    on_pairs = find_claims(view, pairs=(claim.pair for claim in claims if claim.pair))
    found: list[LoggedClaim] = []
    while ids := {claim.id for claim in claims if claim.kind == "assert"}:
        claims = [each for each in on_pairs if each.retraction in ids]
        found += claims
    return found


def follow_corrections(view: View, edit: Edit, gone: Sequence[LoggedClaim]) -> None:
    """Add to the edit what becomes of the corrections of the claims that are going.

    One that only changed a date goes with its last source. One that gave a new value is the caller's own
    statement and stays, without the metadata that it had from them.
    """
    while gone := [claim for claim in gone if claim.retraction and claim.kind == "assert"]:
        pairs = {claim.retraction: claim.pair for claim in gone}
        siblings = _after(edit, find_claims(view, pairs=filter(None, pairs.values())))
        # What a correction passed on to later ones changes with it.
        gone = _after(edit, _corrections(view, gone))
        for correction in gone:
            sources = [
                each for each in siblings if each.retraction == correction.id and each.kind == "assert"
            ]
            stays = bool(sources) or correction.pair != pairs[correction.id]
            for claim in _after(edit, [correction, *implied_stops(view, [correction])]):
                edit.include([claim])
                if stays:
                    edit.new[claim.id] = _drawn_from(claim, sources)
                else:
                    del edit.new[claim.id]


def _corrections(view: View, claims: Iterable[LoggedClaim]) -> list[LoggedClaim]:
    found = find_claims(view, ids=(claim.retraction for claim in claims if claim.retraction))
    return [each for each in found if each.kind == "assert"]


def _after(edit: Edit, claims: Iterable[LoggedClaim]) -> list[LoggedClaim]:
    """Those that outlive the edit, as it leaves them."""
    return [edit.new.get(each.id, each) for each in claims if each.id in edit.new or each.id not in edit.old]


def _drawn_from(correction: LoggedClaim, sources: Sequence[LoggedClaim]) -> LoggedClaim:
    metadata = {key: value for claim in sources for key, value in json.loads(claim.metadata).items()}
    tags = sources[0].tags if sources else []
    return replace(correction, metadata=json.dumps(metadata, ensure_ascii=False), tags=tags)
