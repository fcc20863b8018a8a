"""Which memories of a cluster are about one matter, and not merely alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import networkx

from graphmem.core.identity import name_key, pair_key
from graphmem.core.records import Stored, StoredEpisode, StoredFact
from graphmem.ledger.log import find_claims
from graphmem.store.space import View
from graphmem.text import words as text

_CHARACTERS_READ = 5000
_EVERYBODYS = ("user", "we")


def ties(view: View, sources: Collection[Stored]) -> dict[str, set[str]]:
    """By memory, the statements that it makes or follows, and the entities that it names but its speaker."""
    speakers = {each.id: name_key(each.speaker) for each in sources if isinstance(each, StoredEpisode)}
    found: dict[str, set[str]] = defaultdict(set)
    for claim in find_claims(view, episodes=speakers):
        own = name_key(claim.subject) in (*_EVERYBODYS, speakers[claim.episode or ""])
        found[claim.episode or ""].update(filter(None, (claim.pair, *claim.entities[own:])))
    for fact in (each for each in sources if isinstance(each, StoredFact)):
        entities = (fact.subject_id, fact.object_id)
        found[fact.id].update((pair_key(*entities), *entities[name_key(fact.subject) in _EVERYBODYS :]))
    return found


def thread(cluster: Sequence[Stored], tied: Mapping[str, Iterable[str]], least: int) -> list[Stored]:
    """The most that the graph links, or else that have one telling word. Empty if fewer than `least`."""
    graph = networkx.Graph((each.id, tie) for each in cluster for tie in tied.get(each.id, ()))
    linked = [[each for each in cluster if each.id in part] for part in networkx.connected_components(graph)]
    if len(best := max(linked, key=len, default=[])) >= least:
        return best
    by_word: dict[str, list[Stored]] = defaultdict(list)
    for memory in cluster:
        said = (
            each for each in text.words(memory.text[:_CHARACTERS_READ]) if each not in text.listed("function")
        )
        for stem in dict.fromkeys(map(text.stem, said)):
            by_word[stem].append(memory)
    best = max((each for stem, each in by_word.items() if stem not in _EVERYBODYS), key=len, default=[])
    return best if len(best) >= least else []
