"""How far the reader carries to a source that it never saw: python -m graphmem_training.carrying WILD

For each source given, a reader is trained without it, through the first stage only. Each is scored on all of
those sources, on turns that the first stage does not use. It ships nothing.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from graphmem_extraction.networks import outputs
from graphmem_training import corpus, reader
from graphmem_training.network import TrainedNetwork
from graphmem_training.targets import UNKNOWN, Span, Target, target

_MARKED = 0.6


def marked(network: TrainedNetwork, text: Target) -> Iterator[Span]:
    """Each run of words that the network takes for a value."""
    with torch.no_grad():
        shares = network.tags(network.encoder([text.input]))[0].softmax(1)
    run: list[int] = []
    for index in (each for each, tag in enumerate(text.tags) if tag != UNKNOWN):
        inside = 1 - shares[index, outputs.OUTSIDE] >= _MARKED
        if run and (not inside or shares[index, outputs.BEGIN] > 0.5):
            yield run[0], run[-1]
            run = []
        run += [index] * bool(inside)


def scored(network: TrainedNetwork, texts: Sequence[Target]) -> str:
    def meets(span: Span, others: Sequence[Span]) -> bool:
        return any(span[0] <= other[1] and other[0] <= span[1] for other in others)

    right, found = [], []
    for text in texts:
        spans, labelled = list(marked(network, text)), [value.span for value in text.values]
        right += [meets(span, labelled) for span in spans]
        found += [meets(span, spans) for span in labelled]
    return f"precision {sum(right) / len(right):.2f}, recall {sum(found) / len(found):.2f} of {len(found)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wild", type=Path, help="the folder of real text")
    parser.add_argument("--sources", nargs="+", default=["irc", "oasst"])
    arguments = parser.parse_args()
    trained_on = corpus.spans(arguments.wild)
    unseen = {id: turn for id, turn in corpus.labelled_pool(arguments.wild).items() if id not in trained_on}
    for without in arguments.sources:
        network = reader.trained(arguments.wild, without, seed=0, later_epochs=0).eval()
        for source in arguments.sources:
            texts = [target(turn) for id, turn in unseen.items() if id.partition(":")[0] == source]
            print(f"Without {without}, on {source}: {scored(network, texts)}", flush=True)


if __name__ == "__main__":
    main()
