"""Fit the linker on the trained encoder: python -m graphmem_training.linker

It fits which slots a message touches, and then the verdict on each candidate. The verdicts are fitted on
chats that the encoder never saw, among facts of other chats. The figures printed are from cross-validation.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphmem.core.protocol import Context, KnownFact
from graphmem_extraction.linking.linker import CHANGES, comparisons
from graphmem_extraction.linking.recollection import Recollection
from graphmem_extraction.networks import heads, outputs, shipped
from graphmem_extraction.networks.layout import WIDTH, encoded
from graphmem_extraction.networks.pieces import message_pieces, prompting
from graphmem_extraction.networks.session import states_of
from graphmem_extraction.reading.referents import owned, tie
from graphmem_training import corpus, regression
from graphmem_training.notation import Label, Turn
from graphmem_training.pairs import BROAD, stored
from graphmem_training.proposals import VOCABULARY, message_of, readings

_STRANGERS = 60


def fit_slots(chance: random.Random) -> None:
    turns = [turn for chat in corpus.chats(held=False) for turn in chat]
    pairs = [
        (turn, link.old.predicate) for turn in turns for link in turn.links if link.verdict != "confirms"
    ]
    pairs = chance.sample(pairs, min(len(pairs), 3000))
    texts = {turn.text: prompting(turn.before, turn.text) for turn, _ in pairs}
    gists = {
        text: heads.gist(states_of(encoded(message_pieces(text, before)))) for text, before in texts.items()
    }
    classes = [outputs.PREDICATES.index(name) if name in outputs.PREDICATES else 0 for _, name in pairs]
    figures, penalty = np.stack([gists[turn.text] for turn, _ in pairs]), np.full(2 * WIDTH, 15, np.float32)
    weight, bias = regression.fitted(figures, np.array(classes), len(outputs.PREDICATES), penalty)
    shipped.save("slots", {"touched.weight": weight.astype("float16"), "touched.bias": bias})
    shipped.load.cache_clear()


def known(label: Label, speaker: str) -> KnownFact:
    subject, predicate, value, scope = stored(label, speaker)
    subject = owned(speaker, subject) if tie(subject) else subject
    return KnownFact(subject, VOCABULARY.rule(predicate).name, value, scope)


@dataclass
class Judged:
    chat: int
    figures: regression.Floats
    verdict: int


def judged_pairs(
    chats: Sequence[Sequence[Turn]], chance: random.Random, missed: list[str]
) -> Iterator[Judged]:
    """`missed` gains the text of each change whose fact was not among the candidates."""
    others = [
        label
        for chat in corpus.chats(held=False)
        for turn in chat
        for label in turn.labels
        if not label.flags
    ]
    turns = [
        (number, turn)
        for number, chat in enumerate(chats)
        for turn in chat
        if turn.known and turn.speaker != "assistant"
    ]
    for (number, turn), reading in zip(turns, readings([turn for _, turn in turns]), strict=True):
        facts = {label: known(label, who) for who, label in turn.known}
        wanted = {facts[link.old]: link.verdict for link in turn.links}
        # Another chat's home or job would really be replaced, so it is left out.
        taken = {label.predicate for label in (*facts, *turn.labels)} - {*BROAD}
        drawn = chance.sample(others, chance.choice((0, _STRANGERS)))
        strangers = [
            known(each, turn.speaker)
            for each in drawn
            if each.predicate not in taken and each.object.lower() not in turn.text.lower()
        ]
        message = message_of(turn, "0")
        recollection = Recollection(
            Context(VOCABULARY, facts=[*facts.values(), *strangers]), [(message, reading)]
        )
        candidates = recollection.shortlist(message, reading, recollection.around(message))
        missed += [
            turn.text for fact, verdict in wanted.items() if verdict != "confirms" and fact not in candidates
        ]
        restated = {label.object.lower() for label in turn.labels}
        for pair, figures in comparisons(message, reading, candidates, VOCABULARY):
            if pair.fact in wanted or pair.fact.object.lower() not in restated:
                yield Judged(number, figures, outputs.VERDICTS.index(wanted.get(pair.fact, "leaves")))


def fit_verdicts(rows: Sequence[Judged], missed: int) -> None:
    figures, classes = np.stack([each.figures for each in rows]), np.array([each.verdict for each in rows])
    penalty, count = np.full(figures.shape[1], 2, np.float32), len(outputs.VERDICTS)
    shares = regression.out_of_fold(
        figures, classes, count, penalty, np.array([each.chat % 5 for each in rows])
    )
    changed, said = classes >= 2, shares[:, 2:].sum(1) >= CHANGES
    print(
        f"Candidates held {changed.sum()} of {changed.sum() + missed} changed facts, among {len(rows)} pairs."
    )
    print(f"The linker found {(said & changed).sum()}, and wrongly changed {(said & ~changed).sum()} more.")
    weight, bias = regression.fitted(figures, classes, count, penalty)
    shipped.save("linker", {"verdict.weight": weight, "verdict.bias": bias})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    chance = random.Random(parser.parse_args().seed)
    fit_slots(chance)
    missed: list[str] = []
    rows = list(judged_pairs(corpus.chats(held=True), chance, missed))
    fit_verdicts(rows, len(missed))


if __name__ == "__main__":
    main()
