"""The service on a port of its own, in this process or as `graphmem serve`."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest

from graphmem import Extraction, Keys
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity
from graphmem.server.logs import JsonLines
from graphmem.server.running import GracefulServer, listening, url

PATIENCE = 180


class Caller(httpx.Client):
    """One key's holder."""

    def __init__(self, address, key, namespace):
        super().__init__(
            base_url=address,
            headers={"Authorization": f"Bearer {key.key}"},
            timeout=PATIENCE,
            trust_env=False,
        )
        self.key, self.namespace = key, namespace

    def ask(self, call, /, **body):
        return self.post(f"/v1/{call}", json={"namespace": self.namespace} | body)

    def call(self, call, /, **body):
        response = self.ask(call, **body)
        assert response.status_code == 200, response.text
        return response.json()

    def upload(self, name, content, **form):
        form = {"namespace": self.namespace} | form
        return self.post("/v1/import_file", data=form, files={"file": (name, content)})


class PausingExtractor:
    """Reads nothing. The text "wait" stays in flight until the test lets it go."""

    def __init__(self):
        self.arrived, self.go = threading.Semaphore(0), threading.Event()

    def extract(self, messages, context):
        if messages[0].text == "wait":
            self.arrived.release()
            assert self.go.wait(PATIENCE)
        return [Extraction() for _ in messages]


@contextmanager
def serving(capacity, **options):
    extractor = PausingExtractor()
    with (
        listening("127.0.0.1", 0) as listener,
        closing(Backend(capacity, extractor=extractor, **options)) as backend,
    ):
        running = GracefulServer(backend)
        running.url, running.backend, running.extractor = url(listener), backend, extractor
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield running
        finally:
            extractor.go.set()
            running.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def service(server):
    with serving(Capacity()) as running:
        yield running


@pytest.fixture
def small_service(server):
    with serving(Capacity(body=2000, upload=5000, text=100, requests=3, requests_per_key=2)) as running:
        yield running


@pytest.fixture
def impatient_service(server):
    with serving(Capacity(patience=0.5)) as running:
        yield running


@pytest.fixture(scope="session")
def keys(server):
    with Keys() as opened:
        yield opened


@pytest.fixture
def caller(keys, namespace):
    """Makes the holder of a new key for `TENANT/*`, who works in `TENANT/ana`."""
    with ExitStack() as stack:

        def make(at, tenant=namespace, **rights):
            key = keys.create(rights.pop("namespaces", [f"{tenant}/*"]), **rights)
            return stack.enter_context(closing(Caller(at.url, key, f"{tenant}/ana")))

        yield make


@pytest.fixture
def ana(caller, service):
    return caller(service, name="help desk")


@pytest.fixture
def logged(caplog):
    """Gives the lines that the service would have written."""
    caplog.set_level(logging.INFO, "graphmem.server")
    return lambda: [json.loads(JsonLines().format(record)) for record in caplog.records]


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return found

    return wait


@pytest.fixture
def process(server, tmp_path):
    """Starts `graphmem serve`. It does not tick, since the database is the other tests' too."""
    with ExitStack() as stack:

        def start():
            log = tmp_path / f"{time.monotonic_ns()}.log"
            command = [
                sys.executable,
                "-m",
                "graphmem.cli",
                "serve",
                "--port=0",
                "--tick-every=never",
                "--json",
            ]
            started = subprocess.Popen(
                command, env=os.environ, stdout=subprocess.PIPE, stderr=stack.enter_context(log.open("w"))
            )
            stack.enter_context(started)
            stack.callback(started.kill)
            line = started.stdout.readline()
            assert line, log.read_text()
            started.url, started.log = json.loads(line)["url"], log
            return started

        yield start
