"""What a release stored opens in every later one."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest

from graphmem import FormatError, Memory
from graphmem.store.connection import Connection
from graphmem.store.format import FORMAT, MIGRATIONS, migrate


def restore(database, records):
    def native(properties):
        return {
            name: datetime.fromisoformat(value["time"]) if isinstance(value, dict) else value
            for name, value in properties.items()
        }

    database.drop_schema()
    nodes = []
    for record in records:
        if "schema" in record:
            database.run(record["schema"])
        elif "labels" in record:
            create = "CREATE (n:$($labels)) SET n = $properties RETURN elementId(n) AS id"
            nodes.append(
                database.run(create, labels=record["labels"], properties=native(record["properties"]))[0][
                    "id"
                ]
            )
        elif "type" in record:
            database.run(
                "MATCH (a) WHERE elementId(a) = $ends[0] MATCH (b) WHERE elementId(b) = $ends[1] "
                "CREATE (a)-[r:$($type)]->(b) SET r = $properties",
                ends=[nodes[end] for end in record["ends"]],
                type=record["type"],
                properties=native(record["properties"]),
            )
    database.run("CALL db.awaitIndexes()")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_database_of_each_format_opens_whole(database, version):
    records = json.loads((Path(__file__).parent / "formats" / f"{version}.json").read_bytes())
    restore(database, records)

    with Memory(
        "frozen", clock=lambda: datetime.fromisoformat(records[0]["now"]), **database.login
    ) as memory:
        for expected in (record["memory"] for record in records if "memory" in record):
            found = memory.get(expected["id"]).model_dump(mode="json")
            exact = {
                name: pytest.approx(value) if isinstance(value, float) else value
                for name, value in expected.items()
            }
            # Confidence is computed when it is read, and age no longer lowers that of what lasts.
            assert found.pop("confidence") >= expected["confidence"] - 1e-6
            del exact["confidence"]
            assert {name: found[name] for name in exact} == exact
        assert memory.check().problems == []
        assert (memory.settings().policy.half_life_days, memory.settings().goals) == (
            30,
            ("bake better bread",),
        )
        assert memory.search("Where do I live?", kind="fact", include_archived=True)[0].fact.object == "Graz"
        assert memory.add("I live in Porto.", session="chat", id="porto").added == []
        assert [fact.object for fact in memory.forget("graz").reopened] == ["Porto"]
        assert [fact.object for fact in memory.add("I moved to Lyon.").ended] == ["Porto"]


def test_several_clients_set_up_an_empty_database_at_once(database):
    def first_write(number):
        with Memory(f"client {number}", **database.login) as memory:
            return len(memory.add_fact("Ana", "likes", "figs").added), len(memory.search("figs"))

    database.drop_schema()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(first_write, range(4))) == [(1, 1)] * 4
    assert database.run("MATCH (g:GraphMem) RETURN g.format AS format") == [{"format": FORMAT}]


def test_migrations_run_once_in_order_resume_and_then_shut_out_older_clients(database):
    Memory(**database.login).close()
    ran = []

    def second(connection):
        ran.append("second")
        if ran.count("second") == 1:
            raise KeyboardInterrupt

    steps = [*MIGRATIONS, lambda connection: ran.append("first"), second]
    connection = Connection(*database.login.values(), None)
    with pytest.raises(KeyboardInterrupt):
        migrate(connection, steps)
    migrate(connection, steps)
    migrate(connection, steps)
    connection.close()

    assert ran == ["first", "second", "second"]
    with pytest.raises(FormatError, match=f"format {FORMAT + 2}.*Upgrade graphmem"):
        Memory(**database.login)
