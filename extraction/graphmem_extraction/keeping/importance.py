"""How much a message matters, from how much it states."""

import math
from collections import Counter
from collections.abc import Sequence

from graphmem_extraction.english.lexicon import singular, words
from graphmem_extraction.english.tokens import Word
from graphmem_extraction.reading.referents import is_vocative

# What each kind of detail adds. Counts enter by their logarithm: the second name says less than the first.
_WEIGHTS = {
    "name": 1.5,
    "date": 1.25,
    "event": 0.75,
    "claim": 0.75,
    "own noun": 0.5,
    "number": 0.5,
    "noun": 0.25,
}
# The weight of detail at which a message is half way from chatter to a plain statement.
_MIDPOINT, _STEEPNESS = 0.7, 3.0
_PLAIN, _FELT, _LASTING = 0.75, 0.12, 0.95
# Code and other languages cannot be judged.
_UNREAD = 0.5


def message_importance(sentences: Sequence[Sequence[Word]], facts: Sequence[float], *, unread: bool) -> float:
    """Chatter is near 0 and a detailed statement 0.75. Feeling adds to that, and some matters last.

    `facts` has the importance of each fact that it states.
    """
    stating = [sentence for sentence in sentences if sentence[-1].norm != "?"]
    details = Counter(detail for sentence in stating for detail in _details(sentence))
    details["claim"] = len(facts)
    weight = sum(_WEIGHTS[detail] * math.log1p(count) for detail, count in details.items())
    score = _PLAIN / (1 + math.exp(_STEEPNESS * (_MIDPOINT - weight)))
    own = [sentence for sentence in stating if not _addresses_the_listener(sentence)]
    if any(word.among("importance.felt") for sentence in own for word in sentence):
        score += _FELT * score / _PLAIN
    floors = [each for each in facts if each >= _LASTING]
    floors += [_LASTING for sentence in own if _is_lasting(sentence)]
    if unread:
        floors.append(_UNREAD)
    return round(max([score, *floors]), 3)


def _details(sentence: Sequence[Word]) -> list[str]:
    personal = any(word.among("grammar.first_person") for word in sentence)
    noun = None if _addresses_the_listener(sentence) else "own noun" if personal else "noun"
    found = ["event"] if personal and any(word.tag == "VBD" for word in sentence) else []
    for word in sentence:
        if word.role in ("name", "literal"):
            found += [] if is_vocative(word, sentence) else ["name"]
        elif word.role == "time" or word.norm in ("recently", "lately"):
            found += [] if word.among("importance.fleeting") else ["date"]
        elif word.tag == "CD":
            found.append("number")
        elif noun and word.nominal and not (word.among("nouns.vague") or word.among("grammar.pronouns")):
            found.append(noun)
    return found


def _addresses_the_listener(sentence: Sequence[Word]) -> bool:
    return any(word.norm in ("you", "your") for word in sentence)


def _is_lasting(sentence: Sequence[Word]) -> bool:
    """Health, a life event, a constraint or a decision."""
    opening = [word.norm for word in sentence][:2]
    if opening[:1] in (["never"], ["always"]) and len(sentence) > 3 and sentence[1].tag == "VB":
        return True
    health = words("nouns.conditions")
    return len(sentence) > 2 and any(
        word.among("importance.lasting") or singular(word.norm) in health for word in sentence
    )
