"""What each rule beside the models is worth: python -m graphmem_training.ablation [--wild WILD]

The held-out chats are read with every rule, and then without each in turn. A claim is right if a label has
its subject, predicate, value and scope, or if it ends a fact that a link changes. It ships nothing.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from graphmem.core.protocol import Context, KnownFact
from graphmem.forks import PerProcess
from graphmem_extraction import pipeline
from graphmem_extraction.english.values import key, same_thing
from graphmem_extraction.linking.linker import TrainedLinker
from graphmem_extraction.networks import session
from graphmem_extraction.stages import Reading
from graphmem_training import corpus
from graphmem_training.linker import known
from graphmem_training.notation import Turn
from graphmem_training.proposals import VOCABULARY, message_of, readings

# A turn's number, whether the fact ends, and the fact.
Said = tuple[int, bool, KnownFact]


def _giving(value: object) -> Callable[..., object]:
    return lambda *_, **__: value


def _argument(index: int) -> Callable[..., object]:
    return lambda *arguments: arguments[index]


_NEVER, _NOTHING = _giving(False), _giving(())
# Each rule, and what stands in for it.
RULES: dict[str, object] = {
    "english.parsing.correct_tags": _NEVER,
    "english.repairs._join_set_phrases": _argument(0),
    "reading.excerpts.ExcerptReader._bygones": _NOTHING,
    "reading.excerpts.ExcerptReader._joined": _argument(1),
    "reading.excerpts.ExcerptReader._ruled": _NOTHING,
    "reading.excerpts.ExcerptReader._with_shared_subjects": lambda self: self._tagging.values(),
    "reading.excerpts.chosen": _NEVER,
    "reading.excerpts.is_vocative": _NEVER,
    "reading.grammar.Place.is_denied": False,
    "reading.grammar.Place.is_unreal": False,
    "reading.reader.without_rivals": _argument(0),
    "reading.second_opinion._moved": _NEVER,
    "reading.second_opinion._of_the_clause": _argument(0),
    "reading.second_opinion._purpose_after": _NEVER,
    "reading.second_opinion._with_whole_attribute": _argument(0),
    "reading.wording._by_its_shape": _argument(0),
    "reading.wording._is_anothers": _NEVER,
    "reading.wording._naming": _argument(0),
    "reading.wording._without_label": _argument(0),
    "linking.claims.Settlement._entailed": _NOTHING,
    "linking.claims.Settlement._is_contradicted": _NEVER,
    "linking.claims.Settlement._is_implied": _NEVER,
    "linking.claims.Settlement._is_nested": _NEVER,
    "linking.linker._is_outbid": _NEVER,
    "linking.linker._stands_beside": _NEVER,
}


class _Remembering:
    """The network's session. Most of its inputs are the same in every pass."""

    def __init__(self, real: Any) -> None:
        self._real = real
        self._answers: dict[bytes, Any] = {}

    def run(self, outputs: None, feed: dict[str, Any]) -> Any:
        asked = b"".join(feed[name].tobytes() for name in ("ids", "positions", "marks"))
        if asked not in self._answers:
            self._answers[asked] = self._real.run(outputs, feed)
        return self._answers[asked]


class _Read:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def read(self, *_: object) -> list[Reading]:
        return [self._reading]


def said(turns: Sequence[Turn], read: Sequence[Reading]) -> set[Said]:
    found = set()
    for number, (turn, reading) in enumerate(zip(turns, read, strict=True)):
        context = Context(VOCABULARY, facts=[known(label, who) for who, label in turn.known])
        (extraction,) = pipeline.extract([message_of(turn, "0")], context, _Read(reading), TrainedLinker())
        for claim in (each for each in extraction.claims if each.kind != "alias"):
            values = [
                (claim.kind != "assert", claim.object),
                *[(True, claim.replaces)] * bool(claim.replaces),
            ]
            found |= {
                (number, ends, KnownFact(claim.subject, claim.predicate or "", value or "", claim.scope))
                for ends, value in values
            }
    return found


def is_right(turn: Turn, ends: bool, fact: KnownFact) -> bool:
    if ends and any(
        each.verdict != "confirms" and same_thing(each.old.object, fact.object) for each in turn.links
    ):
        return True

    def names(each: KnownFact) -> tuple[str, str, str]:
        subject = turn.speaker if key(each.subject) == "we" else each.subject
        return key(subject), each.predicate, key(each.scope or "")

    labelled = (known(label, turn.speaker) for label in turn.labels if ("over" in label.flags) == ends)
    return any(names(each) == names(fact) and same_thing(each.object, fact.object) for each in labelled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wild", type=Path, help="instead, the real turns that were trained on")
    parser.add_argument("--rules", nargs="+", default=[""], help="only those whose names end so")
    arguments = parser.parse_args()
    turns = [turn for chat in corpus.chats(held=True) for turn in chat if turn.speaker != "assistant"]
    turns = list(corpus.labelled_pool(arguments.wild).values()) if arguments.wild else turns

    def tally(claims: set[Said]) -> tuple[int, int]:
        right = sum(is_right(turns[number], ends, fact) for number, ends, fact in claims)
        return right, len(claims) - right

    network = _Remembering(session._session.get())
    with patch.object(session, "_session", PerProcess(lambda: network)):
        read = readings(turns)
        whole = said(turns, read)
        right, wrong = tally(whole)
        print(f"With every rule, {len(turns)} messages give {right} right claims and {wrong} others.")
        for name in (each for each in RULES if each.endswith(tuple(arguments.rules))):
            with patch(f"graphmem_extraction.{name}", RULES[name]):
                without = said(turns, read if name.startswith("linking") else readings(turns))
            (added, spoilt), (lost, spared) = tally(whole - without), tally(without - whole)
            print(
                f"{name}: {added - lost:+} right, {spoilt - spared:+} others; {len(whole ^ without)} differ",
                flush=True,
            )


if __name__ == "__main__":
    main()
