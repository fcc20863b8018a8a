"""How likely each memory is to be needed for the answer, beside the best hit, which has about 1.

Only ranks count, so nothing depends on the scale of a search's scores or of an embedder's similarities.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graphmem.core.results import Episode, Hit
from graphmem.prompt.history import History
from graphmem.prompt.question import Question
from graphmem.prompt.quotes import Address, Quote
from graphmem.prompt.sequels import sequels
from graphmem.prompt.sources import Sources
from graphmem.search.candidates import PAUSE

# Merit falls with this power of the rank. What the search did not find counts as this far down.
_FALL, _UNFOUND = 1.2, 80
# So many hits lead in any case. Later, an assistant's turn keeps this share, and one that states nothing.
LEADING, _MACHINE, _IDLE = 2, 0.15, 0.5
# How many of people's best messages lift others, and how fast their say falls with the rank.
_SEEDS, _SEED_FALL = 6, 1.5
# The logarithm of what the best hit multiplies a merit by: its likest sequel's, and those of its exchange.
_SEQUEL, _EXCHANGE = 1.5, 0.7
# The share of a seed's merit that its later history has at least, and what may have followed it.
_LATER, _PERHAPS = 0.5, 0.2


@dataclass(slots=True)
class Candidate:
    """A message or a stated fact. `quote` is the part that it was found by, and `hits` come with theirs."""

    quote: Quote
    rank: int = _UNFOUND
    hits: list[tuple[Hit, Quote]] = field(default_factory=list)
    merit: float = 0.0


def at_rank(rank: float) -> float:
    return math.pow(rank + 1, -_FALL)


def weighed(
    found: Mapping[Address, Candidate], question: Question, history: History, *, widen: bool
) -> list[Candidate]:
    """Those found, and with `widen` what comes after the best of them, each with its merit."""
    said = [
        each for each in found.values() if isinstance(each.quote.memory, Episode) and each.quote.by_a_person
    ]
    seeds = said[:_SEEDS] if widen else []
    lifts, least = _sequels(seeds, said, history), _later(seeds, history)
    pool = dict(found)
    for quote in (*lifts, *least):
        pool.setdefault(quote.address, Candidate(quote))
    for name, own in history.sources.items():
        own.read_statements(each.quote for address, each in pool.items() if address[0] == name)
    for address, each in pool.items():
        prior = _prior(each, question, history.sources[address[0]])
        each.merit = at_rank(each.rank) * math.exp(_EXCHANGE * _beside(each, seeds)) * prior
    for quote, lift in lifts.items():
        pool[quote.address].merit *= math.exp(lift)
    for quote, merit in least.items():
        pool[quote.address].merit = max(pool[quote.address].merit, merit)
    return list(pool.values())


def _sequels(seeds: Sequence[Candidate], said: Sequence[Candidate], history: History) -> dict[Quote, float]:
    """Each with the logarithm of what its merit is multiplied by."""
    lifts: dict[Quote, float] = defaultdict(float)
    for name, sources in history.sources.items():
        says = {each.quote: _say(each) for each in seeds if each.quote.address[0] == name}
        others = [each.quote for each in said if each.quote.address[0] == name]
        for seed, later in sequels(sources, list(says), others).items():
            for place, quote in enumerate(later):
                lifts[quote] += _SEQUEL * says[seed] / (1 + place / 2)
    return lifts


def _later(seeds: Sequence[Candidate], history: History) -> dict[Quote, float]:
    """What the graph links the seeds to, each with its least merit."""
    history.load(each.quote for each in seeds)
    least: dict[Quote, float] = defaultdict(float)
    for seed in seeds:
        for quotes, share in ((history.after(seed.quote), _LATER), (history[seed.quote].perhaps, _PERHAPS)):
            for quote in quotes:
                least[quote] = max(least[quote], share * at_rank(seed.rank) / math.sqrt(len(quotes)))
    return least


def _say(seed: Candidate) -> float:
    return math.pow(1 + seed.rank / 2, -_SEED_FALL)


def _beside(candidate: Candidate, seeds: Sequence[Candidate]) -> float:
    """The say of the best seed that was said in the same exchange, or is this one."""
    return next((_say(seed) for seed in seeds if _together(seed.quote, candidate.quote)), 0.0)


def _together(one: Quote, other: Quote) -> bool:
    first, second = one.memory, other.memory
    if not (isinstance(first, Episode) and isinstance(second, Episode)):
        return False
    same = (one.address[0], first.session) == (other.address[0], second.session)
    return same and abs(first.at - second.at) <= PAUSE


def _prior(candidate: Candidate, question: Question, sources: Sources) -> float:
    memory = candidate.quote.memory
    if candidate.rank < LEADING or not isinstance(memory, Episode):
        return 1.0
    if not candidate.quote.by_a_person:
        return 1.0 if question.about_the_assistant else _MACHINE
    return 1.0 if sources.statements.get(memory.id) else _IDLE
