"""Trains the reranker, exports it, and scores the export on the chats held out."""

import argparse
import json
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

import graphmem
from graphmem.assets.hub import model_file
from graphmem.embedding.pieces import Pieces
from graphmem.embedding.tuned import TunedNetwork
from graphmem.search.reranker_input import question_pieces
from graphmem_training import corpus, fitting
from graphmem_training.hard_negatives import Ranking, rankings
from graphmem_training.networks import DEVICE, Reranker, pretrained

GRAPH = Path(graphmem.__file__).parent / "search" / "weights" / "reranker.onnx"
_BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
_QUESTIONS = 24
# The texts for one question. Those of long chats are harder, and often have several answers.
_TEXTS, _TEXTS_OF_A_LONG_CHAT = 2, 4
# What a further answer counts, beside the best one, which is the latest word.
_FURTHER = 0.4
# A step's texts are run in this many groups of like length, which leaves little padding.
_GROUPS = 5
# Going on from a tuned network, these lowest layers stay as they are, which saves a third of the time.
_FROZEN = 3

# A question's texts, and how much each answers it.
Contest = list[tuple[Pieces, float]]


def contest(ranking: Ranking) -> Contest:
    """Answers, and as many others or more, mostly the hardest. Facts are on both sides or on neither."""
    count, further = _TEXTS_OF_A_LONG_CHAT if ranking.of_a_long_chat else _TEXTS, ranking.answers[1:]
    answers = [*ranking.answers[:1], *random.sample(further, min(len(further), count // 2 - 1))]
    facts = random.choice((0, 0.5, 1)) if not answers or len(answers[0]) > 1 else 0
    texts = [
        (forms[-1] if random.random() < facts else forms[0], worth)
        for forms, worth in zip(answers, (1.0, _FURTHER), strict=False)
    ]
    left = [list(ranking.episodes), list(ranking.facts)]
    for _ in range(count - len(texts)):
        if others := left[random.random() < facts] or left[0]:
            texts.append((others.pop(int(len(others) * random.random() ** 2.5)), 0.0))
    return [(question_pieces(ranking.question, text), worth) for text, worth in texts]


def batches(asked: Sequence[Ranking]) -> Iterator[list[Contest]]:
    while True:
        shuffled = random.sample(asked, len(asked))
        for start in range(0, len(asked), _QUESTIONS):
            yield [contest(each) for each in shuffled[start : start + _QUESTIONS]]


def _scores(model: Reranker, texts: Sequence[Pieces]) -> Tensor:
    lengths = torch.tensor([len(each) for each in texts])
    ordered = lengths.argsort()
    # The groups have about as many pieces each, so the few long texts do not pad many short ones.
    groups = (lengths[ordered].cumsum(0) - 1) * _GROUPS // lengths.sum()
    runs = [[texts[place] for place in ordered[groups == group]] for group in groups.unique()]
    return torch.cat([fitting.run(model, each)["score"] for each in runs])[ordered.argsort(), 0]


def loss(model: Reranker, batch: Sequence[Contest]) -> Tensor:
    """Each answer against the other texts, and each score by itself, so that it says whether any answers."""
    texts, worths = zip(*(text for each in batch for text in each), strict=True)
    scores, wanted = _scores(model, texts), torch.tensor(worths, device=DEVICE)
    sizes = [len(each) for each in batch]
    among = [
        functional.cross_entropy(own, worth / worth.sum().clamp(min=1))
        for own, worth in zip(scores.split(sizes), wanted.split(sizes), strict=True)
    ]
    return torch.stack(among).mean() + functional.binary_cross_entropy_with_logits(scores, wanted.ceil())


def report(reranker: TunedNetwork, held: Sequence[Ranking]) -> None:
    ranks = []
    for ranking in (each for each in held if each.answers):
        texts = [*(forms[0] for forms in ranking.answers), *ranking.episodes]
        found = reranker.run([question_pieces(ranking.question, text) for text in texts], ["score"])
        scores = [each["score"][0] for each in found]
        ranks.append(sum(score > max(scores[: len(ranking.answers)]) for score in scores))
    first = ", ".join(f"first {k}: {np.mean(np.array(ranks) < k):.3f}" for k in (1, 3, 10))
    print(f"{len(ranks)} questions, an answer among the {first}")


def network(layers: int, start: Path | None) -> Reranker:
    model = Reranker(pretrained(_BASE), layers)
    encoder, stack = model.encoder, model.encoder.bert.encoder.layer
    # Only the first piece's state is read, so the last layer need not finish the others.
    stack[-1].attention.output.register_forward_pre_hook(
        lambda _, states: tuple(each[:, :1] for each in states)
    )
    if start:
        fitting.start_from(model, start)
        encoder.requires_grad_(False)
        stack[_FROZEN:].requires_grad_(True)
        return model
    published = load_file(model_file(_BASE, "model.safetensors"))
    for layer, name in ((model.heads[0], "bert.pooler.dense"), (model.heads[2], "classifier")):
        layer.load_state_dict({part: published[f"{name}.{part}"] for part in ("weight", "bias")})
    return model


def _rankings(options: argparse.Namespace) -> list[list[Ranking]]:
    """To train on, and held out. They are kept beside the checkpoint, since finding them takes minutes."""
    kept = options.checkpoint and options.checkpoint.with_suffix(".rankings")
    if kept and kept.exists():
        return [[Ranking(*each) for each in part] for part in json.loads(kept.read_text())]
    chats, dice = corpus.chats(options.wild), random.Random(0)
    training = [chat for chat in chats if not corpus.held_out(chat) and dice.random() < options.share]
    found = [list(rankings(part)) for part in (training, list(filter(corpus.held_out, chats)))]
    if kept:
        kept.write_text(json.dumps(found))
    return found


def main() -> None:
    options = fitting.options(__doc__, GRAPH, layers=6, epochs=2, rate=4e-5)
    training, held = _rankings(options)
    print(f"{len(training)} questions", flush=True)
    model, coming = network(options.layers, options.start), batches(training)
    steps = math.ceil(options.epochs * len(training) / _QUESTIONS)
    fitting.fit(model, lambda: loss(model, next(coming)), steps, options.rate, options.checkpoint)
    fitting.export(model, options.out)
    report(TunedNetwork(options.out), held)


if __name__ == "__main__":
    main()
