"""Trains the network that reads and links, exports it, and scores the export on the chats held out."""

import math
import random
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from graphmem.assets.hub import BASE_MODEL, BASE_REVISION
from graphmem.embedding.pieces import Pieces
from graphmem.embedding.tuned import TunedNetwork
from graphmem_extraction import network
from graphmem_training import corpus, evaluate, fitting, targets
from graphmem_training.fitting import DEVICE
from graphmem_training.labels import Chat
from graphmem_training.networks import Reader, embed, padded, pretrained
from graphmem_training.pairs import pairs
from graphmem_training.targets import IGNORED, Example

_MESSAGES, _PAIRS = 96, 160
# The written lives are few beside the pool, and most like the product's input.
_TWICE = ("lives", "work", "friends", "plain", "hard")


def examples(chats: Sequence[Chat]) -> list[Example]:
    found, joinable = [], []
    for chat in chats:
        source = corpus.source(chat)
        for turn in (each for each in chat.turns if each.speaker != "assistant" and each.text.strip()):
            found += [targets.example(turn, foreign=source == "foreign")] * (1 + (source in _TWICE))
            joinable += [turn] * (not turn.before and source != "foreign")
    for _ in range(len(found) // 20):
        found.append(targets.example(targets.joined(random.choices(joinable, k=random.randint(2, 9)))))
    return found


def _classes(logits: Tensor, wanted: Tensor) -> Tensor:
    total = functional.cross_entropy(logits.flatten(0, -2), wanted.flatten(), reduction="sum")
    return total / (wanted != IGNORED).sum().clamp(min=1)


def _yes_or_no(logits: Tensor, wanted: Tensor) -> Tensor:
    return _classes(torch.stack([torch.zeros_like(logits), logits], -1), wanted)


def reading_loss(model: Reader, batch: Sequence[Example]) -> Tensor:
    logits = fitting.run(model, [each.pieces for each in batch])
    tags = {name: padded([each.tags[name] for each in batch], IGNORED).to(DEVICE) for name in batch[0].tags}
    foreign = torch.tensor([int(each.foreign) for each in batch], device=DEVICE)
    loss = 0.5 * _yes_or_no(logits["foreign"][:, 0], foreign)
    loss += 0.3 * _yes_or_no(logits["changes"][..., 0], tags["changes"].long())
    for name, weight in (("statement", 2), ("value", 4), ("category", 0.4), ("importance", 0.2)):
        loss += weight * _classes(logits[name], tags[name])
    if facts := [[row, *fact] for row, each in enumerate(batch) for fact in each.facts]:
        sizes = [1, 1, 1, len(network.FLAGS), 2 * len(network.POINTERS)]
        row, first, predicate, flags, pointers = torch.tensor(facts, device=DEVICE).split(sizes, 1)
        row, first = row[:, 0], first[:, 0]
        loss += 0.6 * _classes(logits["predicate"][row, first], predicate)
        loss += 2 * _yes_or_no(logits["flags"][row, first], flags)
        loss += 1.5 * _classes(logits["pointers"][row, :, first], pointers)
    return loss


def linking_loss(model: Reader, batch: Sequence[tuple[Pieces, list[int]]]) -> Tensor:
    logits = fitting.run(model, [pieces for pieces, _ in batch])
    wanted = torch.tensor([each for _, each in batch], device=DEVICE)
    return 2 * _classes(logits["verdict"], wanted[:, 0]) + 0.3 * _classes(logits["successor"], wanted[:, 1:])


def main() -> None:
    options = fitting.options(__doc__, network.GRAPH, layers=12, epochs=5, rate=1.5e-4)
    chats = corpus.chats(options.wild)
    training = [chat for chat in chats if not corpus.held_out(chat) and random.random() < options.share]
    embedder = partial(embed, pretrained(BASE_MODEL, BASE_REVISION).to(DEVICE))
    messages, linked = examples(training), [pair.example() for pair in pairs(training, embedder)]
    print(f"{len(messages)} messages and {len(linked)} pairs", flush=True)

    model = Reader(pretrained(BASE_MODEL, BASE_REVISION), options.layers)
    to_read = fitting.batches(messages, _MESSAGES, lambda each: len(each.pieces))
    to_link = fitting.batches(linked, _PAIRS, lambda each: len(each[0]))
    fitting.fit(
        model,
        lambda: reading_loss(model, next(to_read)) + linking_loss(model, next(to_link)),
        math.ceil(options.epochs * len(messages) / _MESSAGES),
        options.rate,
        options.checkpoint,
    )
    fitting.export(model, options.out)
    held, exported = list(filter(corpus.held_out, chats)), TunedNetwork(options.out)
    evaluate.reading(exported, held)
    evaluate.linking(exported, pairs(held, embedder))


if __name__ == "__main__":
    main()
