"""Has the peers' own packages write data, and saves it here by the steps of docs/migrating.md.

Run it in an environment with benchmarks/peers/requirements.txt. NEO4J_URI and NEO4J_PASSWORD name an empty
server, which Graphiti fills. Neither package calls an LLM: Mem0 is handed the answer that one would give.
"""

import asyncio
import csv
import json
import os
import re
import tempfile
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from zoneinfo import ZoneInfo

HERE = Path(__file__).resolve().parent
GUIDE = (HERE.parents[2] / "docs" / "migrating.md").read_text("utf-8")
VECTOR = [1.0, 0.0, 0.0, 0.0]


def step(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def record_mem0(folder):
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "HF_HUB_OFFLINE": "1"}
    from mem0 import Memory

    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    store = {
        "provider": "qdrant",
        "config": {"path": f"{folder}/qdrant", "embedding_model_dims": len(VECTOR)},
    }
    mem0 = Memory.from_config({"llm": unused, "embedder": unused, "vector_store": store})
    mem0.embedding_model = SimpleNamespace(
        embed=lambda *_, **__: VECTOR, embed_batch=lambda texts, *_, **__: [VECTOR for _ in texts]
    )
    answer = [
        {"id": "0", "text": "Lives in Graz", "attributed_to": "user"},
        {"id": "1", "text": "Works at OpenAI", "attributed_to": "assistant"},
    ]
    mem0.llm = SimpleNamespace(generate_response=lambda **_: json.dumps({"memory": answer}))
    mem0.add("I live in Graz. Where do you work?", user_id="ana")
    mem0.add([{"role": "user", "name": "Bo", "content": "I live in Riga."}], user_id="ana", infer=False)
    mem0.add([{"role": "assistant", "content": f"Step {n}."} for n in range(20)], user_id="ana", infer=False)
    with chdir(HERE):
        exec(step("python"), {"mem0": mem0, "json": json, "Path": Path})


async def record_graphiti():
    os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
    from graphiti_core.driver.neo4j_driver import Neo4jDriver
    from graphiti_core.edges import EntityEdge
    from graphiti_core.nodes import EntityNode
    from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk

    def year(number, zone=UTC):
        return datetime(number, 1, 1, tzinfo=zone)

    told = [
        (
            "LIVES_IN",
            "Porto",
            "Ana lived in Porto, by the river.",
            {"valid_at": year(2020), "invalid_at": year(2023)},
        ),
        ("LIVES_IN", "Graz", "Ana moved to Graz.", {"valid_at": year(2023, ZoneInfo("UTC"))}),
        ("WORKS_AT", "Acme", 'Ana left Acme, the "anvil" company.', {"invalid_at": year(2022)}),
        ("PLAYS", "chess", "Ana no longer plays chess.", {"valid_at": year(2021), "expired_at": year(2024)}),
        ("LIKES", "figs", "Ana likes figs.", {}),
    ]
    nodes = {
        name: EntityNode(name=name, group_id="ana", name_embedding=VECTOR)
        for name in ("Ana", *(each[1] for each in told))
    }
    edges = [
        EntityEdge(
            source_node_uuid=nodes["Ana"].uuid,
            target_node_uuid=nodes[object].uuid,
            name=name,
            fact=sentence,
            fact_embedding=VECTOR,
            group_id="ana",
            created_at=datetime(2025, 6, 1, 12, 0, 0, 123456, tzinfo=UTC),
            **dates,
        )
        for name, object, sentence, dates in told
    ]
    driver = Neo4jDriver(os.environ["NEO4J_URI"], "neo4j", os.environ["NEO4J_PASSWORD"])
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
    await add_nodes_and_edges_bulk(driver, [], [], list(nodes.values()), edges, None)
    rows, _, columns = await driver.execute_query(step("cypher"), group="ana")
    await driver.close()
    with (HERE / "facts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *(row.values() for row in rows)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record_mem0(scratch)
    asyncio.run(record_graphiti())
