"""The embedder, on the real models."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graphmem.embedding.models import DEFAULT_MODEL, SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder
from graphmem.errors import EmbeddingError

TEXTS = [
    "I live in Porto.",
    "My sister works at a bakery.",
    "I live in Graz.",
    "",
    "Ünïcödé, 東京, 🙂 and a NUL \0.",
    "A text far past the model's 512 tokens. " * 100,
]


@pytest.fixture(scope="module")
def embedder():
    return SentenceTransformerEmbedder()


@pytest.fixture(scope="module")
def plain():
    """The same model, loaded as its card shows."""
    from sentence_transformers import SentenceTransformer

    from graphmem.assets.folders import cache_folder

    SentenceTransformerEmbedder(device="cpu").embed_query("This downloads it unless it is in the cache.")
    folder = str(cache_folder() / "models")
    return SentenceTransformer(DEFAULT_MODEL, device="cpu", cache_folder=folder, local_files_only=True)


def test_it_is_an_embedder_named_for_its_model(embedder):
    assert isinstance(embedder, Embedder)
    assert embedder.name == "intfloat/e5-small-v2"


@pytest.mark.parametrize("device", [None, "cpu"], ids=["onnx", "torch"])
def test_vectors_are_those_of_sentence_transformers_with_e5s_prefixes(plain, device):
    embedder = SentenceTransformerEmbedder(device=device)
    documents = plain.encode([f"passage: {text}" for text in TEXTS], normalize_embeddings=True)
    query = plain.encode("query: Where do I live?", normalize_embeddings=True)
    np.testing.assert_allclose(embedder.embed_documents(TEXTS), documents, atol=1e-4, strict=True)
    np.testing.assert_allclose(embedder.embed_query("Where do I live?"), query, atol=1e-4, strict=True)


def test_a_vector_depends_neither_on_its_batch_nor_on_other_threads(embedder):
    texts = [f"Note {number} says {'so ' * (number % 3)}much." for number in range(24)]
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda text: embedder.embed_documents([text])[0], texts))
    np.testing.assert_allclose(embedder.embed_documents(texts), alone, atol=1e-5)


def test_no_texts_give_no_rows(embedder):
    assert embedder.embed_documents([]).shape == (0, 384)


def test_a_lone_surrogate_is_read_as_an_unknown_character(embedder):
    np.testing.assert_allclose(embedder.embed_query("a \ud800 b"), embedder.embed_query("a ? b"), atol=1e-6)


def test_one_string_is_not_taken_for_a_list_of_letters(embedder):
    with pytest.raises(EmbeddingError, match="list"):
        embedder.embed_documents("I live in Porto.")


def test_another_model_finds_the_answer():
    other = SentenceTransformerEmbedder("sentence-transformers/all-MiniLM-L6-v2")
    documents = other.embed_documents(TEXTS[:3])
    assert np.argmax(documents @ other.embed_query("Who sells bread?")) == 1
    np.testing.assert_allclose(np.linalg.norm(documents, axis=1), 1, atol=1e-5)
    assert other.embed_documents([]).shape == (0, 384)


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(EmbeddingError, match=f"Could not load the embedding model .*{tmp_path.name}"):
        SentenceTransformerEmbedder(str(tmp_path)).embed_query("Hello")


def test_the_default_model_loads_at_first_use_without_torch_and_prints_nothing():
    code = (
        "import sys; from graphmem.embedding.models import SentenceTransformerEmbedder\n"
        "embedder = SentenceTransformerEmbedder(); assert 'onnxruntime' not in sys.modules\n"
        "embedder.embed_query('Hello'); assert 'torch' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
