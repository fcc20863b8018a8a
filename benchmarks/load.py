"""Processes that mix adds, searches and ticks over many namespaces, on a server of their own.

python benchmarks/load.py [--processes 8] [--seconds 300] [--namespaces 1000]

service.py imports it under an earlier release too, so it uses only calls that all of them have.
"""

import argparse
import multiprocessing
import random
import statistics
import sys
import time
from collections import Counter, defaultdict

import numpy as np
import psutil
from own_server import own_server

from graphmem import GraphMemError, Memory

MIX = {"add": 4, "search": 5, "tick": 1}
TOWNS = ["Porto", "Graz", "Lyon", "Riga", "Oslo", "Lima", "Bern"]
NOTES = [
    "I live in {town}.",
    "I moved to {town} last week.",
    "My sister works in {town}.",
    "Order {n} has shipped.",
]
QUESTIONS = ["Where do I live?", "Where does my sister work?", "Which orders have shipped?"]


def note(rng):
    return rng.choice(NOTES).format(town=rng.choice(TOWNS), n=rng.randrange(10_000))


def call_of(kind, rng):
    """The name of a call, and its arguments."""
    if kind == "add":
        return "add", {"content": note(rng)}
    return ("search", {"query": rng.choice(QUESTIONS)}) if kind == "search" else ("decay_tick", {})


def act(memory, kind, rng):
    name, arguments = call_of(kind, rng)
    return getattr(memory, name)(**arguments)


def rates(timings, seconds):
    """Each kind's calls a second and its latency, over all clients."""
    found = {}
    for kind in MIX:
        taken = [each for own in timings for each in own.get(kind, ())]
        p50, p99 = np.percentile(taken or [np.nan], (50, 99)) * 1000
        found[kind] = {"per_second": len(taken) / seconds, "p50_ms": p50, "p99_ms": p99}
    return found


def print_rates(found):
    for kind, each in found.items():
        print("{}: {per_second:.1f}/s, p50 {p50_ms:.0f} ms, p99 {p99_ms:.0f} ms".format(kind, **each))


def damage(login, added):
    """Lost writes and broken invariants. `added` counts each namespace's acknowledged adds."""
    with Memory(**login) as root:
        for name, count in added.items():
            memory = root.for_namespace(name)
            yield from memory.check().problems
            if memory.stats().total.episodes != count:
                yield f"{name} does not hold its {count} episodes"


def work(login, seed, seconds, namespaces, ready):
    rng, process = random.Random(seed), psutil.Process()
    timings, errors, added, resident = defaultdict(list), [], Counter(), []
    with Memory("warm-up", **login) as root:
        for kind in list(MIX) * 5:
            act(root, kind, rng)
        ready.wait()
        end = time.monotonic() + seconds
        while (start := time.monotonic()) < end:
            (kind,) = rng.choices(list(MIX), list(MIX.values()))
            name = f"user {rng.randrange(namespaces)}"
            try:
                act(root.for_namespace(name), kind, rng)
                timings[kind].append(time.monotonic() - start)
                added[name] += kind == "add"
            except GraphMemError as error:
                errors.append(repr(error))
            resident.append(process.memory_info().rss)
    return dict(timings), errors, added, (resident[len(resident) // 5], resident[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in (("processes", 8), ("seconds", 300), ("namespaces", 1000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    with own_server() as (login, _), spawn.Manager() as shared, spawn.Pool(given.processes) as pool:
        ready = shared.Barrier(given.processes, timeout=600)
        jobs = [(login, seed, given.seconds, given.namespaces, ready) for seed in range(given.processes)]
        timings, errors, added, resident = zip(*pool.starmap(work, jobs, chunksize=1), strict=True)
        faults = [*(error for own in errors for error in own), *damage(login, sum(added, Counter()))]
    found = rates(timings, given.seconds)
    early, late = (statistics.mean(each) / 1e6 for each in zip(*resident, strict=True))
    print_rates(found)
    print(f"A client's resident memory: {early:.0f} MB a fifth of the way in, {late:.0f} MB at the end")
    print(f"{len(faults)} errors, lost writes and problems in the check", *faults[:10], sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
