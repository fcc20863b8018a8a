"""What a tick costs, against a bare batched SET over the same edges.

python benchmarks/tick.py [--facts 100000] [--namespaces 5000]
"""

import argparse
import sys
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

from own_server import RandomVectors, driver, medians, own_server

from graphmem import Memory
from graphmem.client import open_runtime
from graphmem.maintenance.tick import tick_all
from graphmem.store.space import Space

# A value that changes each time, since Neo4j skips a write of the same one.
BARE = """
MATCH ()-[f:FACT]->()
CALL (f) { SET f.strength = $value } IN TRANSACTIONS OF 5000 ROWS
"""
# Copies of the stored facts and entities, in their namespace or, if $spread, each in one of its own.
COPY = """
CYPHER 25
MATCH (n:Namespace)
WITH n, COLLECT { MATCH (e:Entity) RETURN e } AS entities, COLLECT { MATCH ()-[f:FACT]->() RETURN f } AS facts
UNWIND range(1, $copies) AS number
CALL (n, entities, facts, number) {
  WITH CASE WHEN $spread THEN 'copy' + number ELSE n.space END AS space
  MERGE (own:Namespace {space: space}) ON CREATE SET own = n {.*, space, namespace: space}
  FOREACH (e IN entities | CREATE (copy:Entity) SET copy = e {.*, space, id: number + '-' + e.id})
  WITH space
  UNWIND facts AS f
  MATCH (s:Entity {space: space, id: number + '-' + startNode(f).id}) USING INDEX s:Entity(space, id)
  MATCH (o:Entity {space: space, id: number + '-' + endNode(f).id}) USING INDEX o:Entity(space, id)
  CREATE (s)-[copy:FACT]->(o) SET copy = f {.*, space, id: number + '-' + f.id}
} IN TRANSACTIONS OF 100 ROWS
"""
now = [datetime(2026, 1, 1, tzinfo=UTC)]


def fill(memory, session, count, copies, spread):
    """One small set, of ten facts a subject and four an object, is added. The rest are copies of it."""
    # Neither side of the comparison touches these, and filling them would take most of the run.
    for index in ("graphmem_fact_vector", "graphmem_fact_text"):
        session.run(f"DROP INDEX {index}").consume()
    memory.add_facts(
        {"subject": f"person {n // 10}", "predicate": f"p{n % 10}", "object": f"thing {n // 4}"}
        for n in range(count // copies)
    )
    session.run(COPY, copies=copies - 1, spread=spread).consume()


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

    seconds = []
    for spread in (False, True):
        with (
            own_server() as (login, _),
            driver(login) as bare,
            bare.session() as session,
            Memory(**login, **options) as memory,
            closing((runtime := open_runtime(**login, **options)).connection),
        ):
            fill(memory, session, arguments.facts, arguments.namespaces, spread)
            print(f"{arguments.facts:,} facts in {len(memory.namespaces()):,} namespace(s)")
            tick = partial(tick_everywhere, runtime) if spread else memory.decay_tick
            seconds.append(measure(session, tick, arguments.facts))
    print(f"Many namespaces against one: {seconds[1] / seconds[0]:.2f}x")


def tick_everywhere(runtime):
    """What `graphmem maintain --all` runs."""
    return tick_all(Space(runtime, "default"))


if __name__ == "__main__":
    main()
