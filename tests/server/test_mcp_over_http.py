"""/mcp through the SDK's client."""

import asyncio

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

GRAZ = {"text": "I live in Graz.", "predicate": "lives_in", "object": "Graz"}


def call(holder, query, tool, arguments, mode="auto"):
    async def session():
        headers = {"Authorization": holder.headers["Authorization"]}
        async with httpx2.AsyncClient(headers=headers, timeout=180, trust_env=False) as http:
            transport = streamable_http_client(str(holder.base_url.join(f"/mcp?{query}")), http_client=http)
            async with Client(transport, mode=mode) as client:
                assert tool in [each.name for each in (await client.list_tools()).tools]
                return await client.call_tool(tool, arguments)

    return asyncio.run(session())


def post(holder, query, tool, arguments):
    message = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }
    return holder.post(
        f"/mcp?{query}", json=message, headers={"Accept": "application/json, text/event-stream"}
    )


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_tools_work_in_the_address_s_namespace(ana, logged, mode):
    query = f"namespace={ana.namespace}&speaker=Ana"
    (fact,) = call(ana, query, "remember", GRAZ, mode).structured_content["added"]
    assert [each["text"] for each in ana.call("facts")] == ["Ana lives in Graz"]
    found = call(ana, query, "recall", {"query": "Where does Ana live?"}, mode).structured_content
    assert fact["id"] in [each["id"] for each in found["memories"]]

    assert not call(ana, query, "forget", {"id": fact["id"]}, mode).is_error
    assert ana.call("facts") == []
    (line,) = (each for each in logged() if each["event"] == "audit")
    assert (line["call"], line["key"], line["id"]) == ("mcp.forget", "help desk", fact["id"])


def test_a_key_for_one_namespace_needs_no_address_and_others_do(ana, caller, service):
    assert not call(caller(service, namespaces=[ana.namespace]), "", "remember", GRAZ).is_error
    assert len(ana.call("facts")) == 1
    assert "?namespace=" in post(ana, "", "recall", {"query": "home"}).json()["message"]


def test_also_is_read_and_never_written(ana, namespace):
    ana.call("add", content="Refunds take five days.", namespace=f"{namespace}/kb")
    query = f"namespace={ana.namespace}&also={namespace}/kb"
    found = call(ana, query, "recall", {"query": "How long do refunds take?"}).structured_content
    assert [each["text"] for each in found["memories"]] == ["Refunds take five days."]
    for other in (f"{namespace}/kb", "elsewhere"):
        assert call(ana, query, "remember", GRAZ | {"namespace": other}).is_error


def test_a_read_only_key_recalls_and_gets_403_for_the_rest(ana, caller, service):
    id = ana.call("add_fact", subject="user", predicate="lives_in", object="Graz")["added"][0]["id"]
    reader, query = caller(service, read_only=True), f"namespace={ana.namespace}"
    assert call(reader, query, "recall", {"query": "Where do I live?"}).structured_content["memories"]
    changes = {"remember": GRAZ, "forget": {"id": id}, "feedback": {"id": id, "signal": "wrong"}}
    assert {post(reader, query, *change).status_code for change in changes.items()} == {403}
    assert post(ana, query, "remember", {"text": "x" * 100_001}).status_code == 413
    assert (len(ana.call("facts")), ana.call("episodes")) == (1, [])
