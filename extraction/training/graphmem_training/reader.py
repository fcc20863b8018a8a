"""Trains the network that reads and links, exports it, and scores the export on the chats held out."""

import math
import random
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from graphmem.assets.hub import BASE_MODEL, BASE_REVISION
from graphmem.embedding.tuned import TunedNetwork
from graphmem_extraction import network
from graphmem_training import corpus, evaluate, fitting, targets, variations
from graphmem_training.labels import Chat
from graphmem_training.networks import DEVICE, Reader, embed, padded, pretrained
from graphmem_training.pairs import Linked, pairs
from graphmem_training.targets import IGNORED, Example

# A step takes several batches, each of one length, so that it is varied and has little padding.
_BATCH, _BATCHES = 160 if DEVICE == "cuda" else 40, 3
_MESSAGES, _PIECES, _STATED_PIECES, _FACTS, _PAIRS = 130, 2600, 900, 70, 190
# The written lives are few beside the pool, and most like the product's input.
_TWICE = ("lives", "work", "friends", "plain", "hard", "changes", "mended", "foreign")


def examples(chats: Sequence[Chat]) -> list[Example]:
    found, stating, alone = [], [], defaultdict(list)
    for chat in chats:
        source = corpus.source(chat)
        for turn in (each for each in chat.turns if each.speaker != "assistant" and each.text.strip()):
            found += [targets.example(turn, foreign=source == "foreign")] * (1 + (source in _TWICE))
            stating += [turn] * any(each.facts for each in turn.statements)
            alone[source] += [turn] * (not turn.before and source != "foreign")
    varied = list(variations.with_other_values(stating))
    for turns in filter(None, alone.values()):
        varied += [variations.joined(random.choices(turns, k=random.randint(2, 8))) for _ in turns[::5]]
    return [*found, *map(targets.example, varied)]


def common_words(chats: Sequence[Chat]) -> list[str]:
    """Those that stand in lower case several times, and more often than with a capital inside a sentence."""
    text = "\n".join(turn.text for chat in chats for turn in chat.turns)
    lower = Counter(re.findall(r"\b[a-z]+\b", text))
    named = Counter(word.lower() for word in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b", text))
    return sorted(word for word, count in lower.items() if count >= max(3, 2 * named[word]))


def _classes(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, -2), wanted.flatten(), reduction="sum")


def _yes_or_no(logits: Tensor, wanted: Tensor) -> Tensor:
    return _classes(torch.stack([torch.zeros_like(logits), logits], -1), wanted)


def _reading_loss(logits: Mapping[str, Tensor], batch: Sequence[Example]) -> Tensor:
    length = logits["value"].shape[1]
    tags = {
        name: padded([each.tags[name] for each in batch], IGNORED, length).to(DEVICE)
        for name in batch[0].tags
    }
    foreign = torch.tensor([int(each.foreign) for each in batch], device=DEVICE)
    loss = 0.5 * _yes_or_no(logits["foreign"][:, 0], foreign) / _MESSAGES
    loss += 0.3 * _yes_or_no(logits["changes"][..., 0], tags["changes"]) / _STATED_PIECES
    loss += (
        2 * _classes(logits["statement"], tags["statement"]) + 5 * _classes(logits["value"], tags["value"])
    ) / _PIECES
    for name, weight in (("category", 0.4), ("importance", 0.2)):
        loss += weight * _classes(logits[name], tags[name]) / _STATED_PIECES
    if facts := [[row, *fact] for row, each in enumerate(batch) for fact in each.facts]:
        sizes = [1, 1, 1, len(network.FLAGS), 2 * len(network.POINTERS)]
        row, first, predicate, flags, pointers = torch.tensor(facts, device=DEVICE).split(sizes, 1)
        row, first = row[:, 0], first[:, 0]
        loss += 0.7 * _classes(logits["predicate"][row, first], predicate) / _FACTS
        loss += 0.5 * _yes_or_no(logits["flags"][row, first], flags) / _FACTS
        loss += 0.3 * _classes(logits["pointers"][row, :, first], pointers) / _FACTS
    return loss


def _linking_loss(logits: Mapping[str, Tensor], batch: Sequence[Linked]) -> Tensor:
    wanted = torch.tensor([each.wanted for each in batch], device=DEVICE)
    return (
        2 * _classes(logits["verdict"], wanted[:, 0]) + _classes(logits["successor"], wanted[:, 1:])
    ) / _PAIRS


def loss(model: Reader, batch: Sequence[Example | Linked]) -> Tensor:
    """Messages and pairs share a pass. Each head's sum is divided by its usual number of targets."""
    read, linked = ([each for each in batch if isinstance(each, kind)] for kind in (Example, Linked))
    logits = fitting.run(model, [each.pieces for each in (*read, *linked)])
    total = _reading_loss({name: each[: len(read)] for name, each in logits.items()}, read) if read else 0
    return total + (
        _linking_loss({name: each[len(read) :] for name, each in logits.items()}, linked) if linked else 0
    )


def main() -> None:
    options = fitting.options(__doc__, network.GRAPH, layers=12, epochs=5, rate=2e-4)
    chats = corpus.chats(options.wild)
    training = [chat for chat in chats if not corpus.held_out(chat) and random.random() < options.share]
    # These few chats alone show what is not said in earnest.
    training += [chat for chat in training if corpus.source(chat) == "hard"]
    embedder = partial(embed, pretrained(BASE_MODEL, BASE_REVISION).to(DEVICE))
    messages, linked = examples(training), [pair.example() for pair in pairs(training, embedder)]
    # Nine pairs in ten are unrelated, so the others go in twice.
    linked += [each for each in linked if network.VERDICTS[each.wanted[0]] != "unrelated"]
    model = Reader(pretrained(BASE_MODEL, BASE_REVISION), options.layers)
    if options.start:
        fitting.start_from(model, options.start)
    print(f"{len(messages)} messages and {len(linked)} pairs", flush=True)

    batches = fitting.batches([*messages, *linked], _BATCH, lambda each: len(each.pieces))
    steps = math.ceil(options.epochs * (len(messages) + len(linked)) / _BATCH / _BATCHES)

    def step_loss() -> Tensor:
        return sum(loss(model, next(batches)) for _ in range(_BATCHES))

    fitting.fit(model, step_loss, steps, options.rate, options.checkpoint)
    fitting.export(model, options.out)
    options.out.with_name("common.txt").write_text(textwrap.fill(" ".join(common_words(chats)), 110) + "\n")
    held, exported = list(filter(corpus.held_out, chats)), TunedNetwork(options.out)
    evaluate.reading(exported, held)
    evaluate.linking(exported, pairs(held, embedder))


if __name__ == "__main__":
    main()
