"""Neo4j Browser, as an analyst uses it. GRAPHMEM_SCREENSHOT names a file for the docs' picture."""

import os
import shutil
import webbrowser
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from graphmem import Memory
from graphmem.analysis.library import library

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 120_000
DROP = """bytes => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], 'favourites.zip', {type: 'application/zip'}));
    return transfer;
}"""


@pytest.fixture
def local(own_server, monkeypatch):
    """The commands find this server as a user's do: by GRAPHMEM_HOME alone."""
    monkeypatch.setenv("GRAPHMEM_HOME", str(own_server.home))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    return own_server.start()


@pytest.fixture
def page():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "This test drives Chromium. Install it, and put it on PATH."
    expect.set_options(timeout=PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=QUIET) as web,
    ):
        page = web.new_page(viewport={"width": 1640, "height": 720})
        page.set_default_timeout(PATIENCE)
        yield page


def run_favourite(page, title):
    page.get_by_test_id(f"scriptTitle-{title}").hover()
    page.get_by_test_id(f"navicon-{title}").click()
    page.get_by_test_id("contextMenuRun").click()


def test_an_analyst_logs_in_and_sees_the_demos_graph(local, run, page, monkeypatch):
    opened, left_the_page = [], []
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    run("demo")
    with Memory("graphmem-demo") as memory:
        facts = memory.facts()
    login = run("browser", "-n", "graphmem-demo", "--show-password", "--json")
    assert opened == [login["url"]]

    def guard(route):
        """A request that the page's content policy blocks never gets here."""
        left_the_page.append(route.request.url)
        route.abort()

    page.route(lambda url: urlsplit(url).netloc != urlsplit(local.browser_url).netloc, guard)
    page.goto(login["url"])
    page.get_by_test_id("username").fill(login["username"])
    page.get_by_test_id("password").fill(login["password"])
    page.get_by_test_id("connect").click()
    page.wait_for_function("localStorage.getItem('neo4j.grass')?.includes('relationship.FACT')")

    page.get_by_test_id("editor-Run").click()
    latest = page.get_by_test_id("frame").first
    expect(latest.locator("g.relationship")).to_have_count(len(facts))
    assert {"lives_in", "works_at"} <= set(latest.locator("g.relationship text").all_text_contents())
    home = next(fact.object for fact in facts if fact.predicate == "lives_in")
    assert {"user", home} <= {name.strip() for name in latest.locator("g.node").all_text_contents()}

    transfer = page.evaluate_handle(DROP, list(Path(login["favourites"]).read_bytes()))
    page.get_by_test_id("stream").dispatch_event("drop", {"dataTransfer": transfer})
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_test_id("expandFolder-graphmem").click()
    for query in library().values():
        expect(page.get_by_test_id(f"scriptTitle-{query.title}")).to_be_visible()
    run_favourite(page, "1. Set the parameters (run this first)")
    expect(latest).to_contain_text("Successfully set your parameters")
    run_favourite(page, "The current graph")
    expect(latest.locator("g.relationship")).to_have_count(len(facts))
    if file := os.environ.get("GRAPHMEM_SCREENSHOT"):
        page.wait_for_timeout(5000)  # The layout is still moving.
        page.mouse.move(700, 160)  # Drag the graph from under the side panel.
        page.mouse.down()
        page.mouse.move(520, 160, steps=2)
        page.mouse.up()
        page.screenshot(path=file)
    run_favourite(page, "A slot's timeline")
    expect(latest.locator("table")).to_contain_text(home)
    assert left_the_page == []


def test_the_password_stays_out_of_a_pipe(local, run):
    out = run("browser", "--no-open")
    assert local.browser_url in out
    assert local.password not in out + str(run("browser", "--no-open", "--json"))


def test_with_a_server_of_ones_own_it_starts_nothing(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_HOME", str(tmp_path / "home"))
    assert "NEO4J_URI" in run("browser", code=5)
    run("browser", "--favourites", tmp_path / "queries.zip", "-n", 'a"b')
    assert [file.name for file in tmp_path.iterdir()] == ["queries.zip"]
    with zipfile.ZipFile(tmp_path / "queries.zip") as archive:
        assert len(archive.namelist()) == len(library()) + 1
        assert rb'namespace: "a\"b"' in archive.read("graphmem/_parameters.cypher")
