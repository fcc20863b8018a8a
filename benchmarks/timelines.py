"""Intervals on DyKnow's dated values, and what a long history adds to a write.

python benchmarks/timelines.py FOLDER

FOLDER holds DyKnow's JSON file under `dyknow/`. docs/benchmarks.md defines the measures.
"""

import argparse
import json
import random
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from own_server import RandomVectors, medians, own_server

from graphmem import Memory, Schema

HISTORY = 10_000
START = datetime(1990, 1, 1, tzinfo=UTC)
NOW = datetime(2026, 1, 1, tzinfo=UTC)


def slots(tree, path=()):
    if "answers" in tree:
        yield path, tree["answers"]
    else:
        for name, branch in tree.items():
            yield from slots(branch, (*path, name)) if isinstance(branch, dict) else ()


def dated(answer):
    def date(mark):
        found = re.search(rf"\|{mark}: \+(\d+)-(\d+)-(\d+)", answer)
        return found and datetime(*(max(1, int(part)) for part in found.groups()), tzinfo=UTC)

    return {"object": answer.split(" |")[0], "valid_from": date("S"), "valid_to": date("E")}


def span(value):
    return value["valid_from"] or datetime.min.replace(tzinfo=UTC), value["valid_to"] or NOW


def intervals(memory, folder):
    rng, asked, right = random.Random(0), 0, 0
    for file in sorted(folder.glob("*.json")):
        for path, answers in slots(json.loads(file.read_bytes())):
            slot = {"subject": path[1], "predicate": path[-1] if len(path) > 2 else "holds"}
            values = [
                each for each in map(dated, answers) if span(each)[0] <= span(each)[1] or not each["valid_to"]
            ]
            memory.add_facts(slot | value for value in rng.sample(values, len(values)))
            for value in values:
                start, end = span(value)
                overlaps = any(span(o)[0] < end and start < span(o)[1] for o in values if o is not value)
                if value["valid_from"] and start < end and not overlaps:
                    found = memory.facts(*slot.values(), as_of=start + (end - start) / 2)
                    asked += 1
                    right += [fact.object.casefold() for fact in found] == [value["object"].casefold()]
    print(f"Intervals: {right} of {asked} ({right / asked:.1%})")


def write_cost(memory):
    days = [START + timedelta(days=n) for n in range(HISTORY)]
    for subject, value in (("mover", "Town {}".format), ("commuter", lambda n: f"Town {n % 3}")):
        moves = ({"object": value(n), "valid_from": day} for n, day in enumerate(days))
        memory.add_facts({"subject": subject, "predicate": "lives_in"} | move for move in moves)
    memory.add_facts({"subject": "hub", "predicate": "owns", "object": f"hat {n}"} for n in range(HISTORY))
    rounds, warm_up = 100, 60
    for n in range(rounds + warm_up):
        memory.add_fact(f"fresh {n}", "lives_in", "Town 0", valid_from=START)

    def move(subject, town, at):
        return memory.add_fact(subject, "lives_in", town, valid_from=at)

    later = days[-1] + timedelta(days=1)
    calls = {
        "a new subject": lambda n: move(f"new {n}", f"Village {n}", later),
        "a slot with one value": lambda n: move(f"fresh {n}", f"City {n}", later),
        "a slot with 10,000, at its end": lambda n: move("mover", f"Port {n}", later + timedelta(days=n)),
        "the same, in its middle": lambda n: move("mover", f"Camp {n}", days[n * 50] + timedelta(hours=1)),
        "the same, three values in turn": lambda n: move(
            "commuter", f"Town {n % 3}", later + timedelta(days=n)
        ),
        "a subject with 10,000 facts": lambda n: memory.add_fact("hub", "owns", f"cap {n}"),
    }
    seconds = medians(calls, rounds, warm_up)
    for name, median in seconds.items():
        print(f"A write to {name}: {median * 1000:.1f} ms, {median / seconds['a new subject']:.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder / "dyknow"
    schema = Schema(default_cardinality="one")
    with (
        own_server() as (login, _),
        Memory("dyknow", schema=schema, embedder=RandomVectors(), clock=lambda: NOW, **login) as memory,
    ):
        intervals(memory, folder)
        write_cost(memory.for_namespace("histories"))


if __name__ == "__main__":
    main()
