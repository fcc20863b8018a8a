"""`graphmem mcp` as a process of its own, through the SDK's client."""

import asyncio
import json
import os
import subprocess
import sys

from filelock import FileLock
from mcp import Client, StdioServerParameters

from graphmem.local import LocalServer

COMMAND = ["-m", "graphmem.cli", "mcp"]


def test_an_older_statement_that_arrives_later_does_not_win(memory):
    arguments = [*COMMAND, "--namespace", memory.namespace, "--speaker", "Ana"]

    async def scenario():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                assert json.loads(result.content[0].text) == result.structured_content
                return result.structured_content

            tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert list(tools) == ["remember", "recall", "history", "feedback", "forget", "profile", "facts"]
            assert tools["recall"].read_only_hint
            assert tools["forget"].destructive_hint

            for town, at in (("Riga", "2025"), ("Bern", "2021")):
                stated = {"subject": "Bo", "predicate": "lives_in", "object": town}
                await call("remember", text=f"Bo lives in {town}", at=at, **stated)
            riga = (await call("recall", query="Where does Bo live?"))["memories"][0]
            history = (await call("history", id=riga["id"]))["facts"]
            assert [(f["text"], f["valid_from"][:4], (f["valid_to"] or "")[:4]) for f in history] == [
                ("Bo lives in Bern", "2021", "2025"),
                ("Bo lives in Riga", "2025", ""),
            ]
            refused = await client.call_tool("recall", {"query": "Bo", "namespace": "other"})
            assert refused.is_error
            assert "namespace" in refused.content[0].text

    asyncio.run(scenario())
    assert [episode.speaker for episode in memory.episodes()] == ["Ana", "Ana"]


def test_the_handshake_does_not_wait_for_the_database(tmp_path):
    """Holding the home's lock stands for another process's first-run download."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    requests = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    with (
        FileLock(tmp_path / "server.lock"),
        subprocess.Popen(
            [sys.executable, *COMMAND],
            env=environment | {"GRAPHMEM_HOME": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        answers = []
        for request in requests:
            print(json.dumps({"jsonrpc": "2.0", **request}), file=process.stdin, flush=True)
            if "id" in request:
                answers.append(json.loads(process.stdout.readline())["result"])
        rest, _ = process.communicate()
    assert answers[0]["serverInfo"]["name"] == "graphmem"
    assert len(answers[1]["tools"]) == 7
    assert (rest, process.returncode) == ("", 0)
    assert not LocalServer(tmp_path).has_data()


def test_a_coding_agent_reads_two_namespaces_and_chooses_where_to_write(memory):
    project = memory.for_namespace(f"{memory.namespace}-project")
    memory.add_fact("user", "uses", "Vim")
    arguments = [*COMMAND, "--namespace", memory.namespace, "--also", project.namespace]
    fact = {"text": "We use pnpm here.", "subject": "we", "predicate": "uses", "object": "pnpm"}

    async def scenario():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            remember = (await client.list_tools()).tools[0]
            assert remember.input_schema["properties"]["namespace"]["enum"] == [
                memory.namespace,
                project.namespace,
            ]
            await client.call_tool("remember", fact | {"namespace": project.namespace})
            return (await client.call_tool("recall", {"query": "What do I use?"})).structured_content

    found = {(each["namespace"], each["text"]) for each in asyncio.run(scenario())["memories"]}
    assert {(memory.namespace, "user uses Vim"), (project.namespace, "We use pnpm here.")} <= found
    assert memory.episodes() == []
