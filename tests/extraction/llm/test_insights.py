"""Insights, with a refiner and without. The embedder is the real one."""

import pytest

from graphmem import LLMError, Memory
from graphmem.maintenance.threads import thread

BREAD = [
    "I baked sourdough bread on Sunday.",
    "My sourdough starter is called Herbert and needs feeding.",
    "The sourdough bread came out too dense this time.",
]


@pytest.fixture
def baker(llm, server, namespace):
    with Memory(namespace, refiner=llm.extractor(attempts=1)) as memory:
        for number, text in enumerate(BREAD):
            memory.add(text, id=f"b{number}", facts=[])
        yield memory


def citing(llm, text, *sources):
    def answer(question):
        ids = [each["id"] for each in question["memories"] if each["text"].endswith(sources)]
        return llm.reply(insight=text, sources=ids)

    llm.answer = answer


def test_the_refiner_writes_an_insight_that_cites_its_sources(llm, baker, namespace, stored_text):
    citing(llm, "Their loaves are a weekly struggle.", BREAD[0], BREAD[2])
    assert baker.consolidate().insights == ["Their loaves are a weekly struggle."]
    (hit,) = baker.search("loaves", kind="episode", where={"speaker": "insight"})
    assert hit.episode.metadata["sources"] == ["b0", "b2"]
    assert (baker.consolidate().insights, len(llm.requests), baker.check().ok) == ([], 1, True)
    baker.forget("b1")
    assert "struggle" not in stored_text(namespace), "It may hold words of any memory that the model saw."


def test_an_insight_with_no_sources_gives_way_to_quotes(llm, baker):
    citing(llm, "They own a bakery.", "nothing")
    (text,) = baker.consolidate().insights
    assert all(each in text for each in BREAD)


def test_an_outage_stores_no_insight(llm, baker):
    llm.answer = lambda question: llm.error(503)
    with pytest.raises(LLMError, match="HTTP 503"):
        baker.consolidate()
    assert baker.search("bread", kind="episode", where={"speaker": "insight"}) == []


def test_a_thread_is_what_the_graph_links_or_one_word_does(baker):
    texts = ["they offered 98k", "came back with 101", "signed today", "rent went up", "gas is dear"]
    said = [baker.add(text, facts=[]).episodes[0] for text in texts]
    tied = {
        said[0].id: {"offer"},
        said[1].id: {"offer", "raise"},
        said[2].id: {"raise"},
        said[3].id: {"rent"},
    }
    assert (thread(said, tied, 3), thread(said, {}, 3)) == (said[:3], [])
    bread = [baker.get(f"b{number}") for number in range(3)]
    assert thread([*said, *bread], {}, 3) == bread
