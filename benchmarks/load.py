"""Processes that mix adds, searches and ticks over many namespaces, on a server of their own.

python benchmarks/load.py [--processes 8] [--seconds 300] [--namespaces 1000]
"""

import argparse
import multiprocessing
import random
import statistics
import sys
import time
from collections import Counter, defaultdict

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


def act(memory, kind, rng):
    if kind == "add":
        return memory.add(rng.choice(NOTES).format(town=rng.choice(TOWNS), n=rng.randrange(10_000)))
    return memory.search(rng.choice(QUESTIONS)) if kind == "search" else memory.decay_tick()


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

        for kind in MIX:
            seconds = [each for own in timings for each in own[kind]]
            cuts = statistics.quantiles(seconds, n=100)
            rate = len(seconds) / given.seconds
            print(f"{kind}: {rate:.1f}/s, p50 {cuts[49] * 1000:.0f} ms, p99 {cuts[98] * 1000:.0f} ms")
        early, late = (statistics.mean(each) / 1e6 for each in zip(*resident, strict=True))
        print(f"A client's resident memory: {early:.0f} MB a fifth of the way in, {late:.0f} MB at the end")

        faults = [error for own in errors for error in own]
        with Memory(**login) as root:
            for name, count in sum(added, Counter()).items():
                memory = root.for_namespace(name)
                faults += memory.check().problems
                if memory.stats().total.episodes != count:
                    faults.append(f"{name} does not hold its {count} episodes")
    print(f"{len(faults)} errors, lost writes and problems in the check", *faults[:10], sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
