"""Trains the reranker, exports it, and scores the export on the chats held out."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import Tensor
from torch.nn import functional

import graphmem
from graphmem.assets.hub import BASE_MODEL, BASE_REVISION, model_file
from graphmem.embedding.pieces import Pieces
from graphmem.embedding.tuned import TunedNetwork
from graphmem.search.reranker_input import question_pieces, reranked_text
from graphmem_training import corpus, fitting
from graphmem_training.fitting import DEVICE
from graphmem_training.labels import Chat, Turn
from graphmem_training.networks import Reranker, embed, pretrained

GRAPH = Path(graphmem.__file__).parent / "search" / "weights" / "reranker.onnx"
_BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
_QUESTIONS, _TEXTS, _CANDIDATES = 24, 16, 40
# Short conversations are put together until a memory has this many turns, or a long chat's if it is alone.
_MEMORY_TURNS, _LONG_CHAT = 400, 40

# A question's answers, the best first, and the best of the other turns.
Ranking = tuple[list[Pieces], list[Pieces]]


def _memories(chats: Sequence[Chat]) -> Iterator[list[Chat]]:
    filling: dict[str, list[Chat]] = defaultdict(list)
    for chat in chats:
        source = corpus.source(chat)
        if len(chat.turns) >= _LONG_CHAT and chat.questions:
            yield [chat]
        elif source != "brief":
            filling[source].append(chat)
            if sum(len(each.turns) for each in filling[source]) >= _MEMORY_TURNS:
                yield filling.pop(source)
    yield from filling.values()


def _as_asked(turn: Turn, chat: Chat, question: str) -> str:
    """A turn of another chat is given the name that the question has, so that names decide nothing."""
    named = [each.speaker for each in chat.turns if each.speaker in question]
    foreign = named and turn not in chat.turns and turn.speaker not in ("user", "assistant")
    speaker = named[0] if foreign and random.random() < 0.5 else turn.speaker
    return reranked_text(speaker, turn.text, turn.before)


def rankings(chats: Sequence[Chat], embedder: Callable[[Sequence[str]], Tensor]) -> list[Ranking]:
    """The other turns are those that vectors and words together put first, as a search does."""
    found = []
    for memory in _memories(chats):
        turns = [turn for chat in memory for turn in chat.turns]
        asked = [(chat, question) for chat in memory for question in chat.questions]
        if not asked or len(turns) < 2 * _TEXTS:
            continue
        texts, questions = (
            [f"{each.speaker}: {each.text}" for each in turns],
            [each.text for _, each in asked],
        )
        near = (
            embedder([f"query: {each}" for each in questions]) @ embedder([f"passage: {t}" for t in texts]).T
        )
        words = TfidfVectorizer(sublinear_tf=True).fit(texts)
        scores = near.cpu().numpy() + 0.1 * (words.transform(questions) @ words.transform(texts).T).toarray()
        for (chat, question), row in zip(asked, scores, strict=True):
            answers = [chat.turns[place] for place in question.answers]
            others = [turns[index] for index in np.argsort(-row)[:_CANDIDATES] if turns[index] not in answers]
            found.append(
                tuple(
                    [question_pieces(question.text, _as_asked(turn, chat, question.text)) for turn in some]
                    for some in (answers[:4], others)
                )
            )
    return found


def loss(model: Reranker, batch: Sequence[Ranking]) -> Tensor:
    """Each answer against the other turns, and each score by itself, so that it says whether any answers."""
    texts, wanted = [], torch.zeros(len(batch), _TEXTS)
    for row, (answers, others) in enumerate(batch):
        hardest = others[: _TEXTS // 3]
        texts += [
            *answers,
            *hardest,
            *random.sample(others[len(hardest) :], _TEXTS - len(answers) - len(hardest)),
        ]
        wanted[row, : len(answers)] = torch.tensor([1.0, 0.7, 0.7, 0.7][: len(answers)])
    scores, wanted = fitting.run(model, texts)["score"].view_as(wanted), wanted.to(DEVICE)
    shares = wanted / wanted.sum(1, keepdim=True).clamp(min=1)
    alone = functional.binary_cross_entropy_with_logits(scores, (wanted > 0).float())
    return functional.cross_entropy(scores, shares) + 2 * alone


def report(reranker: TunedNetwork, held: Sequence[Ranking]) -> None:
    ranks = []
    for answers, others in (each for each in held if each[0]):
        scores = [each["score"][0] for each in reranker.run([*answers, *others], ["score"])]
        ranks.append(sum(score > max(scores[: len(answers)]) for score in scores))
    first = ", ".join(f"first {k}: {np.mean(np.array(ranks) < k):.3f}" for k in (1, 3, 10))
    print(f"{len(ranks)} questions, an answer among the {first}")


def main() -> None:
    options = fitting.options(__doc__, GRAPH, layers=6, epochs=2, rate=4e-5)
    chats = corpus.chats(options.wild)
    embedder = partial(embed, pretrained(BASE_MODEL, BASE_REVISION).to(DEVICE))
    training = [chat for chat in chats if not corpus.held_out(chat) and random.random() < options.share]
    asked = rankings(training, embedder)
    print(f"{len(asked)} questions", flush=True)

    model, published = (
        Reranker(pretrained(_BASE), options.layers),
        load_file(model_file(_BASE, "model.safetensors")),
    )
    for layer, name in ((model.heads[0], "bert.pooler.dense"), (model.heads[2], "classifier")):
        layer.load_state_dict({part: published[f"{name}.{part}"] for part in ("weight", "bias")})
    batches = fitting.batches(asked, _QUESTIONS, lambda each: max(map(len, each[1])))
    steps = math.ceil(options.epochs * len(asked) / _QUESTIONS)
    fitting.fit(model, lambda: loss(model, next(batches)), steps, options.rate, options.checkpoint)
    fitting.export(model, options.out)
    report(TunedNetwork(options.out), rankings(list(filter(corpus.held_out, chats)), embedder))


if __name__ == "__main__":
    main()
