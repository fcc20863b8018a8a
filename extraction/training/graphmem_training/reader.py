"""Train the encoder, with the reader's and the linker's heads: python -m graphmem_training.reader WILD"""

import argparse
import random
import re
from pathlib import Path

import torch
from safetensors.numpy import load_file

from graphmem.assets.hub import base_model_file
from graphmem_extraction.networks import shipped
from graphmem_extraction.networks.layout import base_weights
from graphmem_training import corpus, fitting
from graphmem_training.network import TrainedNetwork
from graphmem_training.notation import Turn
from graphmem_training.pairs import Pairing
from graphmem_training.targets import Target, target

_RATE = 2e-4
# The share of the messages without a fact that each epoch sees.
_EMPTY_SHARE = 0.35


def _batches(targets: list[Target], chance: random.Random) -> list[list[Target]]:
    return fitting.batches(targets, lambda each: len(each.input.ids), chance)


def _drawn(turns: list[Turn], chance: random.Random) -> list[Turn]:
    return [turn for turn in turns if turn.labels or chance.random() < _EMPTY_SHARE]


def _joined(turns: list[Turn], chance: random.Random) -> list[Turn]:
    """Short messages run together in twos, which teaches whose value is whose."""
    short = [turn for turn in turns if turn.labels and not turn.before and len(turn.text.split()) <= 14]
    chance.shuffle(short)
    paired = list(zip(short[::2], short[1::2], strict=False))[: len(short) // 3]
    used = {id(turn) for pair in paired for turn in pair}
    made = []
    for one, other in paired:
        link = chance.choice((". ", ". ", " and ", ", "))
        second = (
            other.text
            if link == ". "
            else re.sub(r"^(?:My|The|Our|We)\b", lambda m: m[0].lower(), other.text)
        )
        made.append(Turn("user", one.text.rstrip(".!") + link + second, labels=[*one.labels, *other.labels]))
    return [*made, *(turn for turn in turns if id(turn) not in used)]


def _apart_from(source: str | None, turns: dict[str, Turn]) -> list[Turn]:
    return [turn for id, turn in turns.items() if id.partition(":")[0] != source]


def first_epoch(wild: Path, without: str | None, chance: random.Random) -> list[list[Target]]:
    """Reading alone, on the spans that come with the real text."""
    return _batches(
        [target(turn) for turn in _drawn(_apart_from(without, corpus.spans(wild)), chance)], chance
    )


def later_epoch(wild: Path, without: str | None, chance: random.Random) -> list[list[Target]]:
    """Reading and linking, on everything."""
    written = [turn for chat in corpus.chats(held=False) for turn in chat if turn.speaker != "assistant"]
    pairing = Pairing(written, chance)
    linked = [
        turn
        for turn in written
        if turn.links or (turn.known and chance.random() < (0.75 if turn.labels else 0.5))
    ]
    targets = [target(turn, pairing.pairs(turn)) for turn in linked]
    chosen = set(map(id, linked))
    targets += map(target, _joined([turn for turn in written if id(turn) not in chosen], chance))
    seen = [
        turn for turn in _drawn(_apart_from(without, corpus.spans(wild)), chance) if chance.random() < 0.5
    ]
    for turn in [*seen, *_apart_from(without, corpus.labelled_pool(wild))]:
        calm = not any(label.flags & {"new", "over", "not"} for label in turn.labels)
        targets.append(target(turn, pairing.pairs(turn) if calm and chance.random() < 0.15 else ()))
    return _batches(targets, chance)


def trained(wild: Path, without: str | None, seed: int, later_epochs: int = 4) -> TrainedNetwork:
    torch.set_flush_denormal(True)
    chance, network = fitting.seeded(seed), TrainedNetwork()
    fitting.fit(network, 2, lambda: first_epoch(wild, without, chance), network.loss, _RATE)
    fitting.fit(network, later_epochs, lambda: later_epoch(wild, without, chance), network.loss, _RATE)
    return network


def ship(state: dict[str, torch.Tensor]) -> None:
    arrays = {name: values.numpy() for name, values in state.items()}
    encoder = {
        name.rpartition(".")[2]: values for name, values in arrays.items() if name.startswith("encoder.")
    }
    base = base_weights(load_file(base_model_file("model.safetensors")))
    shipped.save("encoder", shipped.as_changes(encoder, base))
    heads = {
        name: values.astype("float16") for name, values in arrays.items() if not name.startswith("encoder.")
    }
    shipped.save("heads", heads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wild", type=Path, help="the folder of real text")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", metavar="SOURCE", help="leave out one source of real text, such as irc")
    arguments = parser.parse_args()
    ship(trained(arguments.wild, arguments.without, arguments.seed).state_dict())


if __name__ == "__main__":
    main()
