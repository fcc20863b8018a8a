"""Neo4j Browser, as an analyst uses it. GRAPHMEM_SCREENSHOT names a file for the docs' picture."""

import os
import re
import shutil
import webbrowser
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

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
    """By the start of its title, which ends with its parameters."""
    page.locator(f'[data-testid^="scriptTitle-{title}"]').hover()
    page.locator(f'[data-testid^="navicon-{title}"]').click()
    page.get_by_test_id("contextMenuRun").click()


def drop(page, file):
    transfer = page.evaluate_handle(DROP, list(Path(file).read_bytes()))
    page.get_by_test_id("stream").dispatch_event("drop", {"dataTransfer": transfer})


def favourites(file):
    with zipfile.ZipFile(file) as archive:
        return {Path(name).stem: archive.read(name).decode() for name in archive.namelist()}


def captions(frame, kind):
    return {text.strip() for text in frame.locator(f"g.{kind}").all_text_contents()}


def test_an_analyst_logs_in_and_sees_the_demos_graph(local, run, page, monkeypatch, tmp_path):
    opened, left_the_page = [], []
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    run("demo")
    with Memory("graphmem-demo") as memory:
        memory.add_fact("user", "uses", "Kong", scope="API")
        facts = memory.facts()
        old_home = next(
            fact for fact in memory.facts("user", "lives_in", include_history=True) if fact.valid_to
        )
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
    assert {"lives_in", "works_at", "API uses"} <= captions(latest, "relationship")
    home = next(fact.object for fact in facts if fact.predicate == "lives_in")
    assert {"user", home} <= captions(latest, "node")

    drop(page, login["favourites"])
    run("browser", "--favourites", tmp_path / "second.zip", "-n", "ana/notes")
    drop(page, tmp_path / "second.zip")
    page.get_by_test_id("navigationFavorites").click()
    expect(page.get_by_test_id("expandFolder-graphmem (ana%2Fnotes)")).to_be_visible()
    page.get_by_test_id("expandFolder-graphmem (graphmem-demo)").click()
    for query in library().values():
        expect(page.locator(f'[data-testid^="scriptTitle-{query.title} ("]')).to_have_count(1)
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
    expect(latest.locator("table")).to_contain_text(max(facts, key=lambda fact: fact.recorded_at).object)

    run_favourite(page, "The neighbourhood of an entity")
    latest.locator("g.node", has_text="user").dispatch_event("dblclick")
    expect(latest.locator("g.node", has_text=old_home.object).first).to_be_attached()
    assert any(
        text.startswith(f"until {old_home.valid_to.year}") for text in captions(latest, "relationship")
    )

    for title, column in (("Upkeep 1", "episodes"), ("Upkeep 2", "too_young")):
        run_favourite(page, title)
        expect(latest.locator("table")).to_contain_text(column)
    assert left_the_page == []


def test_on_the_demo_every_favourite_gives_rows(memory, run, cypher, tmp_path):
    run("demo", "-n", memory.namespace)
    run("browser", "--favourites", tmp_path / "queries.zip", "-n", memory.namespace)
    texts = favourites(tmp_path / "queries.zip")
    (parameters,) = cypher(f"RETURN {texts.pop('_parameters').partition(':param')[2]} AS each")
    assert list(texts) == [*library(), "decay", "archive"]
    for name, text in texts.items():
        title, statement = text.splitlines()[0], text[text.index("CYPHER 25") :]
        used = set(re.findall(r"\$(\w+)", statement))
        assert used == set(re.findall(r"\w+", title.rpartition("(")[2])) & parameters["each"].keys()
        assert cypher(statement, **{each: parameters["each"][each] for each in used}), name


def test_the_printed_link_has_the_query_and_an_empty_namespace_is_named(local, run, namespace):
    odd = f'!{namespace} "\\u0022\n'
    with Memory(odd) as memory:
        things = [{"subject": "Ana", "predicate": "owns", "object": number} for number in range(101)]
        weakest = memory.add_facts(things).added[0]
        memory.weaken(weakest.id, "unhelpful")
        out = run("browser", "--no-open", "-n", odd)
        (query,) = parse_qs(urlsplit(re.search(r"http\S+", out)[0]).query)["arg"]
        drawn = {row["fact"]["id"] for row in memory.cypher(query).rows}
    assert len(drawn) == 100
    assert weakest.id not in drawn
    assert repr(odd) in out
    assert "is empty" not in out
    assert f"'nobody' is empty. These are not: {odd!r}" in run("browser", "--no-open", "-n", "nobody")


def test_the_password_stays_out_of_a_pipe(local, run):
    out = run("browser", "--no-open")
    assert local.browser_url in out
    assert local.password not in out + str(run("browser", "--no-open", "--json"))


def test_with_a_server_of_ones_own_it_starts_nothing(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_HOME", str(tmp_path / "home"))
    assert "NEO4J_URI" in run("browser", code=5)
    run("browser", "--favourites", tmp_path / "queries.zip", "-n", 'a"b')
    assert [file.name for file in tmp_path.iterdir()] == ["queries.zip"]
    assert r'namespace: "a\"b"' in favourites(tmp_path / "queries.zip")["_parameters"]


def test_the_favourites_need_no_server(run, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    run("browser", "--favourites", tmp_path / "queries.zip")
    assert [file.name for file in tmp_path.iterdir()] == ["queries.zip"]
    assert favourites(tmp_path / "queries.zip").keys() > library().keys()
