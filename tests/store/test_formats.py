"""What a release stored opens in every later one."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest

from graphmem import FormatError, Memory
from graphmem.client import open_runtime
from graphmem.ledger.migration import MIGRATIONS
from graphmem.store.connection import Connection, statement
from graphmem.store.format import FORMAT, run_migrations

FORMATS = Path(__file__).parent / "formats"


def frozen(name):
    return json.loads((FORMATS / f"{name}.json").read_bytes())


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
def test_a_stored_database_of_each_format_opens_whole(database, script, version):
    records = frozen(version)
    restore(database, records)
    moved = script.say("I moved to Lyon.", {"subject": "user", "predicate": "lives_in", "object": "Lyon"})

    with Memory(
        "frozen", clock=lambda: datetime.fromisoformat(records[0]["now"]), extractor=script, **database.login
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
        assert "Graz" in [fact.object for fact in memory.about("user").facts]
        assert (memory.settings().policy.half_life_days, memory.settings().goals) == (
            30,
            ("bake better bread",),
        )
        assert memory.search("Where do I live?", kind="fact", include_archived=True)[0].fact.object == "Graz"
        assert memory.add("I live in Porto.", session="chat", id="porto").added == []
        assert [fact.object for fact in memory.forget("graz").reopened] == ["Porto"]
        assert [fact.object for fact in memory.add(moved).ended] == ["Porto"]
        assert memory.settings().policy.blank_secrets


def test_added_indexes_are_built_once_and_shut_out_no_client(database, monkeypatch):
    restore(database, frozen(FORMAT))
    database.run("MATCH (g:GraphMem) SET g.indexes = ['of_a_later_release']")
    ran, run_text = [], Connection.run_text

    def recorded(self, text, parameters, *, write):
        ran.append(text)
        return run_text(self, text, parameters, write=write)

    Memory(**database.login).close()
    (marker,) = database.run("MATCH (g:GraphMem) RETURN g.format AS format, g.indexes AS indexes")
    online = {row["name"] for row in database.run("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE'")}
    assert (marker["format"], set(marker["indexes"]) - online) == (FORMAT, {"of_a_later_release"})
    assert "graphmem_claim_to" in marker["indexes"]

    monkeypatch.setattr(Connection, "run_text", recorded)
    Memory(**database.login).close()
    assert ran == [statement("schema/read_format")]


def assert_upgraded(memory):
    """Of format 2, in which the clinic was in two places and used two databases for one thing."""
    clinic = memory.facts("Harbour_View_Clinic", include_history=True)
    spaced = memory.facts("harbour view clinic", include_history=True)
    assert [fact.id for fact in clinic] == [fact.id for fact in spaced]
    assert {(fact.object, fact.valid_to is None, fact.pinned) for fact in clinic} == {
        ("Cork", False, False),
        ("Galway", True, False),
        ("figs", True, True),
        ("Postgres", False, False),
        ("SQLite", True, False),
    }
    assert {fact.object for fact in memory.facts("Ana")} == {"tea", "jazz"}
    assert [fact.subject for fact in memory.facts("billing api")] == ["billing_api"]
    assert memory.check().problems == []
    # What was stored stays, and an updated document still has all its texts.
    assert memory.get("secret").text == "My password is hunter2"
    assert len(memory.forget("doc", dry_run=True).episodes) == 3
    assert "hunter2" not in memory.add("My password is hunter2").episodes[0].text


def test_names_that_differ_by_underscores_become_one(database, script):
    records = frozen("2-underscores")
    told = next(each["properties"] for each in records if each.get("properties", {}).get("id") == "told")
    del told["read_by"]  # As format 1 has it.
    restore(database, records)
    with Memory("frozen", extractor=script, **database.login) as memory:
        ids = [each["properties"]["id"] for each in records if each.get("type") == "FACT"]
        assert len({memory.get(id).id for id in ids}) == len(ids) - 1
        assert_upgraded(memory)
        assert "told" in memory.reread(dry_run=True).spared
        assert database.run("MATCH (:Episode {id: 'mention'})-[:MENTIONS]->(e) RETURN e.key AS key") == [
            {"key": "harbour view clinic"}
        ]


def test_an_export_of_version_2_is_upgraded_in_the_same_way(scripted):
    for _ in range(2):
        scripted.import_file(FORMATS / "2-underscores.jsonl")
    assert_upgraded(scripted)


def test_several_clients_set_up_an_empty_database_at_once(database):
    def first_write(number):
        with Memory(f"client {number}", **database.login) as memory:
            return len(memory.add_fact("Ana", "likes", "figs").added), len(memory.search("figs"))

    database.drop_schema()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(first_write, range(4))) == [(1, 1)] * 4
    assert database.run("MATCH (g:GraphMem) RETURN g.format AS format") == [{"format": FORMAT}]


def test_migrations_run_once_in_order_resume_and_then_shut_out_older_clients(database):
    runtime = open_runtime(**database.login)
    ran = []

    def second(runtime):
        ran.append("second")
        if ran.count("second") == 1:
            raise KeyboardInterrupt

    steps = [*MIGRATIONS, lambda runtime: ran.append("first"), second]
    with pytest.raises(KeyboardInterrupt):
        run_migrations(runtime, steps)
    run_migrations(runtime, steps)
    run_migrations(runtime, steps)
    runtime.connection.close()

    assert ran == ["first", "second", "second"]
    with pytest.raises(FormatError, match=f"format {FORMAT + 2}.*Upgrade graphmem"):
        Memory(**database.login)
