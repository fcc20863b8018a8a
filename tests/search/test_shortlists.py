"""Training chooses its candidates without a store. Here they are held to those of a real search."""

import sys
from pathlib import Path
from statistics import mean

from graphmem import Memory
from graphmem.search.order.distinct import distinct
from graphmem.search.order.rules import order
from graphmem.search.scoring import fitted, score

sys.path.insert(0, str(Path(__file__).parents[2] / "extraction" / "training"))

from graphmem_training import corpus, memories, notation, shortlists


def test_training_sees_the_hits_that_a_search_gives(server, namespace):
    chats = notation.read_chats(corpus.ROOT / "chats" / "friends-1.txt")[:2]
    (life,) = memories.lives(chats, [memories.Group(("friends",), 1000)])
    life.questions = life.questions[::4]
    shared = []
    with Memory(namespace, extractor=life, clock=lambda: life.asked_at) as memory:
        memory.add_many(life.messages)
        for asked, candidates, _ in shortlists.examples(life):
            rows = order([score(candidates, fitted())], fitted())
            expected = distinct([row for row in rows if row.memory.id in candidates.episodes], 10)
            hits = memory.search(asked.text, kind="episode", reinforce=False)
            shared.append(len({hit.id for hit in hits} & {row.memory.id for row in expected}))

    assert len(life.messages) > 100
    # They have no strength there, which moves a hit or so.
    assert mean(shared) >= 8.5
