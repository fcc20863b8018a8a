"""Each route is the Python call of its name."""

import inspect
import json
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from graphmem import Memory
from graphmem.server import scratch
from graphmem.server.failures import STATUSES
from graphmem.server.rights import LEFT_OUT, REACHING, RIGHTS
from graphmem.server.signatures import calls

HOME = {"subject": "user", "predicate": "lives_in"}


def test_every_public_call_is_offered_or_left_out_on_purpose():
    public = {name for name, _ in inspect.getmembers(Memory, inspect.isfunction) if name[0] != "_"}
    assert public == RIGHTS.keys() | LEFT_OUT.keys()
    assert not RIGHTS.keys() & LEFT_OUT.keys()


def test_no_argument_reaches_past_the_key_or_names_a_file():
    for call in calls():
        for name, (kind, _) in call.parameters.items():
            assert not re.search("Callable|Path", str(kind)), (call.name, name)
            assert name in REACHING or not re.search("space|path|file|folder|uri", name), (call.name, name)


def test_answers_are_the_python_results(ana, namespace):
    porto = ana.call("add_fact", **HOME, object="Porto", valid_from="2020-01-01")["added"][0]
    moved = ana.call("add", content="I moved to Graz.", at="2024-05-01", facts=[HOME | {"object": "Graz"}])
    assert [fact["id"] for fact in moved["ended"]] == [porto["id"]]
    ana.call("add_facts", items=[{"subject": "user", "predicate": "age", "object": 41}])

    assert ana.call("search", query="Where do I live?", kind="fact")[0]["fact"]["object"] == "Graz"
    assert [fact["object"] for fact in ana.call("facts", as_of="2021-01-01")] == ["Porto"]
    assert "Graz" in ana.call("context", query="Where do I live?")
    assert {edge["predicate"] for edge in ana.call("to_networkx")["edges"]} == {"lives_in", "age"}
    assert ana.call("set_goals", texts=["Learn German"]) is None
    with Memory(ana.namespace) as memory:
        expected = [fact.model_dump(mode="json") for fact in memory.history(porto["id"])]
    aging = {"strength": None, "confidence": None}
    assert [each | aging for each in ana.call("history", fact_id=porto["id"])] == [
        e | aging for e in expected
    ]


def test_settings_go_there_and_back_as_strict_json(ana):
    schema = {"predicates": {"plan": "one"}}
    ana.call("configure", schema=schema, policy={"half_life_days": "Infinity"})
    settings = json.loads(ana.ask("settings").text, parse_constant=pytest.fail)
    assert settings["policy"]["half_life_days"] == "Infinity"
    assert settings["schema"]["predicates"]["plan"]["cardinality"] == "one"
    ana.call("configure", policy=settings["policy"])
    assert ana.call("settings") == settings


@pytest.mark.parametrize(
    ("call", "body", "status", "name", "words"),
    [
        ("get", {"id": "nothing"}, 404, "NotFoundError", "nothing"),
        ("add", {"content": " "}, 400, "InvalidInputError", "content is empty"),
        ("add", {"content": "Hi", "at": "soon"}, 400, "InvalidInputError", "ISO 8601"),
        ("add", {}, 400, "InvalidInputError", "content: Field required"),
        ("add_many", {"items": [{"content": "Hi"}, 7]}, 400, "InvalidInputError", "items.1"),
        ("search", {"query": "Hi", "top_k": True}, 400, "InvalidInputError", "top_k"),
        ("search", {"query": "Hi", "namespace": None}, 400, "InvalidInputError", "namespace"),
        ("forget_all", {"dryrun": True}, 400, "InvalidInputError", "dryrun"),
        ("configure", {"policy": {"half_life_days": -1}}, 400, "InvalidInputError", "half_life_days"),
        ("export_file", {"path": "out.jsonl"}, 400, "InvalidInputError", "path"),
        ("import_file", {"path": "in.jsonl"}, 400, "InvalidInputError", "multipart"),
        *((call, {}, 404, "NotFoundError", "/docs") for call in LEFT_OUT),
    ],
)
def test_an_error_has_a_status_a_name_and_a_message(ana, call, body, status, name, words):
    response = ana.ask(call, **body)
    assert (response.status_code, response.json()["error"]) == (status, name)
    assert words in response.json()["message"]


def test_a_conflict_and_a_hold_are_409(ana):
    ana.call("add", content="One", id="a")
    ana.call("hold", id="a", reason="audit")
    answers = [ana.ask("add", content="Two", id="a"), ana.ask("forget", id="a")]
    assert [(a.status_code, a.json()["error"]) for a in answers] == [
        (409, "ConflictError"),
        (409, "HeldError"),
    ]


def test_a_body_that_cannot_be_read_is_400(ana):
    surrogate = json.dumps({"namespace": ana.namespace, "content": "\ud800", "\udc00": 1})
    for body in ("", "{", "[]", b"\xff\xfe{", "[" * 100_000, surrogate):
        response = ana.post("/v1/add", content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()["error"]) == (400, "InvalidInputError"), body[:20]
    assert "application/json" in ana.post("/v1/stats", data={"namespace": ana.namespace}).json()["message"]


def test_a_download_can_be_uploaded(ana, namespace):
    ana.call("add", content="I moved to Graz.", facts=[HOME | {"object": "Graz"}])
    download = ana.ask("export_file")
    assert "attachment" in download.headers["content-disposition"]
    report = ana.upload("copy.jsonl", download.content, namespace=f"{namespace}/copy").json()
    assert (report["format"], report["episodes"], report["facts"]) == ("graphmem", 1, 1)
    assert [fact["object"] for fact in ana.call("facts", namespace=f"{namespace}/copy")] == ["Graz"]


def test_an_upload_takes_options_and_shows_no_path_of_the_server(ana):
    table = "subject,predicate,object,valid_from\nBo,lives_in,Riga,03/04/2025\nBo,owns,,\n"
    refused = ana.upload("../up/facts.csv", table, day_first="true")
    assert refused.status_code == 400
    assert "/facts.csv " in refused.json()["message"]
    report = ana.upload("facts.csv", table, day_first="true", skip_bad="true")
    assert (report.json()["facts"], len(report.json()["rejected"])) == (1, 1)
    assert ana.call("facts")[0]["valid_from"].startswith("2025-04-03")
    assert tempfile.gettempdir() not in refused.text + report.text + ana.ask("export_file").text


def test_only_a_given_source_makes_an_upload_replace_another(ana):
    def upload(content, **form):
        report = ana.upload("notes.md", content, **form).json()
        return report["episodes"], report["withdrawn"]

    assert upload("- The boiler is new.\n") == (1, 0)
    assert upload("- The gate is green.\n") == (1, 0)
    assert upload("- The gate is green.\n") == (0, 0)

    assert upload("- The roof leaks.\n- The shed is red.\n", source="house.md") == (2, 0)
    assert upload("- The roof leaks.\n", source="house.md") == (0, 1)
    assert tempfile.gettempdir() not in ana.ask("export_file").text


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_an_upload_under_way_leaves_no_text_after_a_kill(
    caller, small_service, platform, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(scratch, "sys", SimpleNamespace(platform=platform))
    others = tmp_path / f"graphmem-service-{os.getppid()}-alive"
    others.mkdir()
    with ThreadPoolExecutor() as pool:
        pool.submit(caller(small_service).upload, "chat.jsonl", '{"role": "user", "content": "wait"}')
        try:
            assert small_service.extractor.arrived.acquire(timeout=180)
            # A kill would leave what is there now, and the next start sweeps.
            assert len(list(tmp_path.glob("*/*"))) == (platform != "linux")
            scratch.sweep()
            assert list(tmp_path.rglob("*")) == [others]
        finally:
            small_service.extractor.go.set()


def test_a_subscription_sends_new_matches_until_its_key_is_revoked(ana, caller, service, keys):
    listener = caller(service, read_only=True)
    with listener.stream(
        "POST", "/v1/subscribe", json={"namespace": ana.namespace, "query": "kayak"}
    ) as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        lines = (line for line in stream.iter_lines() if line and not line.startswith(":"))
        ana.call("add", content="The kayak\nis red.")
        assert json.loads(next(lines).removeprefix("data: "))["text"] == "The kayak\nis red."
        keys.revoke(listener.key.id)
        ana.call("add", content="The kayak is sold.")
        event, data = lines
    assert (event, json.loads(data.removeprefix("data: "))["error"]) == ("event: error", "UnauthorizedError")


def test_openapi_describes_every_call_and_its_page_is_served_from_here(service):
    with httpx.Client(base_url=service.url, timeout=180, trust_env=False) as anyone:
        described, page = anyone.get("/openapi.json"), anyone.get("/docs").text
        links = re.findall(r'(?:src|href)="([^"]*)"', page)
        assert [anyone.get(link).status_code for link in links] == [200, 200, 200]
    assert "://" not in page
    assert '"validatorUrl": null' in page

    paths, schemas = described.json()["paths"], described.json()["components"]["schemas"]
    assert paths.keys() == {"/healthz", "/metrics", *(f"/v1/{name}" for name in RIGHTS)}
    assert set(re.findall(r"#/components/schemas/([\w-]+)", described.text)) <= schemas.keys()
    assert schemas["SearchArguments"]["required"] == ["namespace", "query"]
    assert schemas["SearchArguments"]["properties"]["top_k"]["default"] == 10
    assert list(paths["/v1/import_file"]["post"]["requestBody"]["content"]) == ["multipart/form-data"]


def test_the_manual_lists_each_status_and_each_call_that_is_left_out():
    manual = (Path(__file__).parents[2] / "docs" / "service.md").read_text("utf-8")
    for error, status in STATUSES.items():
        assert re.search(rf"^\| {status} \|.*`{error.__name__}`", manual, re.MULTILINE), error
    assert [name for name in LEFT_OUT if f"`{name}`" not in manual] == []
