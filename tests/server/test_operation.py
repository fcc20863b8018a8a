"""Limits, logs, metrics, and how the process ends."""

import http.client
import itertools
import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import pytest

from graphmem import Memory, UnavailableError
from graphmem.cli import main
from graphmem.server.capacity import Capacity
from graphmem.server.failures import BusyError
from graphmem.server.metrics import Metrics
from graphmem.server.places import Places


def test_a_large_body_or_text_is_413(caller, small_service):
    ana = caller(small_service)
    chunks = iter([b'{"namespace": "a", "content": "', *[b"x" * 500] * 5, b'"}'])
    answers = [
        ana.ask("add_many", items=[{"content": "x" * 90}] * 30),
        ana.post("/v1/add", content=chunks, headers={"Content-Type": "application/json"}),
        ana.ask("add", content=[{"role": "user", "content": "x" * 101}]),
        ana.upload("notes.md", "x" * 5001),
    ]
    assert [(each.status_code, each.json()["error"]) for each in answers] == [(413, "TooLargeError")] * 4
    assert ana.call("episodes") == []
    assert ana.upload("notes.md", "word " * 600).status_code == 200


def test_a_large_body_is_refused_before_it_is_sent(ana):
    with closing(http.client.HTTPConnection(ana.base_url.host, ana.base_url.port, timeout=180)) as connection:
        headers = {"Authorization": ana.headers["Authorization"], "Content-Length": str(10**10)}
        connection.request("POST", "/v1/add", headers=headers)
        assert connection.getresponse().status == 413


def test_a_busy_key_gets_429_and_leaves_room_for_others(caller, small_service, namespace):
    busy, second, third = (caller(small_service, f"{namespace}-{n}") for n in range(3))
    with ThreadPoolExecutor() as pool:

        def stall(holder):
            waiting = pool.submit(holder.call, "add", content="wait")
            assert small_service.extractor.arrived.acquire(timeout=180)
            return waiting

        try:
            stalled = [stall(busy), stall(busy)]
            refusal = busy.ask("stats")
            assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")
            second.call("add", content="The kayak is red.")
            assert second.call("search", query="kayak")
            stalled.append(stall(second))
            assert third.ask("stats").status_code == 429
            assert third.get("/healthz").status_code == 200
        finally:
            small_service.extractor.go.set()
        assert all(each.result() for each in stalled)
    assert len(busy.call("episodes")) == 2


def half_sent(holder, path="/v1/add", kind="application/json"):
    connection = http.client.HTTPConnection(holder.base_url.host, holder.base_url.port, timeout=180)
    headers = {
        "Authorization": holder.headers["Authorization"],
        "Content-Length": "900",
        "Content-Type": kind,
    }
    connection.request("POST", path, headers=headers)
    return closing(connection)


def test_bodies_that_stall_cost_other_keys_nothing(caller, small_service, namespace, eventually):
    first, second, third = (caller(small_service, f"{namespace}-{n}") for n in range(3))
    with half_sent(first), half_sent(first), half_sent(second), half_sent(second):
        eventually(lambda: 'graphmem_in_flight{kind="requests"} 4.0' in third.get("/metrics").text)
        assert (first.ask("stats").status_code, third.ask("stats").status_code) == (429, 200)


def test_a_body_that_stalls_is_408(caller, impatient_service):
    ana = caller(impatient_service)
    for request in (["/v1/add"], ["/mcp"], ["/v1/import_file", "multipart/form-data; boundary=b"]):
        with half_sent(ana, *request) as connection:
            response = connection.getresponse()
            assert (response.status, b"TooSlowError" in response.read()) == (408, True)
    with ana.stream("POST", "/v1/subscribe", json={"namespace": ana.namespace, "query": "kayak"}) as stream:
        with half_sent(ana) as connection:
            connection.getresponse()
        ana.call("add", content="The kayak is red.")
        assert any("kayak" in line for line in stream.iter_lines())


def test_busy_keys_cannot_take_every_place(keys, namespace):
    places, taken = Places("requests", Capacity(), Metrics().in_flight.labels("requests")), []
    with ExitStack() as held:
        for key in (keys.create([namespace]) for _ in range(4)):
            taken.append(0)
            with suppress(BusyError):
                while True:
                    held.enter_context(places.of_key(key))
                    held.enter_context(places.shared(key))
                    taken[-1] += 1
    assert taken == [64, 48, 8, 4]


def test_a_subscriber_who_leaves_frees_its_place(caller, small_service, eventually):
    ana = caller(small_service)
    with ana.stream("POST", "/v1/subscribe", json={"namespace": ana.namespace, "query": "kayak"}):
        assert 'graphmem_in_flight{kind="subscriptions"} 1.0' in ana.get("/metrics").text
    eventually(lambda: 'graphmem_in_flight{kind="subscriptions"} 0.0' in ana.get("/metrics").text)


def test_stopping_answers_what_is_in_flight_and_ends_subscriptions(caller, small_service):
    ana = caller(small_service)
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(ana.call, "add", content="wait")
        assert small_service.extractor.arrived.acquire(timeout=180)
        with ana.stream("POST", "/v1/subscribe", json={"namespace": ana.namespace, "query": "x"}) as stream:
            small_service.should_exit = True
            assert b"data:" not in stream.read()
        small_service.extractor.go.set()
        assert adding.result()["episodes"][0]["text"] == "wait"


def test_changes_are_logged_with_the_key_s_name_and_no_text(ana, logged, monkeypatch, eventually):
    wrong = ana.call("add_fact", subject="Zorba", predicate="lives_in", object="Zorbia")["added"][0]["id"]
    right = ana.call("correct", id=wrong, object="Zorbton")["added"][0]["id"]
    ana.call("hold", id=right, reason="Zorba's lawsuit")
    ana.call("release", id=right)
    ana.call("search", query="Zorba")
    ana.call("forget_entity", name="Zorba")
    refused = [ana.ask("forget", id="Zorba"), ana.ask("Zorba"), ana.ask("stats", namespace="Zorba")]
    assert [each.status_code for each in refused] == [404, 404, 403]
    monkeypatch.setattr(Memory, "get", lambda self, id: {}[id])
    crash = ana.ask("get", id="Zorba")
    assert (crash.status_code, crash.json()["error"]) == (500, "InternalError")
    eventually(lambda: any(line.get("status") == 500 for line in logged()))

    lines = logged()
    audit = [line for line in lines if line["event"] == "audit"]
    assert {(line["key"], line["namespace"]) for line in audit} == {("help desk", ana.namespace)}
    assert [(line["call"], line.get("id"), line.get("error")) for line in audit] == [
        ("correct", wrong, None),
        ("hold", right, None),
        ("release", right, None),
        ("forget_entity", None, None),
        ("forget", None, "NotFoundError"),
    ]
    assert [line["error"] for line in lines if line["event"] == "failure"] == ["KeyError"]
    told = json.dumps(lines) + ana.get("/metrics").text + crash.text
    assert "Zorb" not in told
    assert ana.key.key not in told


def test_metrics_count_calls_and_health_follows_neo4j(caller, small_service, monkeypatch, eventually):
    ana = caller(small_service)
    ana.call("stats")
    ana.ask("get", id="nothing")
    del ana.headers["Authorization"]
    eventually(lambda: 'graphmem_requests_total{call="get",status="404"} 1.0' in ana.get("/metrics").text)
    assert 'graphmem_request_seconds_count{call="stats"} 1.0' in ana.get("/metrics").text
    assert ana.namespace not in ana.get("/metrics").text
    assert eventually(lambda: ana.get("/healthz").json() == {"status": "ok"})

    def away(self):
        raise UnavailableError("Cannot reach Neo4j.")

    monkeypatch.setattr(Memory, "settings", away)
    assert ana.get("/healthz").status_code == 503


def test_a_port_in_use_is_named(service, capsys):
    usual = signal.getsignal(signal.SIGTERM)
    with pytest.raises(SystemExit) as exit:
        main(["serve", "--port", service.url.rpartition(":")[2], "--tick-every", "never"])
    assert (exit.value.code, signal.getsignal(signal.SIGTERM)) == (2, usual)
    assert "Cannot listen" in capsys.readouterr().err


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_no_acknowledged_write_is_lost_when_the_process_ends(process, caller, ending):
    running = process()
    assert running.url.startswith("http://127.0.0.1:")
    ana, numbers, acknowledged, enough = caller(running), itertools.count(), [], threading.Event()

    def write():
        with suppress(httpx.TransportError):
            for n in numbers:
                fact = {"subject": "user", "predicate": "owns", "object": f"boat {n}"}
                acknowledged.append(ana.call("add", content=f"I own boat {n}.", facts=[fact]))
                if len(acknowledged) >= 8:
                    enough.set()

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write) for _ in range(4)]
        enough.wait(180)
        running.send_signal(ending)
        assert [writer.result() for writer in writers] == [None] * 4
    with Memory(ana.namespace) as memory:
        stored = {each.id for each in (*memory.episodes(), *memory.facts())}
        assert memory.check().problems == []
    sent = {each["id"] for result in acknowledged for each in (*result["episodes"], *result["added"])}
    assert len(sent) >= 16
    assert sent <= stored
    if ending == signal.SIGTERM:
        assert (running.wait(180), stored) == (0, sent)
        events = [json.loads(line)["event"] for line in running.log.read_text().splitlines()]
        assert (events[0], events[-1], set(events[1:-1])) == ("started", "stopped", {"request"})
