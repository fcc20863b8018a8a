"""A question for all of a set gets its members together, before what merely speaks of them."""

from collections.abc import Mapping

from graphmem.search.candidates import Pool
from graphmem.search.matching import kinds_held
from graphmem.search.query import Query
from graphmem.search.scores import AnyScored, ScoredFact, best
from graphmem.text.words import words

# A set is the answer if its best member has this share of the best score.
_PLAUSIBLE = 0.6
# A member moves this share of the way up to the best score, so the members keep their order.
_LIFT = 0.95
_AHEAD = 1.1


def lift_members(
    query: Query, pool: Pool, facts: Mapping[str, ScoredFact], everything: Mapping[str, AnyScored]
) -> None:
    holding = [each for each in best(facts) if not each.outdated] if query.asks_all else []
    of_the_kind = _of_the_kind(query, pool, holding)
    members = of_the_kind or _of_the_slot(holding)
    top = max((each.total for each in everything.values()), default=0.0)
    if of_the_kind and query.topic <= frozenset[str]().union(*query.members.values()):
        # The question is about nothing but the kind, so its members are the whole answer.
        top *= _AHEAD
    elif len(members) < 2 or members[0].total < _PLAUSIBLE * top:
        return
    for scored in members:
        scored.add("set", _LIFT * (top - scored.total))


def _of_the_kind(query: Query, pool: Pool, facts: list[ScoredFact]) -> list[ScoredFact]:
    """ "user has sister Lena" is about the user's family, and "Lena's sister is Ana" is not."""
    found = []
    for scored in facts if query.members else ():
        fact = scored.memory
        named = not pool.named or not pool.named.keys().isdisjoint((fact.subject_id, fact.object_id))
        if named and kinds_held(query.members, words(fact.text)[1:]):
            found.append(scored)
    return found


def _of_the_slot(facts: list[ScoredFact]) -> list[ScoredFact]:
    """The other values of the best fact's slot, if they have the query's words as it does."""
    return [
        each
        for each in facts
        if each.memory.slot == facts[0].memory.slot and each.matched >= facts[0].matched
    ]
