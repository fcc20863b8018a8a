"""What was erased does not return when its history is sent, or its file imported, again."""

import json

import pytest

from graphmem import ConflictError

pytestmark = pytest.mark.usefixtures("cheap_vectors")

HISTORY = [{"role": "user", "content": text} for text in ("Hello.", "I have zorbitis.", "Bye.")]


def texts(memory):
    return [each.text for each in memory.episodes()]


def test_a_history_that_is_sent_again(scripted, stored_text):
    scripted.add(HISTORY, id="zorbitis-chat")
    scripted.forget("zorbitis-chat:1")
    result = scripted.add([*HISTORY, {"role": "user", "content": "New."}], id="zorbitis-chat")
    assert [each.text for each in result.episodes] == texts(scripted) == ["Hello.", "Bye.", "New."]
    (warning,) = result.warnings
    assert "erased before" in warning

    scripted.forget_all(where={"speaker": "user"})
    assert scripted.add(HISTORY, id="zorbitis-chat").episodes == []
    assert "zorbitis" not in stored_text(scripted.namespace)
    scripted.forget_all()
    assert stored_text(scripted.namespace) == "[]"
    assert len(scripted.add(HISTORY, id="zorbitis-chat").episodes) == 3


def test_erasing_everything_starts_afresh_beside_a_hold(scripted):
    scripted.add(HISTORY, id="chat")
    scripted.forget("chat:1")
    scripted.hold("chat:0", "audit")
    scripted.forget_all()
    assert len(scripted.add(HISTORY, id="chat").episodes) == 3


def test_a_stated_fact(scripted):
    scripted.forget(scripted.add_fact("Bo", "has", "zorbitis", id="s1").added[0].id)
    result = scripted.add_fact("Bo", "has", "zorbitis", id="s1")
    assert (scripted.facts(), len(result.warnings)) == ([], 1)
    assert scripted.add_fact("Bo", "has", "zorbitis").added


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chat.jsonl", "".join(json.dumps(each) + "\n" for each in HISTORY)),
        ("notes.md", "- Hello.\n- I have zorbitis.\n"),
        ("facts.csv", "subject,predicate,object\nBo,likes,figs\nBo,has,zorbitis\n"),
    ],
    ids=["messages", "notes", "facts"],
)
def test_a_file_or_its_copy_that_is_imported_again(scripted, stored_text, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    scripted.import_file(tmp_path / name)
    scripted.forget(
        next(each.id for each in (*scripted.episodes(), *scripted.facts()) if "zorb" in each.text)
    )
    for source in (None, f"copy of {name}"):
        assert (
            "1 of the records were erased" in scripted.import_file(tmp_path / name, source=source).warnings[0]
        )
    assert "zorbitis" not in stored_text(scripted.namespace)


def test_an_export_carries_the_erased_ids_and_an_older_one_is_refused(scripted, tmp_path):
    scripted.add(HISTORY, id="chat")
    scripted.export_file(tmp_path / "before.jsonl")
    scripted.forget("chat:1")
    scripted.export_file(tmp_path / "after.jsonl")
    copy = scripted.for_namespace(f"{scripted.namespace}-copy")
    copy.import_file(tmp_path / "after.jsonl")
    copy.add(HISTORY, id="chat")
    assert texts(copy) == ["Hello.", "Bye."]
    copy.forget_all(where={"speaker": "user"})
    with pytest.raises(ConflictError, match="were erased"):
        copy.import_file(tmp_path / "before.jsonl")
