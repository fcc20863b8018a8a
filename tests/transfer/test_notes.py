"""Notes are about their headings, and follow their files as those are edited."""

import pytest

from graphmem.transfer.formats import headings, markdown
from graphmem.transfer.record_ids import RecordIds

PROJECTS = "## Heron\n- Database: Postgres\n## Otter\n- Database: SQLite\n## Marit\n- Allergic to peanuts\n"


def current(memory):
    return sorted(fact.object for fact in memory.facts())


@pytest.fixture
def notes(scripted, script, saved, clock):
    """Saves a file with a line for each thing that the user likes, and imports it a day later."""

    def edit(*things, name="MEMORY.md", above="", **arguments):
        lines = [
            script.say(f"I like {each}.", {"subject": "user", "predicate": "likes", "object": each})
            for each in things
        ]
        clock.advance(days=1)
        return scripted.import_file(
            saved(above + "".join(f"- {line}\n" for line in lines), name), **arguments
        )

    return edit


@pytest.mark.parametrize(
    ("heading", "topic"),
    [
        *((name, name) for name in ("Heron", "Marit Aas", "Jonas", "billing-api", "Mum", "Sprint 12", "C++")),
        *(
            (each, "Heron")
            for each in ("Project Heron", "Project: Heron", "Heron setup", "2. Heron (paused)")
        ),
        *(
            (each, "Marit")
            for each in ("About Marit", "Marit's allergies", "My sister Marit", "Meeting with Marit")
        ),
        *(
            (each, None)
            for each in ("Preferences", "Dietary Restrictions", "Build commands", "TODO", "CLAUDE.md")
        ),
        *(
            (each, None)
            for each in ("Health & Fitness", "How do we deploy?", "Key Decisions", "Python preferences")
        ),
        *((each, "user") for each in ("About me", "User Preferences", "My hobbies")),
    ],
)
def test_which_headings_name_a_thing(heading, topic):
    assert headings.topic(heading) == topic


def test_what_stands_above_a_note(saved, parsed):
    text = """\
# Projects
## **Heron**
### Stack
- **Database:** Postgres
### About me
-\u00a0Vegetarian
## People
- Marit
  - Allergic to peanuts
- Buy milk

**Jonas**
- Plays chess

| Name | City |
|---|---|
| Bo | Riga |

> I live in Lagos.

It rained all day.
---
"""
    assert [(each.topic, each.text) for each in parsed(saved(text))] == [
        ("Heron", "Database: Postgres"),
        (None, "Vegetarian"),
        (None, "Marit"),
        ("Marit", "Allergic to peanuts"),
        (None, "Buy milk"),
        (None, "Jonas"),
        ("Jonas", "Plays chess"),
        ("Bo", "City: Riga"),
        (None, "> I live in Lagos."),
        (None, "It rained all day."),
    ]
    assert parsed(saved("- Allergic to peanuts", "Marit.md"))[0].topic == "Marit"


def test_a_long_file_is_read_in_parts_with_the_same_result(saved, parsed, monkeypatch):
    path = saved((PROJECTS + "  - badly\n\n```\n# code\n\nmore\n```\nTwo\nlines\n\n") * 5)
    whole = parsed(path)
    monkeypatch.setattr(markdown, "_PART_CHARACTERS", 40)
    assert parsed(path) == whole


def test_a_note_is_about_its_heading(memory, saved):
    memory.import_file(saved(PROJECTS + "## Preferences\n- Lives in Graz\n"))
    assert {(fact.subject, fact.object) for fact in memory.facts()} == {
        ("Heron", "Postgres"),
        ("Otter", "SQLite"),
        ("Marit", "peanuts"),
        ("user", "Graz"),
    }


def test_search_finds_a_note_by_its_heading(scripted, saved):
    scripted.import_file(saved(PROJECTS + "## Allergies\n- Birch\n## Hobbies\n- Oak\n"))
    for query, text in (("Heron database", "Postgres"), ("Otter database", "SQLite"), ("hobbies", "Oak")):
        assert text in scripted.search(query, kind="episode")[0].text
    assert "Otter" in scripted.context("Which database does it use?")


def test_what_left_the_file_is_outdated_and_its_facts_end(scripted, notes, clock):
    notes("figs", "tea", "jazz")
    scripted.add_fact("user", "likes", "jazz")
    assert notes("figs", "rain", dry_run=True).withdrawn == 2
    assert current(scripted) == ["figs", "jazz", "tea"]

    report = notes("figs", "rain")
    assert (report.episodes, report.skipped, report.withdrawn, report.ended) == (1, 1, 2, 1)
    assert current(scripted) == ["figs", "jazz", "rain"]
    hit = scripted.search("I like tea", kind="episode")[0]
    assert (hit.text, hit.outdated, hit.episode.withdrawn_at) == ("I like tea.", True, clock.now)
    assert hit.episode.source.endswith("/MEMORY.md")
    assert notes("figs", "rain").withdrawn == 0

    notes("tea")
    assert current(scripted) == ["jazz", "tea"]
    assert notes().withdrawn == 1
    assert scripted.check().ok


def test_a_dated_note_that_returns_never_left(scripted, notes):
    for things in (["figs", "tea"], ["figs"], ["figs", "tea"]):
        notes(*things, above="# 2025-03-14\n")
    assert (current(scripted), len(scripted.episodes())) == (["figs", "tea"], 2)
    assert scripted.check().ok


def test_a_note_is_current_while_any_file_has_it(scripted, notes):
    notes("figs", "tea", name="a/CLAUDE.md")
    assert notes("figs", "rain", name="b/CLAUDE.md").episodes == 1
    notes("tea", name="a/CLAUDE.md")
    assert current(scripted) == ["figs", "rain", "tea"]
    notes("rain", name="b/CLAUDE.md")
    assert current(scripted) == ["rain", "tea"]


def test_files_that_are_moved_uploaded_or_deleted(scripted, notes, tmp_path):
    notes("figs", "tea", name="old.md")
    (tmp_path / "old.md").unlink()
    notes("figs", "tea", name="vault/new.md")
    notes("figs", name="vault/new.md")
    notes("jazz", name="upload-1", source="work.md")
    notes("rain", name="upload-2", source="work.md")
    assert current(scripted) == ["figs", "rain"]
    notes("snow", name="vault/other.md")
    (tmp_path / "vault" / "new.md").unlink()
    assert scripted.import_file(tmp_path / "vault").withdrawn == 1
    assert current(scripted) == ["rain", "snow"]


def test_a_file_with_a_bad_record_withdraws_nothing(scripted, notes):
    notes("figs")
    assert notes("figs", above="# 03/04/2025\n", skip_bad=True).withdrawn == 0


def test_erased_words_do_not_come_back(scripted, notes, stored_text):
    notes("figs")
    scripted.forget_entity("figs")
    notes("figs")
    assert "figs" not in stored_text(scripted.namespace)


def test_notes_that_release_1_imported(scripted, saved):
    ids = RecordIds()
    for text in ("Buy milk", "Allergic to peanuts"):
        scripted.add(text, session="notes", id=ids.of_content(text, "user", "user", "notes", False))
    ids.close()
    report = scripted.import_file(saved("- Buy milk\n## Marit\n- Allergic to peanuts\n"))
    assert (report.skipped, report.episodes, report.withdrawn) == (1, 1, 1)
    assert [(each.text, each.topic) for each in scripted.episodes() if each.source] == [
        ("Buy milk", None),
        ("Allergic to peanuts", "Marit"),
    ]
