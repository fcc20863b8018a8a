"""Finding the stored value that a caller's `replaces` means: "Next 14" for "Next.js 14"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import entity_key, name_key
from graphmem.ledger.entities import Aliases
from graphmem.ledger.log import alias_claims, names_in
from graphmem.store.space import View


def with_stored_values(view: View, claims: Sequence[LoggedClaim]) -> list[LoggedClaim]:
    """The claims, with each replaced value spelled as it is stored, if exactly one stored fact fits it."""
    stops = [claim for claim in claims if claim.kind == "stop" and claim.part_of and not claim.extractor]
    if not stops:
        return list(claims)
    aliases = Aliases(alias_claims(view, names_in(stops)))
    wanted = [
        {
            "subject": aliases.key(stop.subject),
            "key": aliases.key(stop.object or ""),
            "word": max(_terms(stop.object or ""), key=len, default=entity_key(stop.object or "")),
            "at": stop.latest,
        }
        for stop in stops
    ]
    rows = view.each("store/find_replaced", wanted=wanted)
    # A value that this same write asserts is meant as it is spelled.
    asserted = {name_key(claim.object or "") for claim in claims if claim.kind == "assert"}
    found = {
        stop.id: _naming(view, stop, row["facts"])
        for stop, row in zip(stops, rows, strict=True)
        if name_key(stop.object or "") not in asserted
    }
    return [found.get(claim.id, claim) for claim in claims]


def _naming(view: View, stop: LoggedClaim, facts: Sequence[list[str]]) -> LoggedClaim:
    """Only a value of the same predicate is meant, since the caller named that."""
    predicate, said = view.rules.vocabulary.rule(stop.said_predicate or "").name, _terms(stop.object or "")
    values = {
        value
        for stored, value, scope in facts
        if stored == predicate
        and said
        and said <= _terms(value)
        and name_key(stop.scope or scope or "") == name_key(scope or "")
    }
    return replace(stop, object=values.pop()) if len(values) == 1 else stop


def _terms(value: str) -> set[str]:
    return set(re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+[+#]*", name_key(value)))
