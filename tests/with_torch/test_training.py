"""A few steps of training, and the export that ships."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch

from graphmem.assets.hub import BASE_MODEL, BASE_REVISION
from graphmem.embedding.tuned import TunedNetwork, feed
from graphmem.search.reranker_input import question_pieces
from graphmem_extraction import network

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "extraction" / "training"))

from graphmem_training import corpus, fitting, networks, notation, pairs, reader, reranker  # noqa: E402


@pytest.fixture(scope="module")
def chat():
    return notation.read_chats(corpus.ROOT / "chats" / "lives-1.txt")[0]


def base():
    return networks.pretrained(BASE_MODEL, BASE_REVISION)


def trained(model, loss, checkpoint=None):
    """The loss before and after."""
    torch.manual_seed(0)
    before = loss().item()
    fitting.fit(model, loss, 6, 2e-4, checkpoint)
    return before, loss().item()


def assert_export_agrees(model, texts, file):
    fitting.export(model, file)
    for pieces, found in zip(texts, TunedNetwork(file).run(texts, model.outputs), strict=True):
        with torch.no_grad():
            wanted = fitting.Finished(model)(*map(torch.tensor, feed(pieces).values()))
        for name, values in zip(model.outputs, wanted, strict=True):
            np.testing.assert_allclose(found[name], values[0], atol=0.08, err_msg=name)
    assert str(ROOT).encode() not in file.read_bytes()
    restored = type(model)(base(), 1)
    fitting.start_from(restored, file)
    for name, wanted in model.state_dict().items():
        assert (restored.state_dict()[name] - wanted).abs().max() <= wanted.abs().max() / 100, name


def test_the_reader_learns_resumes_and_exports(chat, tmp_path):
    linked = [each.example() for each in pairs.pairs([chat], partial(networks.embed, base()))]
    batch, model = [*reader.examples([chat])[:12], *linked[:8]], networks.Reader(base(), 1)
    before, after = trained(model, partial(reader.loss, model, batch), tmp_path / "checkpoint")
    assert after < before

    resumed = networks.Reader(base(), 1)
    fitting.fit(resumed, None, 6, 2e-4, tmp_path / "checkpoint")
    assert torch.equal(resumed.heads.weight, model.heads.weight)
    texts = [network.message_pieces("I live in Graz.\nAnd you?", "Where?"), linked[0].pieces]
    assert_export_agrees(model, texts, tmp_path / "reader.onnx")


def test_the_reranker_learns_and_exports(chat, tmp_path):
    asked, model = (
        [reranker.contest(next(reranker.rankings([chat])))],
        networks.Reranker(base(), 1),
    )
    before, after = trained(model, partial(reranker.loss, model, asked))
    assert after < before
    assert_export_agrees(model, [question_pieces("where?", "user: in Graz")], tmp_path / "reranker.onnx")


def test_every_written_chat_is_well_formed():
    assert sum(len(chat.turns) for chat in corpus.chats(None)) > 30_000


def test_the_shipped_weights_are_within_40_megabytes():
    shipped = [*network.GRAPH.parent.iterdir(), *reranker.GRAPH.parent.glob("*")]
    assert sum(each.stat().st_size for each in shipped) <= 40_000_000
