"""Reading the claim log, and adding to it."""

from collections.abc import Iterable, Sequence

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import entity_key, pair_key
from graphmem.core.properties import with_text_times
from graphmem.core.records import StoredFact
from graphmem.store.space import View, Write


def find_claims(
    view: View,
    *,
    ids: Iterable[str] = (),
    slots: Iterable[str] = (),
    pairs: Iterable[str] = (),
    entities: Iterable[str] = (),
    episodes: Iterable[str] = (),
) -> list[LoggedClaim]:
    """The claims that match any of these, in the order they were recorded."""
    given = {"ids": ids, "slots": slots, "pairs": pairs, "entities": entities, "episodes": episodes}
    lists = {name: list(set(items)) for name, items in given.items()}
    rows = view.run("store/find_claims", **lists)[0]["claims"] if any(lists.values()) else []
    return in_recorded_order(map(LoggedClaim.of, rows))


def scan_claims(
    view: View,
    *,
    predicates: Sequence[str] | None = None,
    tags: Sequence[str] | None = None,
) -> list[LoggedClaim]:
    """All of a namespace's claims that pass these filters."""
    pages = view.pages("store/list_claims", predicates=predicates, tags=tags)
    return in_recorded_order(
        claim for rows in pages for claim in find_claims(view, ids=(row["id"] for row in rows))
    )


def alias_claims(view: View, names: Iterable[str]) -> list[LoggedClaim]:
    """Those that decide what these names stand for: all that a chain of aliases joins to one of them."""
    return aliases_around(view, set(map(entity_key, set(names))))


def aliases_around(view: View, keys: set[str]) -> list[LoggedClaim]:
    found: dict[str, LoggedClaim] = {}
    asked: set[str] = set()
    while keys := keys - asked:
        asked |= keys
        rows = [row for part in view.each("store/find_aliases", keys=list(keys)) for row in part["claims"]]
        found |= {row["id"]: LoggedClaim.of(row) for row in rows}
        keys = {row[side] for row in rows for side in ("subject_key", "object_key")}
    return in_recorded_order(found.values())


def names_in(claims: Iterable[LoggedClaim]) -> set[str]:
    return {name for claim in claims for name in (claim.subject, claim.object) if name}


def create_claims(write: Write, claims: Sequence[LoggedClaim]) -> None:
    """With those of their slots that are new."""
    slots = {
        slot: {"id": slot, "subject_id": side, "predicate": claim.predicate, "scope": claim.scope}
        for claim in claims
        for slot, side in zip(claim.slots, claim.entities, strict=False)
    }
    write.each("store/create_slots", slots=list(slots.values()))
    times = "valid_from", "said_at", "recorded_at"
    write.each("store/create_claims", claims=[with_text_times(each.properties(), times) for each in claims])


def claims_of(view: View, facts: Sequence[StoredFact]) -> list[LoggedClaim]:
    """The claims that state these facts, and those of their own lanes that ended them."""
    ids = {fact.id for fact in facts}
    pairs = (pair_key(fact.subject_id, fact.object_id) for fact in facts)
    return [claim for claim in find_claims(view, pairs=pairs) if claim.fact in ids]


def implied_stops(view: View, claims: Iterable[LoggedClaim]) -> list[LoggedClaim]:
    """The stops that follow from these claims naming what they replace, and the aliases that they imply."""
    asserted = [claim.id for claim in claims if claim.kind == "assert"]
    return find_claims(view, ids=(f"{id}-{kind}" for id in asserted for kind in ("stop", "alias")))


def in_recorded_order(claims: Iterable[LoggedClaim]) -> list[LoggedClaim]:
    return sorted(claims, key=lambda claim: (claim.seq, claim.part))


def stops_left_by(
    view: View, facts: Sequence[StoredFact], removed: Sequence[LoggedClaim]
) -> list[LoggedClaim]:
    """The stops that would go on naming these facts' values once nothing asserts them."""
    gone = {claim.id for claim in removed}
    pairs = (pair_key(fact.subject_id, fact.object_id) for fact in facts)
    rest = [claim for claim in find_claims(view, pairs=pairs) if claim.id not in gone]
    asserted = {
        (claim.pair, name) for claim in rest if claim.kind == "assert" for name in (claim.predicate, None)
    }
    return [
        claim
        for claim in rest
        if claim.kind != "assert" and not claim.fact and (claim.pair, claim.predicate) not in asserted
    ]
