"""Every route against every kind of wrong key. They come from OpenAPI, so a new one cannot be missed."""

from datetime import UTC, datetime

import httpx
import pytest

from graphmem import Keys

# Written out, so that a mistake in the table of rights shows here.
READS = {
    *("search", "context", "subscribe", "facts", "episodes", "get", "history", "why", "stats", "settings"),
    *("namespaces", "now", "answer_score", "threads", "to_networkx", "export_file"),
    *("about", "profile", "doubts", "weakest"),
}


@pytest.fixture(scope="module")
def routes(service):
    """The arguments of each path that is not meant to be open."""
    described = httpx.get(f"{service.url}/openapi.json", timeout=180, trust_env=False).json()
    found = {}
    for path in described["paths"].keys() - {"/healthz", "/metrics"}:
        (operation,) = described["paths"][path].values()
        assert operation["security"]
        (body,) = operation["requestBody"]["content"].values()
        found[path] = described["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"]
    assert len(found) > 30
    return found


def status(client, path, **body):
    if path == "/v1/import_file":
        return client.upload("notes.md", "- A note.", **body).status_code
    return client.post(path, params=body if path == "/mcp" else None, json=body).status_code


def test_without_a_working_key_everything_is_401(routes, ana, keys, namespace):
    with Keys(clock=lambda: datetime(2020, 1, 1, tzinfo=UTC)) as earlier:
        expired = earlier.create([f"{namespace}/*"], expires_at="2020-02-01")
    ana.call("stats")
    keys.revoke(ana.key.id)
    good = keys.create([f"{namespace}/*"])
    altered = good.key[:-1] + ("1" if good.key.endswith("0") else "0")
    secrets = (ana.key.key, expired.key, altered, good.id, good.key[:-1], "null")
    for header in (None, "Bearer", good.key, f"Basic {good.key}", *(f"Bearer {each}" for each in secrets)):
        ana.headers = {"Authorization": header} if header else {}
        answers = {path: status(ana, path, namespace=ana.namespace) for path in (*routes, "/mcp", "/v1/new")}
        assert set(answers.values()) == {401}, header
    refusal = ana.ask("stats")
    assert (refusal.headers["www-authenticate"], refusal.json()["error"]) == ("Bearer", "UnauthorizedError")


def test_outside_its_namespaces_everything_is_403(routes, caller, service, namespace):
    holder = caller(service, namespaces=[f"{namespace}/*", f"{namespace}-handbook"])
    for other in ("default", "", "*", namespace, f"{namespace}x/ana", f"{namespace}-handbook/a"):
        paths = {*routes, "/mcp"}
        assert {path for path in paths if status(holder, path, namespace=other) != 403} == set(), other


def test_arguments_that_name_other_namespaces_are_checked(routes, ana, namespace):
    reaching = [(path, name) for path in routes for name in ("also", "within") if name in routes[path]]
    assert {("/v1/search", "also"), ("/v1/context", "also"), ("/v1/forget_everywhere", "within")} <= {
        *reaching
    }
    for path, name in [*reaching, ("/mcp", "also")]:
        for outside in ("other", "*", f"{namespace}*"):
            assert status(ana, path, namespace=ana.namespace, **{name: [f"{namespace}/kb", outside]}) == 403

    ana.call("add", content="Refunds take five days.", namespace=f"{namespace}/kb")
    hits = ana.call("search", query="How long do refunds take?", also=[f"{namespace}/kb"])
    assert [hit["namespace"] for hit in hits] == [f"{namespace}/kb"]


def test_a_read_only_key_reads_and_changes_nothing(routes, ana, caller, service, cypher):
    ana.call("add_fact", subject="user", predicate="lives_in", object="Graz")
    writes = "MATCH (n:Namespace {namespace: $name}) RETURN n.writes AS writes"
    before = cypher(writes, name=ana.namespace)
    reader = caller(service, read_only=True)
    for path in routes:
        answer = status(reader, path, namespace=ana.namespace)
        assert answer in ((200, 400) if path.removeprefix("/v1/") in READS else (403,)), path
    assert reader.call("search", query="Where do I live?", reinforce=True)
    assert "Graz" in reader.call("context", query="Where do I live?")
    # A list would write any reinforcement that is waiting.
    assert reader.call("facts") and ana.call("facts")  # noqa: PT018
    assert cypher(writes, name=ana.namespace) == before


def test_namespaces_lists_only_the_key_s_own(caller, service, namespace):
    own = [f"{namespace}-kb", f"{namespace}/a", f"{namespace}/b"]
    owner = caller(service, namespaces=[f"{namespace}*"])
    for name in (*own, f"{namespace}-kb2", f"{namespace}x/a"):
        owner.call("add", content="Hello.", namespace=name)
    holder = caller(service, namespaces=[f"{namespace}/*", f"{namespace}-kb"])
    assert holder.post("/v1/namespaces", json={}).json() == own
    assert holder.call("namespaces", within=None, prefix=namespace, after=own[0], limit=1) == [own[1]]
    assert holder.ask("namespaces", prefix=f"{namespace}x").status_code == 403


def test_a_person_is_erased_in_the_key_s_namespaces_and_no_other(ana, caller, service, namespace):
    other = caller(service, f"{namespace}-other")
    for holder, name in ((ana, ana.namespace), (ana, f"{namespace}/bo"), (other, other.namespace)):
        holder.call("add_fact", namespace=name, subject="Zorba Quill", predicate="lives_in", object="Graz")
    ana.call("add", namespace=f"{namespace}/cy", content="Nothing on him here.")

    planned = ana.call("forget_everywhere", name="Zorba Quill", dry_run=True)
    assert (list(planned["namespaces"]), planned["dry_run"]) == ([ana.namespace, f"{namespace}/bo"], True)
    assert ana.call("facts")
    done = ana.call("forget_everywhere", name="Zorba Quill")
    assert [each["facts"] for each in done["namespaces"].values()] == [
        each["facts"] for each in planned["namespaces"].values()
    ]
    assert ana.call("facts") == ana.call("facts", namespace=f"{namespace}/bo") == []
    assert len(other.call("facts")) == 1
