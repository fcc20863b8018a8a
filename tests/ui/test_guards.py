"""Every route of the page against every kind of wrong visitor, and what `graphmem ui` lets in."""

import json
import logging
import subprocess
import sys
from datetime import UTC, datetime

import httpx
import pytest

from graphmem import Keys
from graphmem.server.logs import JsonLines
from graphmem.server.ui.routes import ROUTES

# Written out, so that a mistake in the table of routes shows here.
OPEN = {("GET", "page.css"), ("GET", "page.js"), ("GET", "icon.svg"), ("GET", "enter"), ("POST", "login")}
ANYWHERE = {("GET", ""), ("POST", "logout")}
READS = {
    *(("GET", name) for name in ("profile", "search", "entity", "memory", "doubts", "fading", "everything")),
    *(("GET", "transfer"), ("POST", "export_file")),
}
CLOSED = ROUTES.keys() - OPEN
FORMS = {route for route in ROUTES if route[0] == "POST"}

pytestmark = pytest.mark.usefixtures("cheap_vectors")


def statuses(client, routes, **given):
    return {client.ask(*route, **given).status_code for route in routes}


def test_without_a_working_key_everything_is_401(visitor, keys, key, site, namespace):
    with Keys(clock=lambda: datetime(2020, 1, 1, tzinfo=UTC)) as earlier:
        expired = earlier.create([f"{namespace}/*"], expires_at="2020-02-01")
    revoked = keys.create([f"{namespace}/*"])
    client = visitor().log_in(revoked.key)
    (cookie,) = client.cookies.keys()
    keys.revoke(revoked.id)
    altered = key.key[:-1] + ("1" if key.key.endswith("0") else "0")
    for wrong in ("", revoked.key, expired.key, altered, key.id, key.key[:-1], "null"):
        client.cookies = {cookie: wrong}
        assert statuses(client, {*CLOSED, ("GET", "new")}) == {401}, wrong
        assert client.post("login", data={"key": wrong}).status_code == 401

    # A key in an address logs nobody in, and the cookie opens nothing but the page.
    client.cookies = {}
    assert client.post("login", params={"key": key.key}).status_code == 401
    assert client.get("enter", params={"token": key.key}, follow_redirects=True).status_code == 401
    client.cookies = {cookie: key.key}
    assert client.post(f"{site.url}/v1/facts", json={"namespace": client.namespace}).status_code == 401


def test_outside_its_namespaces_everything_is_403(visitor, key, empty, namespace):
    for memory in (empty, empty.for_namespace(f"{namespace}x/bo")):
        memory.add_fact("user", "likes", "figs")
    client = visitor().log_in(key.key)
    listed = client.get("").text
    assert (f"{namespace}/ana" in listed, f"{namespace}x" in listed) == (True, False)
    for client.namespace in ("default", "", "*", namespace, f"{namespace}x/bo"):
        assert statuses(client, CLOSED - ANYWHERE) == {403}, client.namespace


def test_a_read_only_key_only_looks_and_looking_changes_nothing(visitor, keys, key, ana, namespace, cypher):
    writes = "MATCH (n:Namespace {namespace: $name}) RETURN n.writes AS writes"
    before = cypher(writes, name=ana.namespace)
    given = {"id": ana.facts(object="Graz")[0].id, "name": "Lena", "q": "Where do I live?"}
    reader = visitor().log_in(keys.create([f"{namespace}/*"], read_only=True).key)
    assert statuses(reader, READS, **given) == {200}
    assert statuses(reader, CLOSED - ANYWHERE - READS, **given) == {403}
    for route in READS - FORMS:
        shown = reader.ask(*route, **given).text
        assert shown.count('method="post"') == 1 + (route[1] == "transfer"), route
        assert "/ui/erase" not in shown.replace('action="/ui/erase"', "")

    assert statuses(visitor().log_in(key.key), READS, **given) == {200}
    assert ana.facts()  # A list would write any reinforcement that is waiting.
    assert cypher(writes, name=ana.namespace) == before


def test_forged_forms_and_foreign_hosts_are_refused(visitor, keys, key, namespace, monkeypatch):
    client, other = visitor().log_in(key.key), visitor().log_in(keys.create([f"{namespace}/*"]).key)
    for forged in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert statuses(client, FORMS, headers=forged, key=key.key) == {403}, forged
    for token in ("", other.token, "é"):
        assert statuses(client, FORMS - OPEN, token=token) == {403}
    for host in ("memory.example", "localhost.example", "localhost:1@memory.example"):
        assert statuses(client, ROUTES, headers={"Host": host}) == {403}
    monkeypatch.setenv("GRAPHMEM_UI_HOSTS", "memory.example")
    proxied = {"Host": "memory.example", "Origin": "https://memory.example"}
    answer = client.post("login", params={"back": "//other.example"}, data={"key": key.key}, headers=proxied)
    assert answer.headers["location"] == "/ui/"
    assert {"HttpOnly", "Secure", "SameSite=lax", "Path=/ui"} <= {*answer.headers["set-cookie"].split("; ")}
    for answer in (client.ask("GET", "profile"), visitor().ask("GET", "profile"), client.get("new")):
        assert answer.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
        assert answer.headers["cache-control"] == "no-store"


def test_the_log_has_each_amendment_and_no_key_or_text(visitor, key, empty, caplog):
    caplog.set_level(logging.INFO, "graphmem.server")
    fact = empty.add_fact("Zorba", "likes", "figs").added[0]
    client = visitor().log_in(key.key)
    client.ask("GET", "search", q="Zorba")
    client.ask("POST", "hold", id=fact.id, reason="Zorba's case")
    client.ask("GET", "profile")
    lines = [JsonLines().format(each) for each in caplog.records if each.name == "graphmem.server"]
    events = [(line["event"], line["call"], line.get("key")) for line in map(json.loads, lines)]
    assert {("audit", "hold", key.name), ("request", "ui/search", key.name)} <= {*events}
    assert not [line for line in lines if "Zorba" in line or key.key in line]


@pytest.mark.parametrize(
    ("method", "path", "given", "status", "told"),
    [
        ("GET", "memory", {"id": "f-0"}, 404, "no fact or episode"),
        ("GET", "entity", {"name": "Bo", "on": "yesterday"}, 400, "not a date"),
        ("GET", "doubts", {"page": "-1"}, 400, "number is from 1"),
        ("GET", "erase", {}, 400, "Tick from 1"),
        ("POST", "add", {"text": "x" * 100_001}, 413, "100,001 characters"),
        ("POST", "add", {"text": "Hi", "category": "odd"}, 400, "category"),
        ("POST", "import_file", {}, 400, "Choose a file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained(visitor, key, method, path, given, status, told):
    answer = visitor().log_in(key.key).ask(method, path, **given)
    assert (answer.status_code, told in answer.text) == (status, True)


def test_graphmem_ui_logs_one_browser_in_once(server, empty):
    command = [sys.executable, "-m", "graphmem.cli", "ui", "--no-open", "--json", "-n", empty.namespace]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = httpx.URL(json.loads(process.stdout.readline())["url"])
            options = {"follow_redirects": True, "trust_env": False, "timeout": 120}
            with httpx.Client(**options) as first, httpx.Client(**options) as second:
                assert second.get(address.copy_set_param("token", "guess")).status_code == 401
                opened = first.get(address)
                assert (opened.url.path, dict(opened.url.params)) == ("/ui/profile", {"ns": empty.namespace})
                assert (opened.status_code, first.get(address).status_code) == (200, 200)
                assert [second.get(each).status_code for each in (address, opened.url)] == [401, 401]
                assert first.get(address.copy_with(path="/metrics", query=None)).url.path == "/ui/"
        finally:
            process.terminate()
        assert (process.communicate(), process.returncode) == (("", ""), 0)
