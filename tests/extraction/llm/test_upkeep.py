"""The tick and refining on a schedule."""

import queue
from datetime import timedelta

import pytest

from graphmem import Extraction, InvalidInputError, Memory, Upkeep
from graphmem.cli import main
from graphmem.integrations.upkeep import RefiningRounds

pytestmark = pytest.mark.usefixtures("cheap_vectors")


class Nothing:
    def extract(self, messages, context):
        return [Extraction() for _ in messages]


@pytest.fixture
def memory(llm, server, namespace, clock):
    with Memory(namespace, extractor=Nothing(), refiner=llm.extractor(attempts=1), clock=clock) as opened:
        yield opened


def test_one_call_starts_forgetting_and_refining(llm, memory, clock):
    memory.add("Nice weather.", importance=0, facts=[])
    clock.advance(days=400)
    memory.add(llm.reads("I live in Graz.", "user | lives_in | Graz"))
    told = queue.Queue()
    with Upkeep(memory, listener=lambda *news: told.put(news)):
        reports = {job: report for job, _, report in (told.get(timeout=120) for _ in range(2))}
    assert (reports["tick"].archived.episodes, reports["refine"].read) == (1, 1)
    assert [fact.object for fact in memory.facts()] == ["Graz"]


def test_a_namespace_that_fails_is_tried_ever_less_often(llm, memory):
    memory.add("Hello.")
    llm.failures["Hello."] = llm.error(500)
    rounds, sent = RefiningRounds(lambda *news: None), []
    for _ in range(6):
        rounds.run(memory, [memory.namespace])
        sent.append(len(llm.requests))
    assert sent == [1, 1, 2, 2, 2, 3]


def test_maintain_refines_too(llm, memory, monkeypatch, capsys):
    memory.add(llm.reads("I live in Graz.", "user | lives_in | Graz"))
    monkeypatch.setenv("GRAPHMEM_REFINER_MODEL", "small")
    monkeypatch.setenv("GRAPHMEM_REFINER_URL", llm.url)
    with pytest.raises(SystemExit) as exit:
        main(["maintain", "-n", memory.namespace])
    assert (exit.value.code or 0, memory.stats().backlog) == (0, 0)
    assert "Refined 1 episode" in capsys.readouterr().out


def test_a_pause_is_a_timedelta_above_zero(memory):
    for bad in (3600, timedelta(0)):
        with pytest.raises(InvalidInputError, match="tick_every"):
            Upkeep(memory, tick_every=bad)
