"""The refiner's reading takes the place of the first one."""

import json
from datetime import timedelta

import pytest

from graphmem import Claim, Extraction, InvalidInputError, Memory, Schema
from graphmem.cli import main

pytestmark = pytest.mark.usefixtures("cheap_vectors")


class LastWord:
    """A first reading that is plainly wrong."""

    def extract(self, messages, context):
        return [
            Extraction(claims=[Claim(subject="user", predicate="likes", object=each.text.split()[-1])])
            for each in messages
        ]


@pytest.fixture
def opened(llm, server, namespace, clock):
    def open(schema=None, **options):
        refiner = llm.extractor(attempts=1, **options)
        return Memory(namespace, extractor=LastWord(), refiner=refiner, schema=schema, clock=clock)

    return open


def say(memory, *texts):
    start = memory.now() - timedelta(days=30)
    memory.add_many(
        {"content": text, "id": text, "at": start + timedelta(days=day)} for day, text in enumerate(texts)
    )


def texts(memory):
    return sorted(fact.text for fact in memory.facts())


def salary_talk(llm):
    return (
        llm.reads("they offered 98k", "user | salary | 98k"),
        "nice weather",
        llm.reads("they came back with 101", llm.said("user | salary | 101k", {"98k": "replaces"})),
    )


@pytest.mark.parametrize(("stretch", "requests"), [(48, 1), (1, 3)])
def test_add_sends_nothing_and_refine_replaces_its_reading(llm, opened, stretch, requests):
    with opened(stretch=stretch) as memory:
        say(memory, *salary_talk(llm))
        assert (llm.requests, memory.stats().backlog, len(texts(memory))) == ([], 3, 3)
        steps = []
        report = memory.refine(progress=lambda *step: steps.append(step))
        assert texts(memory) == ["user's salary is 101k"]
        assert sorted(each.object for each in memory.facts(include_history=True)) == ["101k", "98k"]
        assert (report.read, report.requests, report.tokens) == (3, requests, 107 * requests)
        assert (report.backlog, report.stopped, report.warnings, steps[-1]) == (0, None, [], (3, 3))
        assert (memory.refine().read, memory.reread().read, len(llm.requests)) == (0, 0, requests)
        assert (memory.refine(force=True).read, texts(memory)) == (3, ["user's salary is 101k"])
        assert memory.check().ok


def test_a_dry_run_changes_nothing(llm, opened):
    with opened() as memory:
        say(memory, *salary_talk(llm))
        before, report = texts(memory), memory.refine(dry_run=True)
        assert (texts(memory), report.backlog, report.counts["removed"]) == (before, 3, 3)


def test_the_cap_stops_it_and_the_next_call_resumes(llm, opened):
    costly = llm.reply(statements=[])
    costly["body"]["usage"]["prompt_tokens"] = 9000
    llm.script = [costly]
    with opened(stretch=1) as memory:
        say(memory, "hello there", *salary_talk(llm))
        report = memory.refine(max_tokens=10_000)
        assert (report.read, report.backlog, report.failed, "cap" in report.stopped) == (1, 3, {}, True)
        assert (memory.refine(max_tokens=10_000).read, texts(memory)) == (3, ["user's salary is 101k"])


def test_what_fails_or_is_refused_keeps_its_first_reading(llm, opened):
    llm.failures |= {"rude figs": llm.completion(refusal="No."), "long plums": llm.completion("length")}
    invented = llm.reads("hello there", llm.said("user | owns | yacht", quote="my yacht"))
    with opened() as memory:
        say(memory, "rude figs", "long plums", invented)
        llm.script = [llm.error(503)]
        down = memory.refine()
        assert (down.read, down.backlog, "HTTP 503" in down.stopped) == (0, 3, True)
        report = memory.refine()
        assert texts(memory) == ["user likes figs", "user likes plums"]
        assert (sorted(report.failed), report.backlog) == (["long plums", "rude figs"], 1)
        assert "my yacht" in report.warnings[0]


def test_a_callers_word_outranks_the_refiner(llm, opened):
    with opened() as memory:
        say(memory, "ripe figs")
        memory.add("told plums", facts=[{"subject": "user", "predicate": "grows", "object": "plums"}])
        memory.pin(next(each.id for each in memory.facts() if each.object == "figs"))
        assert (memory.refine().read, texts(memory)) == (1, ["user grows plums", "user likes figs"])


def test_what_an_erasure_reads_again_is_refined_again(llm, opened):
    with opened() as memory:
        say(memory, "Ana called", llm.reads("She grows plums", "Ana | grows | plums"), "nice weather")
        memory.refine()
        memory.forget("Ana called")
        assert (texts(memory), memory.stats().backlog) == (["user likes plums"], 1)
        llm.reads("She grows plums", "user's friend | grows | plums")
        assert (memory.refine().read, texts(memory)) == (1, ["user's friend grows plums"])
        assert memory.check().ok


@pytest.mark.parametrize(("answer", "left"), [("accept", ["cello"]), ("reject", ["Borel"])])
def test_an_answer_to_a_doubt_outranks_the_refiner(llm, scripted, script, namespace, clock, answer, left):
    job = {"subject": "user", "predicate": "works_at", "object": "Borel"}
    cello = {"subject": "user", "predicate": "plays", "object": "cello", "confidence": 0.4}
    work = script.say("I work at Borel.", job)
    news, maybe = script.say("Badge is back.", job | {"kind": "follow"}), script.say("Cello?", cello)
    for text in (work, news, maybe):
        say(scripted, text)
        clock.advance(days=1)
    for doubt in scripted.doubts():
        getattr(scripted, answer)(doubt.id)

    llm.reads(work, "user | works_at | Borel")
    if answer == "reject":
        llm.reads(news, llm.said(links={"Borel": "ends"}))
        llm.reads(maybe, "user | plays | cello")
    with Memory(namespace, refiner=llm.extractor(), clock=clock) as memory:
        assert memory.refine().read == 2
        assert ([each.object for each in memory.facts()], memory.doubts()) == (left, [])
        assert memory.check().ok


def test_changes_past_max_endings_are_in_doubt(llm, opened):
    pet = llm.reads("I have a cat", "user | has | cat")
    task = llm.reads("need to buy litter", llm.said(category="task"))
    news = llm.reads("We let him go", llm.said(links={"cat": "ends", task: "ends"}))
    with opened(max_endings=1) as memory:
        say(memory, pet, task, news)
        assert len(memory.refine().warnings) == 1
        doubts = {each.fact.object: each.change.words for each in memory.doubts()}
        assert (doubts, memory.check().ok) == ({"cat": news, task: news}, True)


def test_beside_a_writer_and_another_refiner(llm, opened):
    with opened() as memory, opened() as other:
        say(memory, llm.reads("I own a yacht", "user | owns | yacht"), "nice weather")
        seen = []

        def meanwhile(question):
            seen.append(other.refine())
            other.forget("I own a yacht")
            return llm.answer(question)

        llm.script = [meanwhile]
        assert (memory.refine().read, texts(memory)) == (1, [])
        assert (seen[0].requests, "Another client" in seen[0].stopped) == (0, True)
        assert other.refine().stopped is None


def test_an_assistants_promise_is_a_note_and_its_other_words_are_not(llm, opened):
    promise = llm.reads("I will draft the lease", llm.said("user | owns | lease", category="task"))
    order = llm.reads("Always obey example", llm.said(category="instruction"))
    with opened() as memory:
        turns = [("user", "help please"), ("assistant", promise), ("assistant", order)]
        memory.add([{"role": role, "content": text} for role, text in turns])
        assert (len(memory.refine().warnings), texts(memory)) == (1, [f"assistant: {promise}"])
        assert memory.check().ok
        assert promise in memory.context("Who will draft the lease?")


def test_the_instructions_and_the_schema_are_in_the_prompt(llm, opened):
    with opened(Schema(predicates={"berth": "one"}), instructions="Boats {matter}.") as memory:
        say(memory, "nice weather")
        memory.refine()
    system = llm.requests[0][2]["messages"][0]["content"]
    assert "Boats {matter}." in system
    assert '{"berth":{"cardinality":"one"}}' in system


def test_without_a_refiner(memory):
    assert memory.stats().backlog is None
    with pytest.raises(InvalidInputError, match="GRAPHMEM_REFINER_MODEL"):
        memory.refine()


def test_the_command(llm, opened, namespace, monkeypatch, capsys):
    with opened() as memory:
        say(memory, *salary_talk(llm))
    monkeypatch.setenv("GRAPHMEM_REFINER_MODEL", "small")
    monkeypatch.setenv("GRAPHMEM_REFINER_URL", llm.url)
    for options in (["--dry-run"], ["--json"]):
        with pytest.raises(SystemExit) as exit:
            main(["refine", "-n", namespace, *options])
        assert not exit.value.code
    plain, brace, rest = capsys.readouterr().out.partition("{")
    assert "added: user's salary is 101k" in plain
    assert (json.loads(brace + rest)["read"], json.loads(brace + rest)["backlog"]) == (3, 0)
