"""One large namespace beside one of 10,000 facts, and the jobs that go through all of it.

python benchmarks/million.py WORK [--facts 1000000] [--only PART ...]

WORK keeps the loaded servers, as for retrieval_speed.py. The vectors after the first 10,000 are synthetic.
Each job runs in a process of its own, while another thread adds a fact to the namespace every second.
"""

import argparse
import multiprocessing
import tempfile
import threading
import time
from pathlib import Path

import own_server
import psutil
import retrieval_world as world
from retrieval_servers import NOW, graphmem_with, server
from retrieval_speed import medians, nearest_found, questions, searching

from graphmem import Memory

SMALL, MESSAGES = 10_000, 60
JOBS = {
    "check": lambda memory, _: memory.check().problems,
    "consolidate": lambda memory, _: len(memory.consolidate().insights),
    "set_goals": lambda memory, _: memory.set_goals(["learn to play chess"]),
    "reread": lambda memory, _: memory.reread(force=True).read,
    "export": lambda memory, folder: memory.export_file(folder / "all.jsonl").facts,
    "tick": lambda memory, _: memory.decay_tick().decayed.facts,
    "archive": lambda memory, _: memory.decay_tick().archived.facts,
}


def ratio(title, figures):
    large, small = figures["large"], figures["small"]
    print(f"{title}: {large:,.1f} ms against {small:,.1f}, {large / small:.2f}x", flush=True)


def calls(size, work):
    embedder = world.RememberingEmbedder(work / "vectors.sqlite")
    with graphmem_with(size, work, embedder) as large, graphmem_with(SMALL, work, embedder) as small:
        memories, asked = {"large": large, "small": small}, questions(SMALL)
        ratio(
            "search", medians({name: (searching(each), asked) for name, each in memories.items()}, embedder)
        )
        print(
            f"Exact 10 nearest among the candidates: {nearest_found(large, size, embedder):.1%}", flush=True
        )

        moves = [fact for fact in world.facts(SMALL) if fact["predicate"] == "lives_in"]
        texts = [f"{moves[n]['subject']} moved to {moves[-n]['object']} last week." for n in range(MESSAGES)]
        # So that neither side is the one that pays for a text's vectors.
        for text in texts:
            small.for_namespace("few").add(text)
        run = time.time_ns()
        steps = {
            "add": lambda memory: lambda n: memory.add(texts[n], id=f"{run}-{n}"),
            "forget": lambda memory: lambda n: memory.forget(f"{run}-{n}"),
        }
        for title, step in steps.items():
            sides = {name: step(each) for name, each in memories.items()}
            seconds = own_server.medians(sides, rounds=MESSAGES - 20, warm_up=20)
            ratio(title, {name: 1000 * each for name, each in seconds.items()})
        large.add_many({"content": text} for text in texts)


def job(name, login):
    # Years on, the tick archives nearly everything at once.
    now = {"tick": NOW.replace(month=2), "archive": NOW.replace(year=2035)}.get(name, NOW)
    with Memory("world", **login, clock=lambda: now) as memory, tempfile.TemporaryDirectory() as folder:
        process, waits, sizes, done = psutil.Process(), [], [], threading.Event()

        def write():
            start = time.perf_counter()
            memory.add_fact("probe", "saw", f"{name} {len(waits)}")
            waits.append(time.perf_counter() - start)
            sizes.append(process.memory_info().rss / 2**20)

        def keep_writing():
            while not done.wait(1):
                write()

        write()
        writer, start = threading.Thread(target=keep_writing), time.perf_counter()
        writer.start()
        try:
            outcome = JOBS[name](memory, Path(folder))
        finally:
            done.set()
            writer.join()
        seconds = time.perf_counter() - start
        write()
    print(
        f"{name}: {seconds:,.0f} s, the client grew by {max(sizes) - sizes[0]:,.0f} MB, "
        f"the longest write took {max(waits[1:]):.1f} s. It gave {outcome}.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--facts", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["calls", *JOBS], nargs="+", default=["calls", *JOBS])
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    if "calls" in arguments.only:
        calls(arguments.facts, work)
    with server(work / f"graphmem-{arguments.facts}") as address:
        login = {"uri": address.uri, "auth": (address.username, address.password)}
        for name in (each for each in JOBS if each in arguments.only):
            child = multiprocessing.get_context("spawn").Process(target=job, args=(name, login))
            child.start()
            child.join()


if __name__ == "__main__":
    main()
