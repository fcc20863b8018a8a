"""/mcp through the SDK's client."""

import asyncio

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

GRAZ = {"text": "I live in Graz.", "predicate": "lives_in", "object": "Graz"}


def in_session(holder, query, work, mode="auto"):
    """What `work` makes of the SDK's client."""

    async def session():
        headers = {"Authorization": holder.headers["Authorization"]}
        async with httpx2.AsyncClient(headers=headers, timeout=180, trust_env=False) as http:
            transport = streamable_http_client(str(holder.base_url.join(f"/mcp?{query}")), http_client=http)
            async with Client(transport, mode=mode) as client:
                return await work(client)

    return asyncio.run(session())


def call(holder, query, tool, arguments, mode="auto"):
    return in_session(holder, query, lambda client: client.call_tool(tool, arguments), mode)


def refused(reason):
    return pytest.RaisesGroup(pytest.RaisesExc(MCPError, match=reason), flatten_subgroups=True)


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
    assert "?namespace=" in post(ana, "", "recall", {"query": "home"}).json()["error"]["message"]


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


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_s_client_shows_why_it_was_refused(ana, caller, service, mode):
    query, stranger = f"namespace={ana.namespace}", caller(service)
    stranger.headers["Authorization"] = "Bearer nothing"
    with refused("read-only"):
        call(caller(service, read_only=True), query, "remember", GRAZ, mode)
    with refused("100,001 characters"):
        call(ana, query, "remember", {"text": "x" * 100_001}, mode)
    with refused("outside this key's namespaces"):
        call(ana, "namespace=elsewhere", "remember", GRAZ, mode)
    with refused("unknown, expired or revoked"):
        call(stranger, query, "remember", GRAZ, mode)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_key_is_offered_only_what_it_may_call(ana, caller, service, mode):
    def offered(holder):
        listed = in_session(holder, f"namespace={ana.namespace}", lambda client: client.list_tools(), mode)
        return {tool.name: tool.annotations.read_only_hint for tool in listed.tools}

    everything = offered(ana)
    assert (everything["recall"], everything["remember"]) == (True, False)
    assert offered(caller(service, read_only=True)) == {name: True for name in everything if everything[name]}


def test_a_page_of_another_origin_is_refused(ana, monkeypatch):
    def status(origin):
        ana.headers["Origin"] = origin
        return post(ana, f"namespace={ana.namespace}", "profile", {}).status_code

    foreign = ["https://app.example", "http://localhost.example", "null", "http://["]
    assert [status(origin) for origin in foreign] == [403] * 4
    assert status("http://localhost:6274") == 200
    monkeypatch.setenv("GRAPHMEM_MCP_ORIGINS", "https://other.example https://app.example")
    assert status("https://app.example") == 200
