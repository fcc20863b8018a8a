"""What a memory does when its model refuses or fails, and how the command line is given a model."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from graphmem import ExtractionError, InvalidInputError, LLMError, LLMExtractor, Memory
from graphmem.cli import main

GRAZ = "I live in Graz."


def values(memory):
    return sorted(fact.object for fact in memory.facts())


def test_messages_that_the_model_will_not_read_do_not_stop_an_import(
    llm, llm_memory, cheap_vectors, tmp_path
):
    texts = [f"Note {number}." for number in range(300)]
    texts[-1] = llm.reads(GRAZ, "user | lives_in | Graz")
    llm.failures["Note 5."] = llm.completion(refusal="I cannot help.")
    llm.failures["Note 9."] = llm.completion("length", content="{")
    llm.failures["Note 50."] = llm.error(400, "Not that.")
    file = tmp_path / "chat.json"
    file.write_text(json.dumps([{"role": "user", "content": text} for text in texts]))

    report = llm_memory.import_file(file)
    assert (report.episodes, values(llm_memory)) == (300, ["Graz"])
    assert len(llm.requests) < 50
    refused, cut_off, rejected = report.warnings
    assert "Not that." in rejected
    assert "I cannot help." in refused
    assert "cut off" in cut_off

    llm.requests.clear()
    llm_memory.import_file(file)
    assert {each["text"] for asked in llm.questions for each in asked["messages"]} == {"Note 50.", "Note 9."}


def test_a_refusal_is_reported_and_not_asked_again(llm, llm_memory):
    llm.failures["Bad."] = llm.completion(refusal="I cannot help.")
    (warning,) = llm_memory.add_many([{"content": "Bad.", "id": "bad"}]).warnings
    assert warning == "Episode 'bad': The model refused the message: 'I cannot help.'"
    llm_memory.add("Bad.", id="bad")
    assert (llm_memory.check(repair=True).ok, llm_memory.reread().read, len(llm.requests)) == (True, 0, 1)


def test_a_refusal_does_not_take_the_place_of_a_reading(llm, llm_memory):
    llm_memory.add(llm.reads(GRAZ, "user | lives_in | Graz"), id="home")
    llm.script = [llm.completion(refusal="No.")] * 2
    with pytest.raises(ExtractionError, match=r"keeps its old text.*refused"):
        llm_memory.update("home", "I live in Graz, still.")
    assert (list(llm_memory.reread(force=True).failed), values(llm_memory)) == (["home"], ["Graz"])


def test_a_failure_costs_no_other_answer_and_is_repaired_by_the_same_extractor(llm, llm_memory, namespace):
    llm.failures[GRAZ] = llm.error(400)
    with pytest.raises(ExtractionError, match="HTTP 400") as raised:
        llm_memory.add_many(
            [{"content": GRAZ}, {"content": llm.reads("I like figs.", "user | likes | figs")}]
        )
    assert isinstance(raised.value.__cause__, LLMError)
    assert (values(llm_memory), len(llm.requests)) == (["figs"], 3)

    with Memory(namespace) as by_default:
        assert "LLMExtractor/4 small failed on" in by_default.check(repair=True).problems[-1]
        assert values(by_default) == ["figs"]
    llm.failures.clear()
    llm.reads(GRAZ, "user | lives_in | Graz")
    with Memory(namespace, extractor=LLMExtractor("larger", base_url=llm.url)) as by_llm:
        assert (by_llm.check(repair=True).ok, values(by_llm)) == (True, ["Graz", "figs"])


def test_the_command_line_reads_with_the_key_that_it_is_pointed_to(
    llm, llm_variables, llm_memory, namespace, monkeypatch
):
    monkeypatch.setenv("MY_KEY", "sk-mine")
    monkeypatch.setenv("GRAPHMEM_LLM_KEY_VARIABLE", "MY_KEY")
    monkeypatch.setenv("GRAPHMEM_LLM_OPTIONS", '{"temperature": 0}')
    with pytest.raises(SystemExit) as exit:
        main(["add", llm.reads("Ich wohne in Köln.", "user | lives_in | Köln"), "-n", namespace])
    ((_, authorization, body),) = llm.requests
    assert not exit.value.code
    assert (values(llm_memory), authorization, body["temperature"]) == (["Köln"], "Bearer sk-mine", 0)


def test_no_key_is_sent_unless_it_is_named(llm, llm_variables, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-server")
    with pytest.raises(SystemExit):
        main(["extract", llm.reads("Ich mag Feigen.", "user | likes | Feigen")])
    assert "Feigen" in capsys.readouterr().out
    assert llm.requests[0][1] is None


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("URL", "", "set GRAPHMEM_LLM_URL too"),
        ("URL", "nowhere", "variables: base_url must be"),
        ("KEY_VARIABLE", "sk-secret", "name of a variable"),
        ("OPTIONS", "frugal", "a JSON object"),
        ("OPTIONS", '{"frugl": true}', "frugl"),
        ("OPTIONS", '{"api_key": "sk-secret"}', "cannot set"),
    ],
)
def test_a_wrong_variable_is_named(llm_variables, monkeypatch, name, value, message):
    monkeypatch.setenv(f"GRAPHMEM_LLM_{name}", value)
    with pytest.raises(InvalidInputError, match=message) as raised:
        LLMExtractor.from_environment()
    assert "sk-secret" not in str(raised.value)


def test_the_german_and_japanese_example(llm, llm_variables, database, monkeypatch, capsys):
    """The replies are scripted. The embedder is the real one."""
    llm.reads(
        "Ich wohne seit 2019 in Köln und spiele Cello.",
        llm.said("Jonas | lives_in | Köln", start="2019"),
        "Jonas | plays | Cello",
    )
    llm.reads("Wir sind nach Leipzig gezogen.", llm.said("Jonas | lives_in | Leipzig", {"Köln": "replaces"}))
    llm.reads(
        "Mit dem Instrument habe ich aufgehört, jetzt lerne ich Spanisch.",
        llm.said("Jonas | learns | Spanisch", {"Cello": "ends"}),
    )
    llm.reads(
        "大阪に住んでいます。そばアレルギーがあります。",
        llm.said("花子 | lives_in | 大阪", quote="大阪に住んでいます"),
        llm.said("花子 | allergic_to | そば", quote="そばアレルギーがあります"),
    )
    llm.reads("先月、札幌に引っ越しました。", llm.said("花子 | lives_in | 札幌", start="2025-04"))
    monkeypatch.setenv("NEO4J_URI", database.login["uri"])
    monkeypatch.setenv("NEO4J_PASSWORD", database.login["auth"][1])
    monkeypatch.setattr(sys, "argv", ["multilingual_chat.py"])
    root = Path(__file__).parents[3]
    runpy.run_path(str(root / "examples" / "multilingual_chat.py"), run_name="__main__")
    assert f"```text\n{capsys.readouterr().out}```" in (root / "docs" / "llm.md").read_text("utf-8")
