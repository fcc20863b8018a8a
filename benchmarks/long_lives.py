"""What each part of a prompt adds on long lives, and what a year in the archive takes away.

    python benchmarks/long_lives.py [FILE]

benchmarks/data/long/FORMAT.md defines the measures.
"""

import json
import sys
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from data.long.score import DAY, lived, says
from own_server import own_server

from graphmem import Policy
from graphmem.prompt import answers, history


@contextmanager
def without_strength(memory):
    memory.configure(policy=Policy(strength_weight=0))
    yield
    memory.configure(policy=Policy())


def measure(life, login, seen):
    now = [None]
    memory = lived(life["messages"], now, **login)

    def ask(name, change=None, **options):
        with change or nullcontext():
            for check in life["checks"]:
                text = memory.context(check["question"], reinforce=False, **{"max_tokens": 1000} | options)
                told = all(need.lower() in text.lower() for need in check["needs"])
                seen[name]["told"].append(told)
                if stale := check.get("stale"):
                    seen[name]["stale alone"].append(not told and says(text, stale))
        seen[name]["archived"] += [each.archived for each in memory.episodes(include_archived=True)]

    with memory:
        ask("In 1,000 tokens")
        ask("In 2,000 tokens", max_tokens=2000)
        ask("Without the graph's links", patch.object(history, "_DEPTH", 0))
        ask("Without later messages that resemble a hit", patch.object(answers, "_SEEDS", 0))
        ask("Without strength", without_strength(memory))
        ask("Without the reranker", rerank=False)
        ask("Without key facts", key_facts=False)
        ask("Without the archive", include_archived=False)
        now[0] += 365 * DAY
        memory.decay_tick()
        ask("A year on")


def main(file=Path(__file__).parent / "data" / "long" / "long.jsonl"):
    seen = defaultdict(lambda: defaultdict(list))
    with own_server() as (login, _):
        for line in Path(file).read_bytes().splitlines():
            measure(json.loads(line), login, seen)
    print("| Prompt | Told | Stale alone | Episodes archived |\n|---|---|---|---|")
    for name, marks in seen.items():
        shares = (f"{mean(marks[each]):.2f}" for each in ("told", "stale alone", "archived"))
        print(f"| {name} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main(*sys.argv[1:2])
