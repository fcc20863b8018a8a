"""No part of a long text is beyond the embedder's reach."""

import json

import pytest
from tokenizers import Tokenizer

from graphmem import Memory, SentenceTransformerEmbedder
from graphmem.assets.hub import base_model_file
from graphmem.store.passages import passages

DENSE = {
    "JSON": json.dumps([{"a": [n % 7, n % 3]} for n in range(400)], separators=(",", ":")),
    "Russian": "Въезд съёмщику объявлен, ключи держит швейцар. " * 90,
    "Korean": "한국 사람들은 아침마다 신문을 들고 지하철을 탄다. " * 120,
    "no spaces": "{[(" * 380,
}


@pytest.mark.parametrize("speaker", ["user", "Ana"])
@pytest.mark.parametrize("text", DENSE.values(), ids=DENSE)
def test_every_passage_fits_the_model_and_none_of_the_text_is_lost(text, speaker):
    tokenizer = Tokenizer.from_file(str(base_model_file("tokenizer.json")))
    tokenizer.no_truncation()

    def longest(parts):
        return max(len(tokenizer.encode(f"passage: {part}").ids) for part in parts)

    parts = passages(speaker, text, SentenceTransformerEmbedder().reads_whole)
    assert 200 < longest(parts) <= 512 < longest(passages(speaker, text))
    assert "".join(part.removeprefix("Ana: ") for part in parts) == text


def test_english_is_split_by_size_alone():
    text = "The ferry leaves at nine and is back before dark. " * 100
    assert passages("user", text, SentenceTransformerEmbedder().reads_whole) == passages("user", text)


def test_the_end_of_a_dense_message_has_a_vector_of_its_own(scripted, cypher):
    scripted.add("{[(" * 250 + " The spare key is under the flowerpot.")
    query = "MATCH (:Episode {namespace: $name})<-[:PART_OF]-(p) RETURN count(p.embedding) AS more"
    assert cypher(query, name=scripted.namespace) == [{"more": 1}]


def test_a_subclass_with_a_model_of_its_own_is_not_asked_for_the_hub_s(server, namespace, script):
    class Own(SentenceTransformerEmbedder):
        def __init__(self):
            self.real = SentenceTransformerEmbedder()
            self.name = self.real.name

        def embed_documents(self, texts):
            return self.real.embed_documents(texts)

    with Memory(namespace, embedder=Own(), extractor=script) as memory:
        assert memory.add("A sentence of some length. " * 10).episodes
