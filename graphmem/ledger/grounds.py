"""Why a fact holds: its claims, their words, and what ended what."""

from collections.abc import Sequence

from graphmem.core.claims import LoggedClaim
from graphmem.core.identity import pair_key, scope_key
from graphmem.core.records import StoredFact
from graphmem.core.results import Grounds, Testimony
from graphmem.ledger.log import find_claims
from graphmem.store import memories
from graphmem.store.space import View


def grounds(view: View, fact: StoredFact) -> Grounds:
    rule = view.rules.vocabulary.rule(fact.predicate)
    around = find_claims(
        view,
        pairs=[pair_key(fact.subject_id, fact.object_id)],
        # Only in these can a stop that names no value end it. Any other slot may have very many claims.
        slots=fact.slots if rule.one or rule.symmetric else (),
        ids=filter(None, [fact.successor]),
    )
    own = [claim for claim in around if claim.fact == fact.id]
    stating = [claim for claim in own if claim.kind == "assert"] or own
    ending = [claim for claim in around if claim not in stating and _ends(claim, fact)]
    rows = view.each("store/find_preceding_facts", ids=[claim.id for claim in stating])
    return Grounds(
        fact=fact.public(view.rules.policy, view.now),
        claims=testimonies(view, stating),
        # The stop that a replacement implies is that claim's other half.
        ended_by=testimonies(
            view, [each for each in ending if not (each.part_of and each.part_of == fact.successor)]
        ),
        replaced=memories.public_facts(view, memories.read_facts(view, (row["id"] for row in rows))),
        followed_by=testimonies(
            view, [each for each in around if each.kind == "follow" and _reaches(each, fact)]
        ),
    )


def _ends(claim: LoggedClaim, fact: StoredFact) -> bool:
    if claim.id == fact.successor or claim.fact == fact.id:
        return True
    on_time = fact.valid_from and not fact.retracted and fact.valid_to in (claim.valid_from, claim.latest)
    return bool(on_time) and claim.kind == "stop" and claim.on_timeline and _reaches(claim, fact)


def _reaches(stop: LoggedClaim, fact: StoredFact) -> bool:
    """A stop that leaves out its predicate, its scope or its object belongs to no one fact."""
    symmetric = len(fact.slots) > 1
    if not stop.object_id:
        return symmetric or stop.lane is not None
    return (
        stop.pair == pair_key(fact.subject_id, fact.object_id)
        and (symmetric or stop.subject_id == fact.subject_id)
        and stop.predicate in (None, fact.predicate)
        and stop.scope_key in ("", scope_key(fact.scope))
    )


def testimonies(view: View, claims: Sequence[LoggedClaim]) -> list[Testimony]:
    texts = {
        each.id: each.text for each in memories.read_episodes(view, (c.episode for c in claims if c.episode))
    }
    return [
        Testimony(
            **{name: getattr(claim, name) for name in _AS_LOGGED},
            predicate=claim.said_predicate,
            episode_id=claim.episode,
            words=texts[claim.episode][slice(*claim.quote or claim.span or (None,))]
            if claim.episode in texts
            else None,
        )
        for claim in claims
    ]


_AS_LOGGED = ("id", "kind", "subject", "object", "scope", "said_at", "recorded_at", "extractor", "confidence")
