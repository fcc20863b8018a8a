"""Time and memory at a usual size and at ten times that, and the bytes that a memory takes on disk.

python benchmarks/scaling.py
"""

import itertools
import time
import tracemalloc
from functools import reduce

from own_server import RandomVectors, own_server

from graphmem import Memory

SIZED = 10_000
numbers = itertools.count()


def sentences(count):
    return [
        f"Client {n} uses plan {n % 7} and lives in Town {n % 90}." for n in itertools.islice(numbers, count)
    ]


def chat(count):
    return [{"role": "user", "content": text} for text in sentences(count)]


def facts(count):
    """Ten facts a subject, each with an object of its own."""
    taken = itertools.islice(numbers, count)
    return [{"subject": f"person {n // 10}", "predicate": "owns", "object": f"thing {n}"} for n in taken]


def metadata(depth):
    return reduce(lambda inner, _: {"inner": inner, "note": "x" * 1000}, range(depth - 1), {})


def cases(searched):
    yield "characters in a text", 10_000, lambda memory, n: memory.add(" ".join(sentences(n // 40))[:n])
    yield "messages in an add", 100, lambda memory, n: memory.add(chat(n))
    yield "facts in add_facts", 500, lambda memory, n: memory.add_facts(facts(n))
    yield "levels of metadata", 3, lambda memory, n: memory.add("A note.", metadata=metadata(n))
    yield "top_k", 50, lambda _, n: searched.search("who owns a thing?", n, reinforce=False)


def cost(root, call, size):
    def run():
        call(root.for_namespace(f"run {next(numbers)}"), size)

    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - start)
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def store_bytes(server):
    """A stop writes everything out. The transaction logs are not counted."""
    server.stop()
    size = sum(
        file.stat().st_size for file in server.status().home.glob("**/databases/neo4j/**/*") if file.is_file()
    )
    server.start()
    return size


def main():
    with own_server() as (login, server):
        Memory(**login).close()
        empty = store_bytes(server)
        with Memory(embedder=RandomVectors(), **login) as root:
            root.add_facts(facts(SIZED))
            with_facts = store_bytes(server)
            notes = ({"content": text, "speaker": "assistant"} for text in sentences(SIZED))
            root.for_namespace("notes").add_many(notes)
            print(f"On disk: {(with_facts - empty) / SIZED:,.0f} bytes a fact, with its claim and entity")
            print(f"On disk: {(store_bytes(server) - with_facts) / SIZED:,.0f} bytes a short episode")
            for name, size, call in cases(root):
                (seconds, peak), (seconds_10, peak_10) = cost(root, call, size), cost(root, call, 10 * size)
                print(
                    f"{name}, {size:,} to {10 * size:,}: {seconds:.2f} to {seconds_10:.2f} s "
                    f"({seconds_10 / seconds:.1f}x), "
                    f"peak {peak / 1e6:.1f} to {peak_10 / 1e6:.1f} MB ({peak_10 / peak:.1f}x)"
                )


if __name__ == "__main__":
    main()
