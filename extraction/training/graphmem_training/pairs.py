"""The stored facts that a training message is shown with: those that it touches, and near misses."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphmem.core.vocabulary import Vocabulary
from graphmem_extraction.english.predicates import denied, planned
from graphmem_training.notation import Label, LinkLabel, Turn

# Predicates that say little of their value's kind, so that another chat's fact is rarely a rival.
BROAD = ("uses", "has", "owns", "does", "likes", "dislikes", "attends", "member_of", "plays", "prefers")
_VOCABULARY = Vocabulary()


@dataclass(frozen=True)
class Pair:
    fact: tuple[str, str, str, str | None]
    verdict: str = "leaves"
    new: str | None = None

    @property
    def untouched(self) -> bool:
        return self.verdict in ("leaves", "confirms")


def stored(label: Label, speaker: str = "I") -> tuple[str, str, str, str | None]:
    """As the pipeline would have stored it."""
    predicate = label.predicate
    if "not" in label.flags:
        predicate = denied(predicate, _VOCABULARY) or f"not_{predicate}"
    elif "plan" in label.flags:
        predicate = planned(predicate, _VOCABULARY)
    return speaker if label.subject == "I" else label.subject, predicate, label.object, label.scope


def _words(*texts: str | None) -> set[str]:
    return {word[:5] for text in texts for word in re.findall(r"\w{3,}", (text or "").lower())}


class Pairing:
    def __init__(self, turns: Sequence[Turn], chance: random.Random) -> None:
        self._chance = chance
        self._all = [label for turn in turns for label in turn.labels if "over" not in label.flags]
        self._by_predicate: dict[str, list[Label]] = defaultdict(list)
        self._by_word: dict[str, list[Label]] = defaultdict(list)
        self._scopes = [label.scope for label in self._all if label.scope]
        self._subjects = [label.subject for label in self._all if label.subject != "I"]
        self._attributes = [label for label in self._all if label.predicate.endswith("_is")]
        for label in self._all:
            self._by_predicate[label.predicate].append(label)
            for word in sorted(_words(label.object)):
                self._by_word[word].append(label)

    def pairs(self, turn: Turn) -> list[Pair]:
        """Drawn anew at each call."""
        chance = self._chance
        owner = {label: "I" if who == turn.speaker else who for who, label in turn.known}
        touched = {link.old: link for link in turn.links}
        pairs = [
            Pair(stored(self._varied(old, turn), owner[old]), link.verdict, link.new)
            for old, link in touched.items()
        ]
        said = {(label.subject.lower(), label.object.lower()): label for label in turn.labels}
        # The writers sometimes left a restated value unlinked, which says nothing of it.
        rest = [
            old
            for old in owner
            if old not in touched and (old.subject.lower(), old.object.lower()) not in said
        ]
        rest.sort(key=lambda old: -self._nearness(old, turn) - 1.5 * chance.random())
        pairs += [Pair(stored(old, owner[old])) for old in rest[: 3 if touched else 2 if turn.labels else 1]]
        strangers = [each for each in self._strangers(turn) if each.object.lower() not in turn.text.lower()]
        siblings = [pair for link in turn.links for pair in self._siblings(link, turn, owner[link.old])]
        pairs += chance.sample(siblings, min(2, len(siblings)))
        wanted = 2 if not siblings and any(label.flags & {"new", "over"} for label in turn.labels) else 1
        return pairs + [Pair(stored(each)) for each in chance.sample(strangers, min(wanted, len(strangers)))]

    def _siblings(self, link: LinkLabel, turn: Turn, owner: str) -> Iterator[Pair]:
        """Facts just like the changed one but for the one thing by which the message tells them apart."""
        old, said, chance = link.old, _words(turn.text), self._chance
        alike = [each for each in self._by_predicate[old.predicate] if not _words(each.object) & said]
        if link.verdict == "confirms" or not alike:
            return
        other = replace(old, object=chance.choice(alike).object)
        if _words(old.object) & said and not _VOCABULARY.rule(old.predicate).one:
            yield Pair(stored(other, owner))
        if _words(old.scope) & said and not _words(scope := chance.choice(self._scopes)) & said:
            yield Pair(stored(replace(other, scope=scope), owner))
        if old.subject != "I" and not any(label.subject == "I" for label in turn.labels):
            yield Pair(stored(replace(other, subject="I")))
        subject = chance.choice([each.subject for each in alike if each.subject != "I"] or self._subjects)
        unnamed = not _words(subject) & said and subject.lower() not in (
            old.subject.lower(),
            "it",
            "he",
            "she",
            "they",
        )
        if unnamed and (old.subject == "I" or _words(old.subject) & said):
            yield Pair(stored(replace(other, subject=subject)))
        noun = chance.choice(self._attributes)
        named = old.predicate.endswith("_is") and _words(old.predicate.replace("_", " ")) & said
        if named and not _words(noun.predicate.replace("_", " ")) & said:
            yield Pair(stored(replace(other, predicate=noun.predicate), owner))

    def _varied(self, old: Label, turn: Turn) -> Label:
        """The reader's predicates are less exact than labels, and an unnamed old value could be any."""
        chance = self._chance
        if chance.random() < 0.08 and old.predicate in (
            *BROAD[:4],
            "drives",
            "takes",
            "subscribes_to",
            "has_pet",
        ):
            return replace(old, predicate=chance.choice(BROAD[:3]))
        unnamed = not _words(old.object) & _words(turn.text)
        if unnamed and old.predicate in ("lives_in", "works_at", "manager", "drives", "doctor", "banks_with"):
            other = chance.choice(self._by_predicate[old.predicate])
            if chance.random() < 0.4 and not _words(other.object) & _words(turn.text):
                return replace(old, object=other.object)
        return old

    @staticmethod
    def _nearness(old: Label, turn: Turn) -> float:
        predicates = {label.predicate for label in (*turn.labels, *(link.old for link in turn.links))}
        shared = _words(old.subject, old.predicate.replace("_", " "), old.object, old.scope) & _words(
            turn.text
        )
        return (old.predicate in predicates) + min(len(shared), 2)

    def _strangers(self, turn: Turn) -> list[Label]:
        """Other chats' facts, which this message almost surely leaves alone."""
        chance = self._chance
        involved = [*turn.labels, *(link.old for link in turn.links)]
        predicates = sorted({label.predicate for label in involved})
        words = [word for word in sorted(_words(turn.text)) if 0 < len(self._by_word.get(word, ())) < 40]
        found = [chance.choice(self._all), chance.choice(self._by_predicate[chance.choice(BROAD)])]
        if words and not turn.links:
            found.append(chance.choice(self._by_word[chance.choice(words)]))
        found = [each for each in found if each.predicate not in predicates]
        for predicate in predicates:
            for other in (
                chance.choices(self._by_predicate[predicate], k=2) if self._by_predicate[predicate] else ()
            ):
                others = other.subject != "I" and other.subject.lower() not in turn.text.lower()
                if predicate in BROAD or (others and all(each.subject == "I" for each in involved)):
                    found.append(other)
        return found
