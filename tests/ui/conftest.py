"""The service with its page, a year of one person's memory, and visitors with and without a browser."""

import re
import shutil
import threading
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from graphmem import NOTED, Claim, Extraction, Keys, Memory
from graphmem.server.backend import Backend
from graphmem.server.capacity import Capacity
from graphmem.server.running import GracefulServer, listening, url

TODAY = datetime(2026, 1, 12, 9, tzinfo=UTC)
PATIENCE = 120
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def fact(predicate, value, words=None, subject="user", **more):
    defaults = {"category": "lasting", "importance": 0.7, "confidence": 0.93}
    return {"subject": subject, "predicate": predicate, "object": value, "words": words} | defaults | more


def note(words, category, **more):
    return fact(NOTED, words, words, category=category, **more)


# When, the message, and what is read from it.
LIFE = [
    ("2024-03-04", "Quick intro: I live in Porto, and I work at Borel on the payments team.",
     fact("lives_in", "Porto", "I live in Porto"),
     fact("works_at", "Borel", "I work at Borel on the payments team", importance=0.85)),
    ("2024-05-19", "No satay please, I'm allergic to peanuts. Anything else is fine.",
     fact("allergic_to", "peanuts", "I'm allergic to peanuts", importance=1.0)),
    ("2024-09-02", "My sister Lena is visiting, she teaches maths in Lyon.",
     fact("has_sister", "Lena", importance=0.9), fact("lives_in", "Lyon", subject="Lena", importance=0.8)),
    ("2025-02-11", "pls stop using em dashes in stuff you write for me",
     note("pls stop using em dashes in stuff you write for me", "instruction", importance=0.9)),
    ("2025-03-15", "I drive an old Skoda, so nothing too far.",
     fact("drives", "Skoda", "I drive an old Skoda")),
    ("2025-04-08", "Waiting for the plumber all morning.",
     note("Waiting for the plumber all morning.", "passing", importance=0.2)),
    ("2025-06-02", "Sorry for the silence. Finally moved to Graz last week! Still living out of boxes.",
     fact("lives_in", "Graz", "Finally moved to Graz last week!", importance=0.8)),
    ("2025-07-21", "We went with arq. Celery kept dropping jobs.",
     note("We went with arq. Celery kept dropping jobs.", "decision")),
    ("2025-08-30", "Been learning German since the move, B1 by spring I hope.", fact("learns", "German")),
    ("2025-09-14", "Tried bouldering with Raj Patel, my arms are gone.",
     fact("has_friend", "Raj Patel", importance=0.5), fact("likes", "bouldering", importance=0.45)),
    ("2025-10-05", "Always give me prices in euros.",
     note("Always give me prices in euros.", "instruction", importance=0.9)),
    ("2025-11-20", "Might dust off the cello over the winter, who knows.",
     fact("plays", "cello", confidence=0.42)),
    ("2025-12-18", "Need to renew my passport before the Lyon trip in March.",
     note("Need to renew my passport before the Lyon trip in March.", "task")),
    ("2026-01-02", "Took the tram again, the garage says it's not worth fixing.",
     fact("drives", "Skoda", "the garage says it's not worth fixing", kind="follow", confidence=0.58)),
]  # fmt: skip


class Reader:
    """Reads the messages of LIFE as listed there, and nothing from any other."""

    def extract(self, messages, context):
        listed = {text: claims for _, text, *claims in LIFE}
        return [
            Extraction(claims=[self.claim(each.text, **claim) for claim in listed.get(each.text, ())])
            for each in messages
        ]

    @staticmethod
    def claim(text, words, **claim):
        start = text.index(words or text)
        return Claim(**claim, quote=(start, start + len(words or text)))


def live(memory):
    """Recorded long enough ago for the tick to archive what has faded."""
    with Memory(memory.namespace, extractor=Reader(), clock=lambda: TODAY - timedelta(days=9)) as earlier:
        earlier.add_many({"content": text, "at": at} for at, text, *_ in LIFE)
    memory.decay_tick()
    return memory


@contextmanager
def serving(clock=lambda: TODAY):
    with (
        listening("127.0.0.1", 0) as listener,
        closing(Backend(Capacity(), extractor=Reader(), clock=clock)) as backend,
    ):
        running = GracefulServer(backend)
        running.url, running.memory = url(listener), backend.memory
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield running
        finally:
            running.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def site(server):
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def keys(server):
    with Keys(clock=lambda: TODAY) as opened:
        yield opened


@pytest.fixture
def empty(site, namespace):
    return site.memory.for_namespace(f"{namespace}/ana")


@pytest.fixture
def ana(empty):
    return live(empty)


@pytest.fixture
def key(keys, namespace):
    return keys.create([f"{namespace}/*"], name="Ana's laptop")


class Visitor(httpx.Client):
    def __init__(self, address, namespace):
        super().__init__(base_url=f"{address}/ui", timeout=PATIENCE, trust_env=False)
        self.namespace, self.token = namespace, ""

    def log_in(self, secret):
        answer = self.post("login", data={"key": secret}, follow_redirects=True)
        self.token = re.search(r'name="token" value="(\w+)"', answer.text)[1]
        return self

    def ask(self, method, path, headers=None, **given):
        data = {"token": self.token} | given if method == "POST" else None
        params = {"ns": self.namespace} | ({} if data else given)
        return self.request(method, path, params=params, data=data, headers=headers)


@pytest.fixture
def visitor(site, empty):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Visitor(site.url, empty.namespace)))


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "These tests drive Chromium. Install it, and put it on PATH."
    expect.set_options(timeout=PATIENCE * 250)
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program, args=QUIET) as opened:
        yield opened


@pytest.fixture
def page(browser, site, key, empty):
    """Logged in. It fails if a script errs, the security policy refuses, or another host is asked."""
    with browser.new_context(viewport={"width": 1280, "height": 860}, base_url=site.url) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE * 250)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(site.url) or faults.append(asked.url))
        page.visit = lambda path, **query: page.goto(
            f"/ui/{path}?{httpx.QueryParams(ns=empty.namespace, **query)}"
        )
        page.visit("add")
        page.get_by_label("Your key").fill(key.key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Add a memory")).to_be_visible()
        yield page
        assert faults == []
