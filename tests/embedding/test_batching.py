"""Threads that embed together share a call of the model, and each gets its own vectors."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graphmem import BatchingEmbedder, SentenceTransformerEmbedder


class Lengths:
    """Its call for the text "first" lasts until the test lets it go."""

    name = "lengths"

    def __init__(self):
        self.calls, self.busy, self.go = [], threading.Event(), threading.Event()

    def embed_documents(self, texts):
        self.calls.append(sorted(texts))
        if texts == ["first"]:
            self.busy.set()
            self.go.wait(60)
        if "bad" in texts:
            raise ValueError("bad text")
        return np.array([[len(text), 1] for text in texts], np.float32)

    def embed_query(self, text):
        return -self.embed_documents([text])[0]


def while_busy(model, requests):
    embedder = BatchingEmbedder(model)
    with ThreadPoolExecutor(len(requests) + 1) as pool:
        pool.submit(embedder.embed_documents, ["first"])
        model.busy.wait(60)
        answers = [pool.submit(embedder.embed_documents, texts) for texts in requests]
        while len(embedder._documents._waiting) + sum(each.done() for each in answers) < len(requests):
            time.sleep(0.01)
        model.go.set()
    return answers


def test_calls_that_wait_share_one_batch_and_a_large_one_goes_by_itself():
    model = Lengths()
    answers = while_busy(model, [["a", "bbb"], ["cc"], ["bbb"], ["x" * 5000]])
    assert [each.result()[:, 0].tolist() for each in answers] == [[1, 3], [2], [3], [5000]]
    assert model.calls == [["first"], ["x" * 5000], ["a", "bbb", "cc"]]


def test_a_text_that_fails_costs_only_its_own_caller():
    good, bad = while_busy(Lengths(), [["good"], ["bad"]])
    assert good.result().tolist() == [[4, 1]]
    with pytest.raises(ValueError, match="bad text"):
        bad.result()


def test_an_embedder_that_cannot_batch_queries_is_asked_for_each():
    assert BatchingEmbedder(Lengths()).embed_query("abc").tolist() == [-3, -1]


def test_the_default_model_gives_the_same_vectors():
    model, texts = SentenceTransformerEmbedder(), [f"Where is {'the old ' * n}kayak?" for n in range(6)]
    embedder = BatchingEmbedder(model)
    with ThreadPoolExecutor(6) as pool:
        queries = list(pool.map(embedder.embed_query, texts))
        documents = list(pool.map(lambda text: embedder.embed_documents([text])[0], texts))
    np.testing.assert_allclose(queries, [model.embed_query(text) for text in texts], atol=1e-4)
    np.testing.assert_allclose(documents, model.embed_documents(texts), atol=1e-4)
