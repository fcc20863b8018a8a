"""What each part of a prompt adds on long lives, and what a year in the archive takes away.

    python benchmarks/long_lives.py [FOLDER] [--keep PREFIX]

benchmarks/data/long/FORMAT.md defines the measures. --keep uses your usual server, and shares its stores with
answers.py. It leaves out the row for a year on, which would spoil them.
"""

import argparse
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from answers_data import long
from data.long.score import DAY, says
from own_server import own_server

from graphmem import Memory, Policy
from graphmem.prompt import history, merits


@contextmanager
def without_strength(memory):
    memory.configure(policy=Policy(strength_weight=0))
    yield
    memory.configure(policy=Policy())


def measure(chat, keep, login, seen):
    memory = chat.opened(keep or "long", login)

    def ask(name, change=None, memory=memory, **options):
        with change or nullcontext():
            for check in chat.life["checks"]:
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
        ask("Without later messages that resemble a hit", patch.object(merits, "sequels", lambda *_: {}))
        ask("Without strength", without_strength(memory))
        ask("Without the reranker", rerank=False)
        ask("Without key facts", key_facts=False)
        ask("Without the archive", include_archived=False)
        if not keep:
            with Memory(memory.namespace, clock=lambda: chat.asked_at + 365 * DAY, **login) as later:
                later.decay_tick()
                ask("A year on", memory=later)


def main(folder, keep):
    seen = defaultdict(lambda: defaultdict(list))
    with nullcontext(({}, None)) if keep else own_server() as (login, _):
        for chat in long(folder):
            measure(chat, keep, login, seen)
    print("| Prompt | Told | Stale alone | Episodes archived |\n|---|---|---|---|")
    for name, marks in seen.items():
        shares = (f"{mean(marks[each]):.2f}" for each in ("told", "stale alone", "archived"))
        print(f"| {name} | {' | '.join(shares)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent / "data" / "long")
    parser.add_argument("--keep", metavar="PREFIX")
    main(**vars(parser.parse_args()))
