import pytest

from graphmem import Counts, EmbeddingError, Memory, SentenceTransformerEmbedder
from graphmem.client import open_runtime
from graphmem.maintenance.reembed import reembed


class Other(SentenceTransformerEmbedder):
    """The real model's vectors, reversed and cut to a size: another model, as far as a database can tell."""

    def __init__(self, size, fail_on=None):
        self.real, self.name, self.size, self.fail_on = (
            SentenceTransformerEmbedder(),
            f"other-{size}",
            size,
            fail_on,
        )

    def embed_documents(self, texts):
        if self.fail_on in texts:
            raise RuntimeError("interrupted")
        return self.real.embed_documents(texts)[:, ::-1][:, : self.size]

    def embed_query(self, text):
        return self.real.embed_query(text)[::-1][: self.size]


def move(database, embedder):
    runtime = open_runtime(**database.login, embedder=embedder)
    try:
        return reembed(runtime)
    finally:
        runtime.connection.close()


@pytest.mark.parametrize("size", [384, 256])
def test_case_18_another_model_is_refused_until_the_database_is_moved(database, size):
    with Memory("a", **database.login) as memory:
        memory.set_goals(["learn to sail"])
        memory.add("I live in Graz.")
        memory.add("Carry an umbrella.")
    with Memory("a", embedder=Other(size), **database.login) as memory:
        for call in (memory.search, memory.add):
            with pytest.raises(EmbeddingError, match=f"graphmem reembed --model other-{size}"):
                call("Is it raining?")
        facts = len(memory.facts())

        with pytest.raises(EmbeddingError, match="interrupted"):
            move(database, Other(size, fail_on="Carry an umbrella."))
        with pytest.raises(EmbeddingError, match="resume it"):
            memory.search("Is it raining?")
        assert memory.check().ok
        assert move(database, Other(size)) == Counts(facts=0, episodes=2)

        assert memory.search("Is it raining?", kind="episode")[0].text == "Carry an umbrella."
        assert len(memory.search("Is it raining?", kind="fact")) == facts
        assert memory.add("I sail on Sundays.").episodes
        assert memory.check().ok
