"""Store a small database of today's format as a fixture that every later version must open.

python scripts/freeze_format.py
"""

import json
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import neo4j

from graphmem import Claim, Extraction, Memory, Policy, Schema
from graphmem.local import LocalServer
from graphmem.store.connection import statement
from graphmem.store.format import FORMAT

TARGET = Path(__file__).parent.parent / "tests" / "store" / "formats" / f"{FORMAT}.json"
now = [datetime(2026, 1, 1, tzinfo=UTC)]


READINGS = {
    "I live in Porto.": [("lives_in", "Porto")],
    "Finally moved to Graz last week!": [("lives_in", "Graz")],
    "I'm allergic to sesame.": [("allergic_to", "sesame")],
    "That was wrong.": [("allergic_to", "sesame", "retract")],
    "they offered 98k": [("noted", "they offered 98k")],
    "they came back with 101": [
        ("noted", "they came back with 101"),
        ("noted", "they offered 98k", "follow"),
    ],
    "Database: Postgres": [("uses", "Postgres")],
    "Database: SQLite": [("uses", "SQLite")],
}


class Table:
    """An extractor whose readings do not change with the models."""

    def extract(self, messages, context):
        return [
            Extraction(claims=[self.claim(m, *each) for each in READINGS.get(m.text, ())]) for m in messages
        ]

    def claim(self, message, predicate, value, kind="assert"):
        said = {"subject": message.topic or "user", "predicate": predicate, "object": value, "kind": kind}
        return Claim(**said, quote=(0, len(message.text)), category="lasting", confidence=0.9)


def live(memory):
    """A little of everything that is stored."""
    memory.set_goals(["bake better bread"])
    memory.add("I live in Porto.", at="2025-01-10", session="chat", id="porto", metadata={"app": "phone"})
    memory.add("Finally moved to Graz last week!", at="2025-06-02", session="chat", id="graz")
    memory.add_many({"content": f"The sourdough bread took {hours} hours to rise."} for hours in (5, 7, 9))
    plan = memory.add_fact("Borel", "plan", "basic", valid_from="2024-01-01", scope="support").added[0]
    (corrected,) = memory.correct(plan.id, object="pro").added
    memory.end_fact(corrected.id, at="2025-01-01")
    memory.alias("Borel", "Borel Ltd")
    memory.add("I'm allergic to sesame.", at="2025-07-01T06:30+09:00")
    memory.add("That was wrong.", at="2025-07-03")
    memory.add("they offered 98k", at="2025-07-04")
    memory.add("they came back with 101", at="2025-07-05")
    memory.add("Database: Postgres", topic="Heron", id="heron", at="2025-07-06")
    memory.update("heron", "Database: SQLite")
    memory.add("This one is erased.", id="erased")
    memory.forget("erased")
    memory.pin("graz")
    memory.hold(corrected.id, "audit")
    now[0] += timedelta(days=30)
    memory.access(corrected.id)
    memory.consolidate()
    memory.decay_tick()


def plain(properties):
    def value(name, stored):
        if isinstance(stored, neo4j.time.DateTime):
            return {"time": stored.to_native().isoformat()}
        return [round(each, 3) for each in stored] if name in ("embedding", "goal_vectors") else stored

    return {name: value(name, stored) for name, stored in sorted(properties.items())}


def schema(rows):
    """The statements that make the constraints and indexes as they are."""
    for (text,) in rows("SHOW CONSTRAINTS YIELD createStatement RETURN createStatement"):
        yield f"CYPHER 25 {text}"
    own = "WHERE name STARTS WITH 'graphmem_' AND owningConstraint IS NULL"
    for name, text, options in rows(f"SHOW INDEXES YIELD * {own} RETURN name, createStatement, options"):
        if text is None:
            # Neo4j gives none for a vector index with filters.
            config = ", ".join(
                f"`{key}`: {json.dumps(value)}" for key, value in options["indexConfig"].items()
            )
            yield statement(f"schema/{name.removeprefix('graphmem_')}_index").replace(
                "$config", f"{{{config}}}"
            )
        else:
            yield f"CYPHER 25 {text}"


def records(driver):
    def rows(query):
        return driver.execute_query(query).records

    yield from ({"schema": text} for text in schema(rows))
    numbers = {}
    for (node,) in rows("MATCH (n) RETURN n"):
        numbers[node.element_id] = len(numbers)
        yield {"labels": sorted(node.labels), "properties": plain(node)}
    for (edge,) in rows("MATCH ()-[r]->() RETURN r"):
        ends = [numbers[node.element_id] for node in edge.nodes]
        yield {"type": edge.type, "ends": ends, "properties": plain(edge)}


def main():
    if TARGET.exists():
        sys.exit(f"{TARGET.name} exists, and a released fixture never changes.")
    settings = {"schema": Schema(predicates={"plan": "one"}), "policy": Policy(half_life_days=30)}
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home), plugin=False)
        try:
            address = server.start()
            login = {"uri": address.uri, "auth": (address.username, address.password)}
            with Memory("frozen", clock=lambda: now[0], extractor=Table(), **settings, **login) as memory:
                live(memory)
                facts = memory.facts(include_history=True, include_archived=True)
                found = [{"now": now[0].isoformat()}]
                found += [
                    {"memory": each.model_dump(mode="json")}
                    for each in (*facts, *memory.episodes(include_archived=True))
                ]
            with neo4j.GraphDatabase.driver(**login, telemetry_disabled=True) as driver:
                found += records(driver)
        finally:
            server.stop()
    TARGET.parent.mkdir(exist_ok=True)
    TARGET.write_text("[\n" + ",\n".join(map(json.dumps, found)) + "\n]\n", "utf-8")


if __name__ == "__main__":
    main()
