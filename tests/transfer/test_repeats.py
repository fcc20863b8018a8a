"""The same undated words in another file are said again, and a file that is imported again adds nothing."""

import json
import zipfile

import pytest

pytestmark = pytest.mark.usefixtures("cheap_vectors")

WRITTEN = {
    "jsonl": lambda cities: "".join(json.dumps({"content": f"I live in {each}."}) + "\n" for each in cities),
    "csv": lambda cities: (
        "subject,predicate,object\n" + "".join(f"user,lives_in,{each}\n" for each in cities)
    ),
    "md": lambda cities: "".join(f"- I live in {each}.\n" for each in cities),
}


@pytest.fixture
def home(scripted, script, saved, clock):
    """Imports a file that names some homes, a day later, and gives the home that is then current."""

    def after(name, *cities):
        for city in cities:
            script.say(f"I live in {city}.", {"subject": "user", "predicate": "lives_in", "object": city})
        clock.advance(days=1)
        scripted.import_file(saved(WRITTEN[name.rpartition(".")[2]](cities), name))
        (fact,) = scripted.facts()
        return fact.object

    return after


@pytest.mark.parametrize("ending", WRITTEN)
def test_a_value_returns_in_a_third_file(scripted, home, ending):
    for name, city in (("a", "Porto"), ("b", "Graz"), ("c", "Porto"), ("d", "Riga")):
        assert home(f"{name}.{ending}", city) == city
    before = scripted.stats()
    assert [home(f"{name}.{ending}", "Porto") for name in "ac"] == ["Riga", "Riga"]
    assert scripted.stats() == before
    assert scripted.check().ok


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_a_copy_that_has_grown_adds_only_what_is_new(scripted, home, ending):
    home(f"a.{ending}", "Porto", "Graz", "Riga")
    assert home(f"copy.{ending}", "Porto", "Graz", "Riga", "Oslo") == "Oslo"
    assert scripted.stats().claims == 4


def test_a_copy_of_notes_ends_as_the_notes_did(home):
    assert [home(name, "Porto", "Graz") for name in ("a.md", "copy.md", "copy.md")] == ["Graz"] * 3


@pytest.mark.parametrize("ending", ["jsonl", "md"])
def test_a_file_that_has_moved_says_nothing_again(home, tmp_path, ending):
    home(f"a.{ending}", "Porto")
    home(f"b.{ending}", "Graz")
    (tmp_path / f"a.{ending}").unlink()
    assert home(f"moved/a.{ending}", "Porto") == "Graz"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_each_entry_of_a_zip_is_imported_or_reported(scripted, tmp_path):
    read = ["a.md", "a.md", "../x.md", "node_modules_notes.md"]
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for number, name in enumerate(
            [*read, ".secret.md", "app/node_modules/p/a.md", "app/node_modules/b.md"]
        ):
            archive.writestr(name, f"Note {number}")
    reports = [scripted.import_file(tmp_path / "all.zip", source="all.zip") for _ in range(2)]
    assert [(each.episodes, each.withdrawn) for each in reports] == [(len(read), 0), (0, 0)]
    assert reports[0].ignored_files == ["all.zip/.secret.md", "all.zip/app/node_modules"]


def test_a_folder_reports_what_is_hidden(scripted, saved, tmp_path):
    for name in ("node_modules_notes.md", ".git/a.md", ".git/b.md"):
        saved("A note", f"vault/{name}")
    report = scripted.import_file(tmp_path / "vault", source="vault")
    assert (report.episodes, report.ignored_files) == (1, ["vault/.git"])
