"""Writes that are repeated, or that fail."""

import pytest

from graphmem import (
    ConflictError,
    EmbeddingError,
    ExtractionError,
    InvalidInputError,
    Memory,
    SentenceTransformerEmbedder,
)


class FailingEmbedder(SentenceTransformerEmbedder):
    def embed_documents(self, texts):
        if any("poison" in text for text in texts):
            raise RuntimeError("out of memory")
        return super().embed_documents(texts)


def test_a_chat_history_can_be_sent_again(memory, clock):
    chat = [{"role": "user", "content": "I live in Oslo."}, {"role": "assistant", "content": "Noted."}]
    first = memory.add(chat, id="chat")
    clock.advance(days=3)
    before = memory.facts()

    again = memory.add([*chat, {"role": "user", "content": "Thanks!"}], id="chat")
    assert [episode.id for episode in again.episodes[:2]] == [episode.id for episode in first.episodes]
    assert (len(memory.episodes()), again.confirmed, memory.facts()) == (3, [], before)


def test_the_same_id_with_other_content_is_an_error(memory):
    memory.add("I live in Oslo.", id="m1", at="2025-01-01")
    memory.add_fact("Bo", "likes", "figs", id="f1")
    assert memory.add_fact("Bo", "likes", "figs", id="f1").confirmed == []

    with pytest.raises(ConflictError, match="another text"):
        memory.add("I live in Lima.", id="m1")
    with pytest.raises(ConflictError, match="another at"):
        memory.add("I live in Oslo.", id="m1", at="2025-01-02")
    with pytest.raises(ConflictError, match="item 1"):
        memory.add_many([{"content": "One.", "id": "m2"}, {"content": "Two.", "id": "m2"}])
    with pytest.raises(ConflictError, match="f1"):
        memory.add_fact("Bo", "likes", "plums", id="f1")
    assert [episode.id for episode in memory.episodes()] == ["m1"]


def test_case_14_a_failed_load_names_its_item_and_can_be_run_again(server, namespace):
    notes = [{"content": f"Note {number}.", "id": f"n{number}"} for number in range(300)]
    with Memory(namespace, embedder=FailingEmbedder()) as memory:
        with pytest.raises(InvalidInputError, match=r"item 49 \(id 'n49'\)"):
            memory.add_many([*notes[:49], notes[49] | {"at": "soon"}, *notes[50:]])
        with pytest.raises(EmbeddingError, match=r"item 270 \(id 'n270'\).*Items 0 to 255 are stored"):
            memory.add_many([*notes[:270], notes[270] | {"content": "poison"}, *notes[271:]])
        memory.add_many(iter(notes))

        assert [episode.id for episode in memory.episodes()] == [note["id"] for note in notes]


def test_case_19_an_embedder_failure_writes_nothing(server, namespace):
    chat = [
        {"role": "user", "content": text} for text in ("I like figs.", "Mind the poison.", "I live in Oslo.")
    ]
    with Memory(namespace, embedder=FailingEmbedder()) as memory:
        with pytest.raises(EmbeddingError, match=r"message 1.*out of memory"):
            memory.add(chat)

        assert namespace not in memory.namespaces()


@pytest.mark.parametrize("retry", ["add", "repair"])
def test_an_extractor_failure_keeps_the_text_for_another_try(scripted, script, retry):
    claim = {"subject": "Ana", "predicate": "likes", "object": "figs"}
    script.say("bad", {"subject": "Ana"})
    with pytest.raises(ExtractionError, match="item 1"):
        scripted.add_many([{"content": script.say("good", claim | {"object": "plums"})}, {"content": "bad"}])
    assert ([fact.object for fact in scripted.facts()], scripted.check().ok) == (["plums"], False)

    script.say("bad", claim)
    scripted.add("bad") if retry == "add" else scripted.check(repair=True)
    assert [episode.text for episode in scripted.episodes()] == ["good", "bad"]
    assert ([fact.object for fact in scripted.facts()], scripted.check().ok) == (["plums", "figs"], True)


def test_a_misspelt_key_is_named(memory):
    with pytest.raises(InvalidInputError, match=r"item 0.*sesion.*session"):
        memory.add_many([{"content": "Hello.", "sesion": "a"}])


def test_a_bad_fact_does_not_cost_the_batch_before_it(memory, monkeypatch):
    """That batch is still waiting for its vectors when the bad one is read."""
    monkeypatch.setattr("graphmem.memory._FACTS_PER_BATCH", 32)
    items = [{"subject": "Bay", "predicate": "holds", "object": number} for number in range(70)]
    with pytest.raises(InvalidInputError, match=r"item 70.*Items 0 to 63 are stored"):
        memory.add_facts(iter([*items, {"subject": "Bay"}]))
    assert [fact.object for fact in memory.facts()] == [str(number) for number in range(64)]
