"""A question for all of a set gets its members together, before what merely speaks of them."""

from graphmem.search.candidates import Candidates
from graphmem.search.matching import kinds_held
from graphmem.search.scored import ScoredFact, Table, best
from graphmem.text.words import stems, words

# A set is the answer if its best member has this share of the best score.
_PLAUSIBLE = 0.6
# A member moves this share of the way up to the best score, so the members keep their order.
_LIFT = 0.95
_AHEAD = 1.1


def lift_members(table: Table) -> None:
    query = table.candidates.query
    if not query.asks_all:
        return
    # All of a speaker's notes share one slot, which is no set.
    holding = [row for row in best(table.facts.values()) if not (row.outdated or row.memory.is_note)]
    of_the_kind = _of_the_kind(table.candidates, holding)
    members, top = of_the_kind or _of_the_slot(holding), table.top
    if of_the_kind and query.topic <= frozenset[str]().union(*query.members.values()):
        # The question is about nothing but the kind, so its members are the whole answer.
        top *= _AHEAD
    elif len(members) < 2 or members[0].total < _PLAUSIBLE * top:
        return
    for row in members:
        row.add("set", _LIFT * (top - row.total))


def _of_the_kind(candidates: Candidates, facts: list[ScoredFact]) -> list[ScoredFact]:
    """ "user has sister Lena" is about the user's family, and "Lena's sister is Ana" is not."""
    named, members = candidates.named.keys(), candidates.query.members
    kinds = frozenset[str]().union(*members.values())
    return [
        row
        for row in (facts if members else ())
        if not (named and named.isdisjoint((row.memory.subject_id, row.memory.object_id)))
        and (kinds_held(members, words(row.memory.text)[1:]) or stems(row.memory.predicate) & kinds)
    ]


def _of_the_slot(facts: list[ScoredFact]) -> list[ScoredFact]:
    """The other values of the best fact's slot, if they have the query's words as it does."""
    return [
        row
        for row in facts
        if row.memory.slot == facts[0].memory.slot and row.matched.keys() >= facts[0].matched.keys()
    ]
