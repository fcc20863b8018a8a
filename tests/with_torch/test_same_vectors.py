"""graphmem's vectors are those of sentence-transformers, whichever runtime makes them."""

import multiprocessing

import numpy as np
import pytest
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling

from graphmem import SentenceTransformerEmbedder
from graphmem.assets.folders import cache_folder
from graphmem.embedding.models import DEFAULT_MODEL
from graphmem.embedding.onnx_encoder import OnnxEncoder
from graphmem.embedding.torch_encoder import TorchEncoder

MINI = "sentence-transformers/all-MiniLM-L6-v2"
QUERY = "Where do I live?"
TEXTS = [
    "I live in Porto.",
    "My sister works at a bakery.",
    "I live in Graz.",
    "",
    "Ünïcödé, 東京, 🙂 and a NUL \0.",
    "A text far past the model's 512 tokens. " * 100,
]


def plain(name):
    """The model, loaded as its card shows."""
    return SentenceTransformer(name, device="cpu", cache_folder=str(cache_folder() / "models"))


def assert_same(embedder, documents, query):
    np.testing.assert_allclose(embedder.embed_documents(TEXTS), documents, atol=1e-4, strict=True)
    np.testing.assert_allclose(embedder.embed_query(QUERY), query, atol=1e-4, strict=True)


# With its number, the device is torch's to run on.
@pytest.mark.parametrize(("device", "runtime"), [(None, OnnxEncoder), ("cpu:0", TorchEncoder)])
def test_the_default_model_has_e5_s_prefixes(device, runtime):
    model = plain(DEFAULT_MODEL)
    documents = model.encode([f"passage: {text}" for text in TEXTS], normalize_embeddings=True)
    query = model.encode(f"query: {QUERY}", normalize_embeddings=True)
    embedder = SentenceTransformerEmbedder(device=device, full_precision=True)
    assert_same(embedder, documents, query)
    assert isinstance(embedder._encoder(), runtime)


def test_in_8_bits_the_default_model_s_vectors_still_match():
    documents = plain(DEFAULT_MODEL).encode([f"passage: {text}" for text in TEXTS], normalize_embeddings=True)
    assert (SentenceTransformerEmbedder().embed_documents(TEXTS) * documents).sum(axis=1).min() > 0.99


@pytest.mark.parametrize("name", [MINI, "all-MiniLM-L6-v2"])
def test_minilm_from_the_hub_runs_on_onnx(name):
    model = plain(MINI)
    assert_same(SentenceTransformerEmbedder(name), model.encode(TEXTS), model.encode(QUERY))
    assert isinstance(SentenceTransformerEmbedder(name)._encoder(), OnnxEncoder)


@pytest.mark.parametrize(("pooling", "runtime"), [("cls", OnnxEncoder), ("max", TorchEncoder)])
def test_a_saved_model_keeps_its_pooling_prompts_and_length(pooling, runtime, tmp_path, monkeypatch):
    model = plain(MINI)
    model[1], model.max_seq_length = Pooling(384, pooling), 40
    model.prompts = {"query": "Find: ", "document": "Note: "}
    model.save(folder := str(tmp_path / "model"), create_model_card=False)
    monkeypatch.setenv("GRAPHMEM_CACHE", str(tmp_path / "cache"))

    embedder = SentenceTransformerEmbedder(folder)
    assert_same(embedder, model.encode_document(TEXTS), model.encode_query(QUERY))
    assert isinstance(embedder._encoder(), runtime)
    assert embedder.embed_documents([]).shape == (0, 384)
    assert [embedder.reads_whole("word " * count) for count in (35, 37)] == [True, False]


def embed_on_torch(texts):
    return SentenceTransformerEmbedder(device="cpu:0").embed_documents(texts)


def test_torch_embeds_in_a_forked_child():
    before = embed_on_torch(TEXTS)
    with multiprocessing.get_context("fork").Pool(1) as child:
        np.testing.assert_allclose(child.apply_async(embed_on_torch, [TEXTS]).get(300), before, atol=1e-5)
