"""How long erasing takes among 1,000 episodes and among more, in one run.

python benchmarks/erasing.py DATA [EPISODES]

DATA holds the folder locomo, whose turns are repeated, each with a number of its own. The vectors are random.
"""

import sys
from itertools import cycle, islice
from pathlib import Path

from own_server import RandomVectors, medians, own_server
from retrieval_data import locomo

from graphmem import Memory

SMALL, ROUNDS, WARM_UP = 1000, 10, 10


def name(number):
    return f"Quor{chr(ord('a') + number)}x"


def fill(memory, size, turns):
    """Returns the ids of facts whose values one other episode mentions."""
    memory.add_many(
        {"content": f"{turn['content']} #{number}", "speaker": turn["speaker"], "facts": []}
        for number, turn in enumerate(islice(cycle(turns), size))
    )
    ids = []
    for number in range(WARM_UP + ROUNDS):
        for value in (name(number), f"Zel{name(number)[::-1].lower()}"):
            memory.add(f"Is {value} far?", facts=[])
            told = [{"subject": "user", "predicate": "likes", "object": value}]
            fact = memory.add(f"I like {value}.", facts=told).added[0]
        ids.append(fact.id)
    return ids


def main(data, size=100_000):
    turns = [turn for chat in locomo(Path(data, "locomo")) for turn in chat.messages]
    with own_server() as (login, _), Memory(embedder=RandomVectors(dimensions=8), **login) as root:
        memories = [root.for_namespace(str(each)) for each in (SMALL, int(size))]
        ids = {each: fill(each, int(each.namespace), turns) for each in memories}
        calls = {
            "forget": lambda memory: lambda number: memory.forget(ids[memory][number]),
            "forget_entity": lambda memory: lambda number: memory.forget_entity(name(number)),
        }
        print(f"| Median ms | {SMALL:,} episodes | {int(size):,} | Ratio |\n|---|---|---|---|")
        for title, call in calls.items():
            small, large = medians({each: call(each) for each in memories}, ROUNDS, WARM_UP).values()
            print(
                f"| `{title}` | {1000 * small:.0f} | {1000 * large:.0f} | {large / small:.1f} |", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
