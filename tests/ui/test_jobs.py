"""What a person does on the page, in Chromium. GRAPHMEM_PAGE_SCREENSHOT names a file for the picture."""

import json
import os
import threading

import pytest
from playwright.sync_api import expect

from graphmem import Claim, Memory
from graphmem.server import files
from graphmem.transfer import importing

pytestmark = pytest.mark.usefixtures("cheap_vectors")

DROP = """text => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'facts.csv'));
    return transfer;
}"""


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def unfold(page, name):
    page.locator("summary", has_text=name).click()


def told(page, *texts):
    for text in texts:
        expect(page.get_by_role("status")).to_contain_text(text)


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


def objects(memory, predicate):
    return sorted(fact.object for fact in memory.facts(predicate=predicate))


def test_from_the_profile_to_a_fact_and_through_time(page, ana):
    click(page, "graphmem", "link")
    click(page, ana.namespace, "link")
    expect(card(page, "Instructions")).to_contain_text("pls stop using em dashes")
    expect(page.get_by_text("My sister Lena is visiting")).to_have_count(1)

    page.keyboard.press("/")
    page.keyboard.type("Where do I live?\n")
    expect(page.locator("#prompt")).to_have_text(ana.context("Where do I live?", reinforce=False))
    hit = page.locator(".hits li", has_text="user lives in Graz")
    hit.locator("summary").click()
    expect(hit.get_by_role("row", name="Has the words")).to_be_visible()

    hit.get_by_role("link", name="Finally moved").click()
    expect(page.locator("mark")).to_have_text("Finally moved to Graz last week!")
    expect(page.get_by_role("img", name="Its strength over time")).to_be_visible()
    card(page, "It replaced").get_by_role("link", name="I live in Porto").click()
    expect(card(page, "It was replaced by")).to_contain_text("Graz")
    click(page, "Open the message", "link")
    expect(card(page, "Read from it")).to_contain_text("user works at Borel")

    click(page, "user", "link")
    picture = page.locator(".neighbourhood.wide")
    expect(picture).to_contain_text("Graz")
    if file := os.environ.get("GRAPHMEM_PAGE_SCREENSHOT"):
        page.evaluate("document.querySelector('.namespace bdi').textContent = 'ana'")
        page.screenshot(path=file)
    page.locator("[name=on]").fill("2025-01-01")
    click(page, "Show")
    for _ in range(2):
        expect(picture).to_contain_text("Porto")
        expect(picture).not_to_contain_text("Graz")
        expect(page.locator(".slot", has_text="lives in").locator(".holds")).to_contain_text("Porto")
        page.reload()
    # All of it was recorded this year.
    page.locator("[name=was]").select_option("known")
    click(page, "Show")
    expect(page.get_by_text("No fact has this name by then")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="True on 1 Jan 2025")).to_be_visible()


def test_one_key_answers_a_doubt(page, ana):
    page.visit("doubts")
    page.keyboard.press("j")
    page.keyboard.press("n")
    told(page, "never true", "user plays cello")
    page.wait_for_load_state()
    page.keyboard.press("y")
    told(page, "ended", "user drives Skoda")
    expect(page.get_by_text("Nothing is in doubt")).to_be_visible()
    ana.reread(force=True)
    assert objects(ana, "plays") == objects(ana, "drives") == []


def test_mending_shows_what_it_changed(page, ana):
    page.get_by_label("What to remember").fill("Answer in German on Fridays.")
    page.get_by_label("Keep it as").select_option("instruction")
    click(page, "Remember")
    told(page, "added", "Answer in German on Fridays.")
    page.get_by_label("Relation").fill("lives in")
    page.get_by_label("Value").fill("Wein")
    click(page, "State the fact")
    told(page, "ended", "user lives in Graz")

    click(page, "user lives in Wein", "link")
    unfold(page, "Correct")
    page.get_by_label("Value").fill("Wien")
    click(page, "Save the correction")
    told(page, "Corrected", "user lives in Wien")
    click(page, "Pin")
    told(page, "Pinned")
    unfold(page, "Hold")
    page.get_by_label("Reason").fill("Audit")
    click(page, "Place the hold")
    told(page, "Held")
    (home,) = ana.facts("user", "lives_in")
    assert (home.object, home.pinned, home.held, home.valid_from) == ("Wien", True, True, ana.now())
    click(page, "Erase…", "link")
    expect(card(page, "Kept by a hold")).to_contain_text("Wien")
    click(page, "Go back")
    click(page, "Release the hold")
    told(page, "Released")

    page.visit("memory", id=ana.facts(object="Borel")[0].id)
    unfold(page, "No longer true")
    page.get_by_label("Since").fill("2025-12-31")
    click(page, "End it")
    told(page, "ended", "user works at Borel")
    unfold(page, "Never true")
    click(page, "Retract it")
    expect(page.locator(".lead")).to_contain_text("never true")

    ana.add_fact("Leni", "plays", "oboe")
    page.visit("entity", name="lena")
    unfold(page, "Merge")
    page.get_by_label("The other name").fill("Leni")
    click(page, "Merge")
    told(page, "Lena plays oboe")
    expect(page.get_by_text("Also called Leni")).to_be_visible()

    page.visit("fading")
    page.locator(".rows li", has_text="Skoda").get_by_role("button", name="Refresh").click()
    told(page, "Refreshed")
    assert ana.facts(object="Skoda")[0].strength == 1
    click(page, "Archived", "link")
    page.locator(".rows li", has_text="plumber").get_by_role("button", name="Restore").click()
    told(page, "Restored")
    assert "Waiting for the plumber all morning." in objects(ana, "noted")


def test_erasure_follows_a_preview(page, ana, stored_text):
    page.visit("entity", name="Raj Patel")
    page.get_by_role("link", name="Erase this name").click()
    expect(card(page, "Facts that go")).to_contain_text("user has friend Raj Patel")
    expect(card(page, "These stay")).to_contain_text("Tried bouldering")
    assert "raj patel" in stored_text(ana.namespace)
    click(page, "Erase for good")
    told(page, "Erased 1 fact")

    page.visit("search", q="peanuts satay passport", all=1)
    for hit in ("Tick: No satay", "Tick: Need to renew"):
        page.get_by_label(hit).first.check()
    click(page, "Erase the ticked…")
    expect(card(page, "Facts that go")).to_contain_text("allergic")
    click(page, "Erase for good")
    told(page, "Erased 2 facts")
    left = stored_text(ana.namespace)
    assert [word for word in ("raj patel", "peanuts", "passport", "graz") if word in left] == ["graz"]


def test_an_import_is_previewed_and_paged_and_can_be_downloaded(page, empty):
    page.visit("transfer")
    report = page.locator("[data-report]")
    page.locator("[type=file]").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{"})
    expect(report.get_by_role("alert")).to_be_visible()

    table = "subject,predicate,object\n" + "".join(f"Bo,likes,song {n}\n" for n in range(25))
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(DROP, table)})
    expect(report).to_contain_text("nothing is stored yet")
    assert empty.facts() == []
    click(page, "Import")
    expect(report).to_contain_text("Imported")
    with page.expect_download() as download:
        click(page, "Download")
    assert "song 24" in str([json.loads(line) for line in download.value.path().read_text().splitlines()])

    click(page, "Everything", "link")
    expect(page.locator(".rows li")).to_have_count(20)
    click(page, "Next", "link")
    expect(page.locator(".rows li")).to_have_count(5)


def test_the_bar_shows_how_far_an_import_is(page, empty, monkeypatch):
    seen, imported = threading.Event(), files.imported

    def pausing(memory, file, options):
        def progress(done, total):
            options["progress"](done, total)
            if not options["dry_run"]:
                seen.wait(60)

        return imported(memory, file, options | {"progress": progress})

    monkeypatch.setattr(files, "imported", pausing)
    monkeypatch.setattr(importing, "_weight", lambda record: 0.5)
    page.visit("transfer")
    table = b"subject,predicate,object\n" + b"".join(b"Bo,likes,song %d\n" % n for n in range(4))
    page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
    click(page, "Import")
    bar = page.get_by_role("progressbar")
    expect(bar).to_have_js_property("position", 0.5)
    assert len(empty.facts()) == 2
    seen.set()
    expect(page.locator("[data-report]")).to_contain_text("Imported")
    expect(bar).to_be_hidden()


def test_stored_text_stays_text_and_fits_a_phone(page, empty, script):
    text = "</text></title></textarea>\"'><b id=made>{{7*7}}&amp;#?/" + "W" * 80
    said = {"subject": text, "predicate": text, "object": f"{text}!", "scope": text, "confidence": 0.4}
    script.script = {text: [Claim(**said)], f"{text}2": [Claim(**said, kind="follow")]}
    with Memory(empty.namespace, extractor=script, clock=empty.now) as memory:
        first = memory.add(text, speaker=text, session=text, topic=text, id=text, at="2025-01-01")
        memory.add(f"{text}2", at="2025-02-01")
        memory.add(text, category="instruction")
    page.set_viewport_size({"width": 360, "height": 740})
    pages = [("memory", {"id": each}) for each in (text, first.added[0].id)]
    pages += [(path, {"name": text, "q": text}) for path in ("entity", "erase", "search", "doubts")]
    for path, query in [*pages, ("profile", {}), ("fading", {}), ("everything", {"messages": 1})]:
        assert page.visit(path, **query).ok
        assert "<b id=made>{{7*7}}&amp;" in page.locator("main").inner_text(), path
        assert page.locator("#made").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
