"""What a tick costs, against a bare batched SET over the same edges.

python benchmarks/tick.py [--facts 100000] [--namespaces 5000]
"""

import argparse
import random
import sys
import tracemalloc
from datetime import UTC, datetime, timedelta

from own_server import RandomVectors, driver, medians, own_server

from graphmem import Memory
from graphmem.client import open_runtime
from graphmem.forgetting.tick import tick_all
from graphmem.store.space import Space

# A value that changes each time, since Neo4j skips a write of the same one.
BARE = """
MATCH ()-[f:FACT]->()
CALL (f) { SET f.strength = $value } IN TRANSACTIONS OF 5000 ROWS
"""
# The copies differ from the first namespace only in `space` and `namespace`.
COPY = """
CYPHER 25
UNWIND range(1, $copies) AS number
CALL (number) {
  WITH {space: 'copy' + number, namespace: 'copy ' + number} AS own
  MATCH (n:Namespace {space: $space})
  CREATE (copy:Namespace) SET copy = n {.*, space: own.space, namespace: own.namespace}
  WITH own
  CALL (own) {
    MATCH (e:Entity) WHERE e.space = $space AND e.id IS NOT NULL
    CREATE (copy:Entity) SET copy = e {.*, space: own.space, namespace: own.namespace}
  }
  MATCH (s)-[f:FACT]->(o) WHERE f.space = $space AND f.id IS NOT NULL
  MATCH (s2:Entity {space: own.space, id: s.id}), (o2:Entity {space: own.space, id: o.id})
  CREATE (s2)-[copy:FACT]->(o2) SET copy = f {.*, space: own.space, namespace: own.namespace}
} IN TRANSACTIONS OF 50 ROWS
"""
now = [datetime(2026, 1, 1, tzinfo=UTC)]


def facts(count):
    """Ten facts a subject, and one object for every four facts."""
    rng = random.Random(0)
    for n in range(count):
        yield {
            "subject": f"person {n // 10}",
            "predicate": f"p{n % 10}",
            "object": f"thing {rng.randrange(count // 4)}",
        }


def measure(session, tick, count):
    def checked(_):
        now[0] += timedelta(days=2)
        report = tick()
        if (report.decayed.facts, report.archived.facts) != (count, 0):
            sys.exit(f"The tick was to refresh {count} facts and archive none: {report}")

    calls = {"bare": lambda n: session.run(BARE, value=1 - n / 100).consume(), "tick": checked}
    seconds = medians(calls, rounds=5, warm_up=2)
    tracemalloc.start()
    checked(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"  tick {seconds['tick']:.2f} s, bare SET {seconds['bare']:.2f} s, "
        f"{seconds['tick'] / seconds['bare']:.2f}x; the client's peak allocation {peak / 1000:.0f} kB"
    )
    return seconds["tick"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--facts", type=int, default=100_000)
    parser.add_argument("--namespaces", type=int, default=5000)
    arguments = parser.parse_args()
    options = {"embedder": RandomVectors(), "clock": lambda: now[0]}

    with (
        own_server() as (login, _),
        driver(login) as bare,
        bare.session() as session,
        Memory(**login, **options) as memory,
    ):
        # Neither side touches the vector index, and filling it would take most of the run.
        session.run("DROP INDEX graphmem_fact_vector").consume()
        memory.add_facts(facts(arguments.facts))
        print(f"{arguments.facts:,} facts in one namespace")
        one = measure(session, memory.decay_tick, arguments.facts)

    with own_server() as (login, _), driver(login) as bare, bare.session() as session:
        space = Space(open_runtime(**login, **options), "default")
        with Memory(**login, **options) as memory:
            session.run("DROP INDEX graphmem_fact_vector").consume()
            memory.add_facts(facts(arguments.facts // arguments.namespaces))
        session.run(COPY, space=space.key, copies=arguments.namespaces - 1).consume()
        print(f"{arguments.facts:,} facts in {arguments.namespaces:,} namespaces")
        many = measure(session, lambda: tick_all(space)[0], arguments.facts)
        space.runtime.connection.close()
    print(f"Many namespaces against one: {many / one:.2f}x")


if __name__ == "__main__":
    main()
