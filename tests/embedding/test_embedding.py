"""The embedder, on the real models."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graphmem.embedding.models import SentenceTransformerEmbedder
from graphmem.embedding.protocol import Embedder
from graphmem.errors import EmbeddingError

TEXTS = ["I live in Porto.", "My sister works at a bakery.", "I live in Graz."]


@pytest.fixture(scope="module")
def embedder():
    return SentenceTransformerEmbedder()


def test_it_is_an_embedder_named_for_its_model(embedder):
    assert isinstance(embedder, Embedder)
    assert embedder.name == "intfloat/e5-small-v2"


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


def test_another_model_finds_the_answer(no_torch):
    other = SentenceTransformerEmbedder("sentence-transformers/all-MiniLM-L6-v2")
    documents = other.embed_documents(TEXTS)
    assert np.argmax(documents @ other.embed_query("Who sells bread?")) == 1
    np.testing.assert_allclose(np.linalg.norm(documents, axis=1), 1, atol=1e-5)
    assert other.embed_documents([]).shape == (0, 384)


@pytest.fixture
def no_torch(monkeypatch):
    """As without the extra `torch`, whatever this environment has."""
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)


def test_without_torch_a_device_that_needs_it_names_what_to_install(no_torch, embedder):
    with pytest.raises(EmbeddingError, match=r"needs torch to run on 'cuda'.*graphmem.torch"):
        SentenceTransformerEmbedder(device="cuda").embed_query("Hello")
    on_cpu = SentenceTransformerEmbedder(device="cpu").embed_query("Hello")
    np.testing.assert_allclose(on_cpu, embedder.embed_query("Hello"), atol=1e-6)


BERT = {"model_type": "bert", "max_position_embeddings": 512}
MODULES = [{"type": "models.Transformer", "path": ""}, {"type": "models.Pooling", "path": "."}]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"config.json": {"model_type": "mpnet"}}, "its model_type is mpnet"),
        ({"config.json": BERT, "modules.json": [*MODULES, {"type": "models.Dense"}]}, "its modules .* Dense"),
        ({"config.json": BERT | {"pooling_mode": "max"}, "modules.json": MODULES}, "it pools by max"),
        ({"config.json": BERT}, "it lacks .*model.safetensors"),
    ],
)
def test_without_torch_a_model_that_needs_it_says_why_and_what_to_install(no_torch, tmp_path, files, reason):
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    with pytest.raises(EmbeddingError, match=f"needs torch because {reason}.*graphmem.torch"):
        SentenceTransformerEmbedder(str(tmp_path)).embed_query("Hello")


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
